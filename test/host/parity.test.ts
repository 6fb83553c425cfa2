import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { openLocalPorts } from "../../shared/adapters/local/ports.ts";
import { LISTS, ranked, TallySum } from "../../shared/model/board/tally.ts";
import { archiveChunk } from "../../shared/pipeline/archive-chunk.ts";
import { json as jsonOf, scratch } from "../support/cli.ts";
import { json } from "../support/quick-cli.ts";
import { deleteOf, ndjson, tweet, tweetId } from "../support/tweets.ts";
import { startDeployment, withShortSleeps } from "./deployment.ts";
import { tweets } from "./posts.ts";

const folder = scratch();
const data = join(folder, "local");
const azure = await startDeployment({ seed: 7 });

function file(name, records) {
  writeFileSync(join(folder, name), ndjson(records));
  return join(folder, name);
}

/** Runs a command in both homes, and gives the result that they must share. */
async function inBoth(...args) {
  const local = await json([...args, "--data", data]);
  const deployed = await jsonOf([...args, "--azure"], { env: azure.env }, withShortSleeps);
  expect(deployed).toEqual(local);
  return local;
}

/** Each period's tally. Which shard a post falls in depends on the size of a batch, so shards are added up. */
async function boardOf({ board }) {
  const sums = new Map();
  for (const level of ["minute", "hour", "day", "month", "undated"]) {
    for await (const { period, tally } of board.read(level)) {
      const key = `${level} ${period}`;
      sums.set(key, (sums.get(key) ?? new TallySum()).add(tally));
    }
  }
  return new Map([...sums].map(([key, sum]) => [key, ranked(sum.exact())]));
}

/** Each shard cuts its own lists, so they agree within their error bounds: exactly, unless they were cut. */
function compareBoards(one, other) {
  const exactly = (board) => new Map([...board].map(([key, { totals, breakdowns }]) => [key, { totals, breakdowns }]));
  const above = (board, bound) =>
    [...board].flatMap(([key, { lists }]) =>
      LISTS.flatMap((list) => {
        const { entries = [], error = 0 } = bound.get(key).lists[list] ?? {};
        const counts = new Map(entries);
        const tooHigh = lists[list]?.entries.filter(([name, count]) => count > (counts.get(name) ?? 0) + error) ?? [];
        return tooHigh.map((entry) => [key, list, ...entry]);
      }),
    );
  expect(exactly(one)).toEqual(exactly(other));
  expect([...above(one, other), ...above(other, one)]).toEqual([]);
}

async function storedIn({ posts }) {
  const stored = new Map();
  for await (const page of posts.scan()) for (const { key, post } of page) if (post) stored.set(key, post);
  return stored;
}

async function compareHomes() {
  await azure.host.quiet();
  const local = await openLocalPorts(data);
  const [board, stored] = await Promise.all([boardOf(local), storedIn(local)]).finally(() => local.close());
  compareBoards(await boardOf(azure.ports), board);
  expect(await storedIn(azure.ports)).toEqual(stored);
  const posts = await inBoth("sql", "SELECT * FROM posts ORDER BY id");
  const counters = await inBoth("counters");
  expect([posts.length, stored.size]).toEqual([counters.posts, counters.posts]);
  expect((await azure.ports.bus.depths()).filter(({ dead }) => dead > 0)).toEqual([]);
  return { posts, counters, boardRows: board.size };
}

const editOf = (number, text) =>
  tweet(9000 + number, text, {
    at: "2020-03-05T00:20:00Z",
    edit_history: { initial_tweet_id: tweetId(number), edit_tweet_ids: [tweetId(number), tweetId(9000 + number)] },
  });

const ownFile = process.env.PARITY_FILE;

