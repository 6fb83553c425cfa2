import { stringify } from "csv-stringify/sync";
import { ADA, BO, commit, postUri } from "../support/records.ts";
import { ndjson, tweet } from "../support/tweets.ts";

export const START = Date.parse("2024-03-30T22:58:00Z");

const TEXTS = [
  "I hate this fucking awful ferry",
  "What a lovely calm sea and a wonderful ferry",
  "The damn train is late again, shit shit",
  "The timetable is on the wall of the station",
  "This awful train is a terrible mess",
];
const TAGS = ["#ferry", "#ferry #sea", "#train #late", "", "#sea #late", "#ferry #late #train", "#train"];
const PLACES = [
  [-112.07, 33.45], // Phoenix
  [-110.97, 32.22], // Tucson
  [-97.74, 30.27], // Austin
  [-4.25, 55.86], // Glasgow
];
const AUTHORS = ["ada_example", "Bo_Example", "bo_example", "cy_example"];

/** 100 in four minutes around midnight in Berlin, and the rest over the next days, in which its clocks change. */
const timeOf = (n) => new Date(START + (n < 100 ? n * 2400 : (n - 99) * 5_555_000)).toISOString();

const tweets = Array.from({ length: 150 }, (_, n) => {
  const text = `${TEXTS[n % 5]} ${TAGS[n % 7]}`;
  const point = PLACES[n % 6];
  const { entities } = tweet(n, text);
  return tweet(n, text, {
    at: timeOf(n),
    author: AUTHORS[(n % 11) % 4],
    coordinates: point && { type: "Point", coordinates: point },
    entities: {
      ...entities,
      urls: n % 8 === 0 ? [{ expanded_url: "https://example.org/a,b?c=d" }] : [],
      user_mentions: n % 3 === 0 ? [{ screen_name: AUTHORS[n % 4] }] : [],
    },
    ...(n % 9 === 0 && { retweeted_status: tweet(1000 + n, text, { author: "di_example" }) }),
  });
});

const rows = Array.from({ length: 24 }, (_, n) => ({
  text: `${TEXTS[n % 5]} on day ${n} ${TAGS[n % 7]}`,
  author: ["Smith, John", "Smith", "John"][n % 3],
  date: n < 22 ? timeOf(4 * n) : "",
  team: ["North, coast", "North", 'The "B" team', ""][n % 4],
}));

/** Nobody names Ada, whose rank comes from her own thread. */
const thread = [
  commit("a", TEXTS[0], { did: ADA, at: timeOf(5) }),
  commit("b", TEXTS[1], {
    did: ADA,
    at: timeOf(6),
    reply: { parent: { uri: postUri("a") }, root: { uri: postUri("a") } },
  }),
  commit("c", TEXTS[2], { did: BO, at: timeOf(7), facets: [{ features: [{ tag: "sea" }] }] }),
];

/** Posts whose hashtags, names, places and columns overlap in every way that has made a link too wide. */
export const MIXED_POSTS = {
  "tweets.ndjson": ndjson(tweets),
  "table.csv": stringify(rows, { header: true }),
  "bluesky.ndjson": ndjson(thread),
};
