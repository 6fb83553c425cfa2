// The posts that themes are found in: one for each wording, so that reposts and copies add nothing to a theme.
import { NearCopies } from "../copies/near-copies.ts";
import { everydayWordsOf } from "./subject-words.ts";

export interface SampledText {
  /** Its beginning is enough. */
  text: string;
  lang: string | null;
  /** Who first wrote it, if that is known. */
  account: string | null;
  /** Its topics of one word, and of two. */
  words: string[];
  pairs: string[];
}

export interface Sample {
  /** Their `words` are only those that can tell a subject. */
  posts: SampledText[];
  /** For each text that was given, the position in `posts` of the text or of a near copy. */
  positions: (number | undefined)[];
  everydayWords: ReadonlySet<string>;
}

/** Copies are told by all their words, since a short template has too few topics. */
const allWordsOf = ({ text, words }: SampledText): string[] =>
  words.concat(
    text
      .toLowerCase()
      .replace(/https?:\S*|@[\w.]+/g, "")
      .match(/[\p{L}\p{M}]+/gu) ?? [],
  );

/** Keeps the first of each set of near copies, and at most `size` in all. */
export function sampleOf(texts: readonly SampledText[], size: number): Sample {
  const copies = new NearCopies(texts.length);
  for (const text of texts) copies.add(allWordsOf(text));
  const everydayWords = everydayWordsOf(texts);
  const posts: SampledText[] = [];
  const positions: (number | undefined)[] = [];
  const positionOfWording = new Map<string, number>();
  for (const [at, text] of texts.entries()) {
    const words = text.words.filter((word) => !everydayWords.has(word));
    const wording = words.toSorted().join(" ");
    const original = copies.groupOf(at);
    let position = (original < at ? positions[original] : undefined) ?? positionOfWording.get(wording);
    if (position === undefined && words.length > 0 && posts.length < size) {
      position = posts.push({ ...text, words }) - 1;
      positionOfWording.set(wording, position);
    }
    positions.push(position);
  }
  return { posts, positions, everydayWords };
}
