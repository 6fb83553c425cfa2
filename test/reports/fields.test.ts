import { expect, test } from "vitest";
import { markdownOf } from "../../shared/reports/answer-text.ts";
import { conditionFor } from "../../shared/reports/conditions.ts";
import { csvOf } from "../../shared/reports/export/answer.ts";
import { BUILT_IN_FIELDS, findField, postsByGroup } from "../../shared/reports/fields.ts";
import { parseFilter } from "../../shared/reports/filter.ts";
import { listPosts } from "../../shared/reports/posts.ts";
import { prepareQuestion } from "../../shared/reports/questions.ts";
import { selectionOf } from "../../shared/reports/selection.ts";
import { readLake } from "../../shared/storage/lake/reader.ts";
import { UsageError } from "../../shared/util/errors.ts";
import { collect } from "../../shared/util/iterables.ts";
import { lakeOf, post } from "../storage/lake/support.ts";

const own = (columns) => ({ extra: JSON.stringify(columns) });
const ODD_NAME = `it's "a/b"=~`;

const { blobs } = await lakeOf([
  post(1, {
    text: "#a #b ❤️ 👍🏽 🇬🇧 👨‍👩‍👧 ©",
    urls: ["https://www.Example.org/A?b=1", "http://me@example.org:80"],
    country: "GB",
    region: "Wales",
    channel: "AskWales",
    swear_words: ["damn", "damn"],
    file: "2024/Wales (1).csv",
    likes: 9,
    reposts: 3,
    replies: 0,
    ...own({
      Airline: "United",
      score: "9",
      price: "1,5",
      flown: "2020-01-31",
      sentiment: "angry",
      id: "9007199254740993",
    }),
  }),
  post(2, {
    text: "=1+1 | <b>#a</b>\n❤",
    author: "Ada_Example",
    mentions: ["bo"],
    likes: 10,
    reposts: 1,
    ...own({ airline: "UNITED", score: 10, price: "1,250", flown: "2020-02-01 10:00", id: "9007199254740992" }),
  }),
  post(3, {
    created_at: "2020-03-08T23:30:00.000Z",
    refers_to_author: "Bo",
    ...own({ airline: "Delta", score: "9.0", price: "1.000,5", [ODD_NAME]: '="x"' }),
  }),
  post(4, { author: "cy_example", ...own({ score: "NA" }) }),
  post(5, { author: undefined, created_at: undefined, ...own({ score: "1,200" }) }),
  post(6, { author: undefined, author_id: "77", sentiment: undefined }),
]);

const numbersOf = (posts) => posts.map(({ id }) => Number(id.at(-1)));
const select = async (lake, ...where) =>
  numbersOf((await listPosts(lake, await selectionOf(lake, parseFilter({ where })))).posts).sort();
const askPosts = (text, from = blobs) => readLake(from, prepareQuestion("posts", text));

test("conditions select by built-in fields and own columns", async () => {
  const cases = [
    [["AIRLINE = united"], [1, 2]],
    [["airline==Delta"], [3]],
    [["airline!=United"], [3, 4, 5, 6]],
    [["airline="], [4, 5, 6]],
    [
      ["airline!=", "airline!=delta"],
      [1, 2],
    ],
    [["airline=x') OR true --"], []],
    [["hashtag=#A", "hashtag=b"], [1]],
    [["hashtag!=a"], [3, 4, 5, 6]],
    [["score=9"], [1, 3]],
    [["score>9"], [2, 5]],
    [
      ["score>=9", "score<1,000"],
      [1, 2, 3],
    ],
    [["price<1.4"], [2]],
    [["price>1000"], [3]],
    [["id=9007199254740993"], [1]],
    [["flown>=2020-02"], [2]],
    [["likes>9"], [2]],
    [["author=@ada_example"], [1, 2, 3]],
    [["mention=@BO"], [2, 3]],
    [["domain=https://www.example.org/"], [1]],
    [["emoji=❤️"], [1, 2]],
    [["country=United Kingdom"], [1]],
    [["sentiment=unknown"], [6]],
    [["extra.Sentiment=angry"], [1]],
    [["weekday=sun", "hour>22"], [3]],
    [["hour=09"], [1, 2, 4, 6]],
  ];
  await readLake(blobs, async (lake) => {
    for (const [where, expected] of cases) expect(await select(lake, ...where), where.join()).toEqual(expected);
  });
});