if (ownFile) {
  test(`${ownFile} gives the same posts, counters and board in both homes`, { timeout: 0 }, async () => {
    const summaries = await inBoth("ingest", ownFile);
    const { counters, boardRows } = await compareHomes();
    console.log({ summaries, counters, boardRows, host: azure.host.counts });
  });
} else {
  test("duplicates, edits and deletes give the same posts, counters and board in both homes", async () => {
    const first = file("first.ndjson", [...tweets(0, 300), ...tweets(10, 5), deleteOf(350), "{ cut off"]);
    expect(await inBoth("ingest", first)).toMatchObject({ records: 307, stored: 270, duplicates: 5, rejected: 1 });
    const edits = [editOf(1, "Sorry for my words, the train came and all is lovely"), editOf(2, "what a shit budget")];
    const second = file("second.ndjson", [...tweets(280, 100), ...edits, deleteOf(3), deleteOf(200)]);
    expect(await inBoth("ingest", second)).toMatchObject({ duplicates: 18, removed: 2 });

    const { posts, counters } = await compareHomes();
    expect(counters.posts).toBe(339);
    expect(posts.find(({ id }) => id === tweetId(2))).toMatchObject({ text: "what a shit budget", swear_count: 1 });
  });

  test("so does a replay that widens the languages, through a crash", async () => {
    const { runs } = azure.host.counts;
    const before = runs.store;
    const replayed = inBoth("replay", "--lang", "all");
    await expect.poll(() => runs.store, { timeout: 60_000, interval: 5 }).toBeGreaterThan(before);
    await azure.host.crash();
    await replayed;

    expect((await compareHomes()).counters.posts).toBe(377);
    expect(azure.host.counts.redelivered).toBeGreaterThan(0);
    expect(azure.host.counts.rerun).toBeGreaterThan(0);
  });

  test("so does a trickle, from a stream and from [posts], through a crash", async () => {
    const chunks = [
      tweets(400, 8),
      [...tweets(405, 4), editOf(401, "damn this ferry")],
      [deleteOf(402)],
      tweets(410, 8),
    ];
    const { runs } = azure.host.counts;
    const before = runs.counter;
    for (const [index, records] of [...chunks, ...chunks].entries()) {
      const bytes = Buffer.from(ndjson(records));
      const chunk = { bytes, origin: { file: "live.ndjson", lines: 1 } };
      await archiveChunk(chunk, { options: { lang: ["en"] }, isAllSoFar: true }, azure.ports);
      if (index !== 1) continue;
      await expect.poll(() => runs.counter, { timeout: 60_000, interval: 5 }).toBeGreaterThan(before);
      await azure.host.crash();
    }
    await json(["ingest", file("live.ndjson", chunks.flat()), "--data", data]);

    await azure.ports.bus.send("posts", [Buffer.from(ndjson(tweets(420, 8)))]);
    const local = await openLocalPorts(data);
    await local.bus.send("posts", [Buffer.from(ndjson(tweets(420, 8)))]).finally(() => local.close());
    await json(["verify", "--data", data]);
    expect((await compareHomes()).counters.posts).toBe(401);
  });

  test("so does a table that fills every other column, once both homes have folded it", async () => {
    const table = file("table.csv", [
      "id,url,created_at,author,author_id,text,likes,reposts,replies,followers,user_location,channel,conversation_id,in_reply_to_id,in_reply_to_screen_name,lat,lon,code",
      "7,https://example.com/7,2020-03-04T10:00:00Z,bo_example,42,Ada Lovelace loves the damn ferry to Leeds,3,2,1,40,Leeds,ferries,5,6,cy_example,30.27,-97.74,praise",
    ]);
    await inBoth("ingest", table);
    await json(["compact", "--data", data]);
    await jsonOf(["compact", "--azure"], { env: azure.env }, withShortSleeps);
    expect(await azure.ports.blobs.list("lake/segments/")).toEqual([]);
    const { posts } = await compareHomes();
    const empty = Object.keys(posts[0]).filter((column) => posts.every((post) => post[column] === null));
    // These need `--entities` and Azure Maps.
    expect(empty).toEqual(["entities", "postal_code"]);
  });
}
