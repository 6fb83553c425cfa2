// Makes a large lake from a small loaded study, for far less than loading so many posts would cost.
// Each new post takes its mood, swearing, place, own columns and common words from a loaded one. Its id, time, author,
// mentions, link and other words are drawn afresh, so that the numbers of different texts, topics and accounts grow.
import { openLocalCollection } from "../../shared/adapters/local/collection.ts";
import { lemmaOf } from "../../shared/analysers/text/english.ts";
import { tally } from "../../shared/reports/keywords/term-counts.ts";
import { STORED, storedColumnsFrom } from "../../shared/storage/lake/columns.ts";
import { type Lake, readLake } from "../../shared/storage/lake/reader.ts";
import { updateWordIndexes } from "../../shared/storage/lake/words/update.ts";
import { addParts } from "../../shared/storage/lake/write-parts.ts";
import { DAY } from "../../shared/util/durations.ts";
import { STUDY } from "./study.ts";

/** So many of the commonest topics stay where they are. */
const COMMON_WORDS = 100;
/** The most words of a post that are drawn afresh. */
const WORDS = 14;
/** Words follow the Zipf–Mandelbrot law with this offset, so that their number grows with the root of the posts'. */
const OFFSET = 2000;
const MENTIONS = 2;

const TEXTS = ["text", "clean_text"];
const LISTS = ["lemmas", "topics", "hashtags", "mentions", "urls"];
const TOKEN = /(?<=t\.co\/)\w+|(?<=user)\d+(?=_example)|\b[a-z]{3,}\b/g;

interface Loaded {
  key: string;
  /** The `TEXTS` and `LISTS`, a line each. */
  lines: string;
  /** Its topics that are single words, but for swear words. */
  words: string;
  isCopy: boolean;
}

/** The post's lines as a pattern for DuckDB's `format`, which is given words, then mentioned accounts, then a link. */
function patternOf({ lines, words, isCopy }: Loaded, common: ReadonlySet<string>): string {
  const drawn = words.split(" ").filter((word) => !isCopy && !common.has(word));
  const accounts: string[] = [];
  return lines.replace(TOKEN, (token, at: number) => {
    if (lines[at - 1] === "/") return isCopy ? token : `{${WORDS + MENTIONS}}`;
    if (/^\d/.test(token)) {
      if (!accounts.includes(token)) accounts.push(token);
      return accounts.indexOf(token) < MENTIONS ? `{${WORDS + accounts.indexOf(token)}}` : token;
    }
    const slot = Math.max(drawn.indexOf(token), drawn.indexOf(lemmaOf(token)));
    return slot >= 0 && slot < WORDS ? `{${slot}}` : token;
  });
}

/** Makes the tables `models`, which has each loaded post with its pattern, and `vocabulary`. */
async function prepare({ rows }: Lake): Promise<{ models: number; words: number }> {
  const lines = [...TEXTS, ...LISTS.map((name) => `coalesce(array_to_string(${name}, chr(9)), '')`)];
  const loaded = await rows<Loaded>(
    `SELECT key, concat_ws(chr(10), ${lines}) AS lines, count(*) OVER (PARTITION BY clean_text) > 1 AS "isCopy",
      coalesce(array_to_string(
        [topic FOR topic IN topics IF NOT contains(topic, ' ') AND NOT list_contains(swear_words, topic)], ' '), '') AS words
    FROM revisions ORDER BY key`,
  );
  const counts = tally(loaded.flatMap(({ words }) => words.match(/\S+/g) ?? []));
  const byUse = [...counts].sort((a, b) => b[1] - a[1]).map(([word]) => word);
  const common = new Set(byUse.slice(0, COMMON_WORDS));
  const words = byUse.slice(COMMON_WORDS);
  await rows(
    `CREATE TABLE models AS SELECT * EXCLUDE (${[...TEXTS, ...LISTS]}) FROM revisions JOIN (
      SELECT unnest($keys) AS key, unnest($patterns) AS pattern, generate_subscripts($keys, 1) - 1 AS model) USING (key)`,
    { keys: loaded.map(({ key }) => key), patterns: loaded.map((post) => patternOf(post, common)) },
  );
  await rows("CREATE TABLE vocabulary AS SELECT unnest($words) AS word, generate_subscripts($words, 1) - 1 AS rank", {
    words,
  });
  return { models: loaded.length, words: words.length };
}