test("every group of every field leads back to exactly its posts", async () => {
  await readLake(blobs, async (lake) => {
    const names = {};
    for (const name of [...BUILT_IN_FIELDS, "airline", "score", "extra.sentiment", ODD_NAME]) {
      const field = await findField(lake, name);
      const groups = await lake.rows(
        `SELECT min(group_name) AS name, list({'id': id}) AS posts FROM (${postsByGroup(field, "true")}) GROUP BY group_key ORDER BY name`,
      );
      expect(groups.length, name).toBeGreaterThan(0);
      for (const group of groups) {
        expect(await select(lake, conditionFor(field.name, group.name)), name).toEqual(numbersOf(group.posts).sort());
      }
      names[name] = groups.map((group) => group.name);
    }
    expect(names).toMatchObject({
      airline: ["Delta", "UNITED"],
      domain: ["example.org"],
      emoji: ["❤", "🇬🇧", "👍🏽", "👨‍👩‍👧"],
      weekday: ["Sunday", "Wednesday"],
    });
  });
});

test("notes say when a built-in name hides a column, and when values could not be compared", async () => {
  const { notes } = await askPosts({ where: ["sentiment=neutral", "score>0", "score<99"] });
  expect(notes.slice(0, -1)).toMatchObject([
    { kind: "caution", values: { column: "extra.sentiment" } },
    { kind: "left-out", values: { field: "score", example: "NA" } },
  ]);
});

test.each([
  ["airlines=x", /no field "airlines".*hashtag, topic.*own columns are Airline, score, price/],
  ["constructor=x", /no field/],
  ["sentiment=angry", /^sentiment must be one of .* is extra.sentiment/],
  ["airline>5", /such as "Delta", are not numbers/],
  ["score>high", /needs a number/],
  ["score>1.2.3", /is not a number/],
  ["hashtag>1", /only = and !=/],
])("%s is refused", async (condition, message) => {
  const failure = await askPosts({ where: [condition] }).catch((error) => error);
  expect([failure instanceof UsageError, failure.message]).toEqual([true, expect.stringMatching(message)]);
});

test("posts are ranked by likes or reposts, with unknown counts last", async () => {
  expect(numbersOf((await askPosts({ rank: "likes", limit: "3" })).rows)).toEqual([2, 1, 3]);
  expect(numbersOf((await askPosts({ rank: "reposts", limit: "3" })).rows)).toEqual([1, 2, 3]);
});

test("a post's text stays text in CSV and Markdown", async () => {
  const answer = await askPosts({ where: ["likes=10"] });
  expect((await collect(csvOf(answer))).join("")).toContain(`,"'=1+1 | <b>#a</b>\n❤",`);
  expect(markdownOf(answer)).toContain(String.raw`| =1+1 \| \<b\>#a\</b\> ❤ |`);
});

test("a sample depends only on its seed and the selected posts, and is drawn evenly", async () => {
  const posts = Array.from({ length: 400 }, (_, number) => post(number, { lang: number % 2 ? "en" : "fr" }));
  const [one, other] = [await lakeOf(posts), await lakeOf(posts.toReversed())];
  const draw = async (text, from = one) =>
    (await askPosts({ lang: "en", ...text }, from.blobs)).rows.map(({ id }) => Number(id.slice(-3)));
  const drawn = await draw({ sample: "100", seed: "7" });
  expect(drawn.filter((number) => number % 2)).toHaveLength(100);
  expect(Math.abs(drawn.filter((number) => number < 200).length - 50)).toBeLessThan(12);
  expect(await draw({ sample: "100", seed: "7" }, other)).toEqual(drawn);
  expect(await draw({ sample: "100", seed: "0" })).not.toEqual(drawn);
  expect(drawn).toEqual(expect.arrayContaining(await draw({ sample: "10", seed: "7" })));
  expect(await draw({ sample: "999" })).toHaveLength(200);
  await expect(draw({ seed: "7" })).rejects.toThrow("--seed is for --sample");
});
