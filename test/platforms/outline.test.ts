import fc from "fast-check";
import { expect, test } from "vitest";
import { skim } from "../../shared/platforms/json-skim.ts";
import { readRecord } from "../../shared/platforms/read.ts";
import { outlineOfTweet } from "../../shared/platforms/twitter/outline.ts";
import { tweet, tweetId } from "../support/tweets.ts";

const gist = ({ kind, key, editedAt, post }) => [kind, key, editedAt, post?.source, post?.created_at, post?.lang];

/** Says whether there was an outline, which must then agree with the whole reading. */
function isOutlined(line) {
  const outline = outlineOfTweet(Buffer.from(line));
  if (outline) expect(readRecord(line, { lang: "all" }).map(gist)).toEqual([gist(outline)]);
  return outline !== undefined;
}

const SPANISH = tweet(2, 'El "ferry" llega tarde\n#otra vez, niño', {
  lang: "es",
  geo: null,
  truncated: false,
  coordinates: { coordinates: [-1.5e-3, 53.25] },
});
const changed = (fields) => JSON.stringify({ ...SPANISH, ...fields });

test("a tweet's outline has its key, times and tag, also for an edit and as Python writes it", () => {
  const edit = changed({ edit_history: { edit_tweet_ids: [tweetId(1), tweetId(2)] } });
  const undated = changed({ created_at: undefined, timestamp_ms: "1583312400123" });
  const spaced = changed({ text: "hola" }).replace(/([:,])(?=["{[])/g, "$1 ");
  for (const line of [changed({}), edit, undated, spaced]) expect(isOutlined(line), line).toBe(true);
  expect(outlineOfTweet(Buffer.from(edit))).toMatchObject({ key: `twitter:${tweetId(1)}`, post: { lang: "es" } });
});

test("a line that is rejected, or that is read another way, has none", () => {
  const tags = Array.from({ length: 1001 }, (_, at) => `a${at}`);
  const lines = [
    { text: 7 },
    { full_text: {} },
    { id_str: "x" },
    { user: { username: "ada_example", inner: { screen_name: "ada_example" } } },
    { tattletale: { erased: true } },
    { entities: { hashtags: tags.map((text) => ({ text })) } },
    { extended_tweet: { full_text: tags.map((tag) => `#${tag}`).join(" ") } },
    { deep: JSON.parse(`${"[".repeat(101)}${"]".repeat(101)}`) },
  ].map(changed);
  const endings = [',"t\\u0065xt":7}', ',"text":null}', "}}", ""];
  for (const line of [...lines, ...endings.map((ending) => changed({}).slice(0, -1) + ending)])
    expect(isOutlined(line), line.slice(-80)).toBe(false);
});

test("a skim passes no damaged line that JSON.parse refuses", () => {
  const line = changed({ escapes: "\u0001\\", numbers: [0, -0.5, 1e21, true, [], {}] });
  const damage = fc.tuple(fc.nat(line.length), fc.nat(2), fc.constantFrom("", ...'"\\{}[],: 0-.eEu+tn\t\0é'));
  let passed = 0;
  const property = fc.property(fc.array(damage, { minLength: 1, maxLength: 2 }), (changes) => {
    const damaged = changes.reduce((text, [at, cut, put]) => text.slice(0, at) + put + text.slice(at + cut), line);
    if (!skim(Buffer.from(damaged))) return;
    passed++;
    JSON.parse(damaged);
    isOutlined(damaged);
  });
  fc.assert(property, { seed: 1, numRuns: 10_000 });
  expect(passed).toBeGreaterThan(1000);
});
