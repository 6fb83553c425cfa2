import assert from "node:assert/strict";
import { gunzipSync } from "node:zlib";
import { factsOf, minuteOf } from "../../shared/model/board/facts.ts";
import { countsByName } from "../../shared/model/board/measures.ts";
import { counterDifferences, rollUpDifferences } from "../../shared/operations/verify/board.ts";
import { readTally } from "../../shared/reports/board.ts";
import { unfinishedBatches } from "../../shared/storage/bookkeeping/receipts.ts";
import { collect } from "../../shared/util/iterables.ts";
import { lakeRows } from "./lake.ts";
import { TABLE_AUTHOR } from "./table.ts";

export async function textOf(blobs, folder) {
  const files = await Promise.all((await blobs.list(folder)).map(({ name }) => blobs.get(name)));
  return files.map((bytes) => gunzipSync(bytes).toString()).join("");
}

const sorted = (lines) => lines.toSorted();

/** Holds the post store, the lake and the board against the posts that should be shown. */
export async function checkStores({ blobs, board, posts, keyValues }, shown, swearWords) {
  const swearsOf = ({ text, lang }) =>
    lang === "en" ? text.split(" ").filter((word) => swearWords.includes(word)).length : undefined;
  const expected = sorted(
    [...shown.values()].map(
      (post) => `${post.key} ${post.text} ${post.likes} ${swearsOf(post)} ${post.at} ${post.label || "-"}`,
    ),
  );
  const described = ({ key, post }) => {
    const at = post.author === TABLE_AUTHOR ? new Date(post.created_at).getTime() : undefined;
    const { label = "-" } = JSON.parse(post.extra ?? "{}");
    return `${key} ${post.text} ${post.likes ?? 0} ${post.swear_count} ${at} ${label}`;
  };

  const documents = (await collect(posts.scan())).flat().filter(({ post }) => post);
  assert.deepEqual(sorted(documents.map(described)), expected, "the post store");
  const lake = await lakeRows(blobs);
  assert.deepEqual(sorted(lake.map(described)), expected, "the lake");

  const whole = await readTally(board);
  const { posts: counted, vulgar, swears } = countsByName(whole.totals);
  const counts = [...shown.values()].map((post) => swearsOf(post) ?? 0);
  assert.deepEqual(
    [counted, vulgar, swears],
    [shown.size, counts.filter(Boolean).length, counts.reduce((a, b) => a + b, 0)],
    "the board's totals",
  );
  const rainy = [...shown.values()].filter(({ text }) => text.includes("#rain")).length;
  assert.equal(new Map(whole.lists.hashtags?.entries).get("rain") ?? 0, rainy, "the board's hashtags");

  const order = ({ at, shard }) => `${minuteOf(at)} ${shard}`;
  const facts = lake.map(({ post, shard }) => factsOf(post, shard)).sort((a, b) => (order(a) < order(b) ? -1 : 1));
  assert.deepEqual(
    [...(await counterDifferences(board, facts)), ...(await rollUpDifferences(board))],
    [],
    "the board's rows",
  );
  assert.deepEqual(await unfinishedBatches(keyValues), [], "batches without a receipt");
}
