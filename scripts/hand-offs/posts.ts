// Invented posts that break careless readers, and what each program should give back.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { stringify } from "csv-stringify/sync";
import { twitterTime } from "../bench/input.ts";

export interface Seen {
  id: string | null;
  created_at: string | null;
  text: string | null;
  author: string | null;
  refers_to: string | null;
  country: string | null;
  /** A column of the user's own, with leading zeros. */
  ward: string | null;
}

export const COMPARED: readonly (keyof Seen)[] = ["id", "created_at", "text", "author", "refers_to", "country", "ward"];

const TEXTS = [
  "Café crème à São Paulo, naïve Ærø ğüş",
  "今日はいい天気ですね 😭👩‍👩‍👧 مرحبا שלום Привет",
  'She said "no", and left\nA second line\n\nA fourth',
  "@ada_example is it late?",
  "=1+1 is no formula",
  "'=already guarded",
  "-5",
  "NA",
  "null",
  "TRUE",
  "1/2",
  "A backslash at the end \\",
  'A \\"quoted\\" _x0041_ # and a\ttab; too',
];

const POSTS = 3000;
const START = Date.UTC(2010, 0, 1);
const FOURTEEN_YEARS = 14 * 365 * 86_400_000;
const WINDHOEK = { type: "Point", coordinates: [17.08, -22.56] };

const tweetId = (number: number): string => String(1235000000000000000n + BigInt(number));

const tweetOf = ({ id, created_at, text, author, refers_to, country }: Seen): object => ({
  id_str: id,
  created_at: twitterTime(Date.parse(created_at as string)),
  text,
  user: { screen_name: author },
  in_reply_to_status_id_str: refers_to,
  coordinates: country && WINDHOEK,
  lang: "en",
});

/** Writes the files to load into `folder`. */
export function writePosts(folder: string): { files: string[]; expected: Seen[] } {
  const expected = Array.from({ length: POSTS }, (_, at): Seen => {
    const time = START + Math.floor((FOURTEEN_YEARS * at) / POSTS / 1000) * 1000 + 1000 * at;
    return {
      id: tweetId(at + 1),
      created_at: new Date(time).toISOString(),
      text: TEXTS[at % TEXTS.length] as string,
      author: at % 5 === 0 ? "007" : `user${at % 50}_example`,
      // Only near the end, where a reader that guesses types from the first rows has stopped looking.
      refers_to: at > POSTS - 10 ? tweetId(at) : null,
      country: at % 7 === 0 ? "NA" : null,
      ward: null,
    };
  });
  const tweets = expected.map(tweetOf);
  const id_str = tweetId(POSTS + 1);
  const deleted = [{ ...tweets[0], id_str }, { delete: { status: { id_str } } }];
  const row = { id: "survey-0001", text: "An undated answer, très bien", ward: "0042" };
  const files = [join(folder, "tweets.ndjson"), join(folder, "survey.csv")] as const;
  writeFileSync(files[0], [...tweets, ...deleted].map((record) => JSON.stringify(record)).join("\n"));
  writeFileSync(files[1], stringify([row], { header: true }));
  return {
    files: [...files],
    expected: [...expected, { ...row, created_at: null, author: null, refers_to: null, country: null }],
  };
}