/** SQL for a number above 0 and up to 1, which is always the same for one post and `use`. */
const random = (use: number): string => `((hash(64 * (post + 1) + ${use}) >> 32) + 1) / 2 ** 32`;

/** SQL for the posts of these numbers, each of which has its `time` in milliseconds. */
function postsSql(numbered: string, records: number, { models, words }: { models: number; words: number }): string {
  const slots = Array.from({ length: WORDS }, (_, slot) => slot);
  // No post draws a word twice, since each of its ranks leaves another remainder.
  const ranks = slots.map(
    (slot) => `floor(${OFFSET / WORDS} * (1 / (${random(slot)}) - 1))::BIGINT * ${WORDS} + (post + ${slot}) % ${WORDS}`,
  );
  const word = (slot: number): string =>
    `if(rank_${slot} < ${words}, word_${slot}, word_${slot} || lower(hex(rank_${slot} // ${words})))`;
  const lookUps = slots.map(
    (slot) =>
      `JOIN vocabulary AS words_${slot}(word_${slot}, known_${slot}) ON known_${slot} = rank_${slot} % ${words}`,
  );
  const values = [
    ...slots.map(word),
    ...Array.from(
      { length: MENTIONS },
      (_, at) => `floor(${records} ** (${random(WORDS + at)}))::BIGINT * ${MENTIONS} + ${at}`,
    ),
    "lower(hex(hash(post) >> 24))",
  ];
  const fresh = `
    SELECT * EXCLUDE (id, author, created_at, key), string_split(format(pattern, ${values}), chr(10)) AS lines,
      (((time - ${STUDY.twitterEpoch}) << 22) + post % ${2 ** 22})::VARCHAR AS id, make_timestamptz(1000 * time) AS created_at,
      'user' || floor((${random(32)}) ** 2 * ${records / STUDY.postsAnAccount})::BIGINT || '_example' AS author
    FROM (SELECT *, ${ranks.map((rank, slot) => `${rank} AS rank_${slot}`)}, hash(64 * (post + 1) + 33) % ${models} AS model FROM (${numbered}))
    ${lookUps.join(" ")} JOIN models USING (model)`;
  const columns = [
    ...TEXTS.map((name, at) => `lines[${at + 1}] AS ${name}`),
    ...LISTS.map((name, at) => {
      const line = `lines[${TEXTS.length + at + 1}]`;
      return `if(${line} = '', [], string_split(${line}, chr(9))) AS ${name}`;
    }),
  ];
  const carried = STORED.flatMap(({ name, derived }) => (derived ? [] : name));
  return `SELECT ${storedColumnsFrom(carried)} FROM (
    SELECT ${carried} FROM (
      SELECT * REPLACE ('https://x.com/' || author || '/status/' || id AS url), 'twitter:' || id AS key, ${columns}
      FROM (${fresh})))`;
}

/** SQL for the numbers and times of one day's posts. The spike's come last in their day. */
function numberedSql(day: number, records: number): string {
  const { start, days, spike } = STUDY;
  const even = records - Math.round(spike.share * records);
  const [first, next] = [day, day + 1].map((each) => Math.ceil((even * each) / days));
  const usual = `SELECT post, ${start} + ${days * DAY} * post // ${even} AS time FROM range(${first}, ${next}) AS posts(post)`;
  if (Math.floor((spike.start - start) / DAY) !== day) return usual;
  return `${usual} UNION ALL
    SELECT post, ${spike.start} + ${spike.length} * (post - ${even}) // ${records - even} FROM range(${even}, ${records}) AS posts(post)`;
}

/** Gives the folder `to`, which has no posts yet, a lake of so many that are modelled on those of `from`. */
export async function growLake(from: string, to: string, records: number): Promise<void> {
  const [source, target] = [await openLocalCollection(from), await openLocalCollection(to, { create: true })];
  const { blobs } = target.ports;
  await readLake(source.ports.blobs, async (lake) => {
    const sizes = await prepare(lake);
    await lake.connection.run(`
      -- A range of numbers is made by one thread, and a second would only spin.
      SET threads = 1;
      SET preserve_insertion_order = false;
      SET disabled_optimizers = 'build_side_probe_side,join_order'`);
    for (let day = 0; day < STUDY.days; day++) {
      const date = new Date(STUDY.start + day * DAY).toISOString().slice(0, 10);
      await addParts({ ...lake, blobs }, date, 1, postsSql(numberedSql(day, records), records, sizes));
    }
  });
  await updateWordIndexes(blobs);
  await Promise.all([source.close(), target.close()]);
}
