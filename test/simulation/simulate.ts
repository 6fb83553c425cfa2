import assert from "node:assert/strict";
import { newCommandId, runOf } from "../../shared/model/run-ids.ts";
import { eraseHistories } from "../../shared/operations/forget/erase-history.ts";
import { eraseFromArchive } from "../../shared/operations/forget/erase-raw.ts";
import { archiveRequest, findPosts } from "../../shared/operations/forget/request.ts";
import { startReplay } from "../../shared/operations/replay.ts";
import { mergeSmallBlobs } from "../../shared/operations/upkeep/merge-raw.ts";
import { pruneJoins } from "../../shared/operations/upkeep/prune.ts";
import { settle } from "../../shared/operations/upkeep/settle.ts";
import { archiveChunk } from "../../shared/pipeline/archive-chunk.ts";
import { widest } from "../../shared/storage/archive/manifests.ts";
import { RAW } from "../../shared/storage/archive/raw.ts";
import { authorBan } from "../../shared/storage/bookkeeping/bans.ts";
import { readReceipt } from "../../shared/storage/bookkeeping/receipts.ts";
import { collect } from "../../shared/util/iterables.ts";
import { ndjson } from "../support/tweets.ts";
import { checkStores, textOf } from "./checks.ts";
import { checkPruned } from "./pruning.ts";
import { expectedPosts, inventAuthor, inventBurst, inventRecords } from "./scenario.ts";
import { inventReadOptions, Table } from "./table.ts";
import { World } from "./world.ts";

const FILTERS = [["en"], ["en"], "all", ["sv"]];

async function compactArchive(ports) {
  await mergeSmallBlobs(ports);
  await eraseFromArchive(ports);
}

/**
 * One life of a collection. Throws if it ends anywhere but where a fresh run would. `sabotage` takes a safeguard out,
 * and `needs` names what only some lives have, and this one must: "trickles", "table" or "killer".
 */
export async function simulate(
  random,
  database,
  { sabotage = () => undefined, prunes = random.chance(0.75), needs } = {},
) {
  const has = (feature) => random.chance(0.4) || needs === feature;
  const isBusy = random.chance(0.05);
  const takesTrickles = has("trickles");
  const world = new World(random, database, {
    crashRate: random.pick([0, 0.01, 0.04]),
    batchPosts: isBusy ? 100 : 1 + random.below(5),
    // Bulk threads take the shortcut, and may share a folder with a worker that does not.
    shortcutShare: takesTrickles ? 0 : random.pick([0, 0.5, 1]),
    takesTrickles,
    deliveriesBeforeKiller: has("killer") ? random.below(20) : Number.POSITIVE_INFINITY,
  });
  sabotage(world);
  const pruneRate = prunes ? random.pick([0.02, 0.1]) : 0;
  let isOldVersion = random.chance(0.2);
  world.pruneRate = isOldVersion ? 0 : pruneRate;
  world.stallShare = prunes ? random.pick([0, 0.1, 0.3]) : 0;
  // A new collection's first upkeep usually finds nothing queued.
  if (!isOldVersion && random.chance(0.7)) await settle(world.ports);

  const table = new Table(random);
  const hasTable = has("table");
  const chunks = Array.from({ length: 2 + random.below(hasTable ? 2 : 4) }, () => []);
  for (const entry of inventRecords(random)) {
    for (let copies = random.pick([1, 1, 2]); copies > 0; copies--) random.pick(chunks).push(entry);
  }
  if (isBusy) chunks.push(inventBurst(random));
  const filters = new Map();
  const forgotten = new Set();
  const swearWords = ["shit", "fuck"];

  function load(chunk) {
    const lang = random.pick(FILTERS);
    filters.set(chunk, widest(lang, filters.get(chunk) ?? []));
    const bytes = Buffer.from(ndjson(chunk.map(({ record }) => record)));
    const isLive = random.chance(0.5);
    // A message on [posts] takes the default languages, and is a new run each time that it is delivered.
    if (takesTrickles && isLive && lang[0] === "en" && random.chance(0.6))
      return world.run((ports) => world.deliver("archive", bytes, ports, true));
    world.run((ports) =>
      archiveChunk(
        { bytes, origin: { file: "invented", lines: 1 } },
        { options: { lang }, isAllSoFar: isLive, ...(isLive || runOf(newCommandId(), 0)) },
        ports,
      ),
    );
  }

  /** Which load is the later one is only defined if they do not overlap, so the caller waits for each. */
  async function loadTable() {
    const { file, options } = await table.nextLoad(random.pick(FILTERS));
    world.run(async (ports) => {
      file.blob = await archiveChunk(file.chunk, { options, ...runOf(newCommandId(), 0) }, ports);
    });
  }

  function replayTable() {
    const options = inventReadOptions(random);
    const some = random.chance(0.8) ? [random.pick(table.files)] : undefined;
    table.replayWith(options, some);
    world.run((ports) => startReplay({ options, blobs: some?.map(({ blob }) => blob) }, ports));
  }

  // Each of these holds the lease, so one runs at a time, beside any loads and the pipeline's own work.
  const besideLoads = [
    () => world.run((ports) => startReplay({}, ports)),
    () =>
      world.run(async (ports) => {
        const names = (await ports.blobs.list(RAW)).map(({ name }) => name);
        if (names.length > 0) await startReplay({ blobs: [random.pick(names)] }, ports);
      }),
    () => world.run(compactArchive),
    () => world.run(compactArchive),
    () => world.run(eraseHistories),
    () => {
      const author = inventAuthor(random);
      forgotten.add(author);
      world.run((ports) => archiveRequest([authorBan(author)], [], ports));
    },
    () => undefined,
  ];
  // These change what a load means, so the loads before them have returned, though their messages are still about.
  const betweenLoads = [
    () => {
      const lang = random.pick(FILTERS);
      for (const chunk of filters.keys()) filters.set(chunk, lang);
      table.replayWith({ lang });
      world.run((ports) => startReplay({ options: { lang } }, ports));
    },
    () => {
      swearWords.push("parsnip");
      world.ports.blobs.put("settings.json", Buffer.from(JSON.stringify({ swearWords: { add: ["parsnip"] } })));
      world.run((ports) => startReplay({}, ports));
    },
  ];

  for (let phase = 1 + random.below(4); phase > 0; phase--) {
    for (const chunk of chunks) if (chunk.length > 0 && random.chance(0.6)) load(chunk);
    random.pick(besideLoads)();
    for (let loads = hasTable ? 1 + random.below(2) : 0; loads > 0; loads--) {
      await loadTable();
      await world.until(() => world.jobs === 0);
    }
    await world.until(() => world.jobs === 0);
    if (isOldVersion) {
      const upgradeAt = world.steps + random.below(600);
      await world.until(() => world.steps >= upgradeAt);
      await world.upgrade();
      [isOldVersion, world.pruneRate] = [false, pruneRate];
    }
    if (random.chance(0.4)) await world.settle();
    if (random.chance(0.3)) random.pick(betweenLoads)();
    else if (hasTable && random.chance(0.7)) replayTable();
    await world.until(() => world.jobs === 0);
    world.now += random.pick([1000, 86_400_000]);
  }
  await world.mend();
  // As `forget` does once its ban is in.
  const bans = new Set([...forgotten].map(authorBan));
  world.run(async (ports) => archiveRequest([], await findPosts(ports.posts, bans), ports));
  await world.settle();

  const { shown, gone } = expectedPosts(filters, forgotten);
  for (const post of table.expectedPosts()) shown.set(post.key, post);
  await checkStores(world.ports, shown, swearWords);
  // Until upkeep removes it, a Join may hold a half that came after pruning, or one of a batch that was cut differently
  // the second time, since posts had been erased from its blob.
  for (const id of takesTrickles && !prunes ? world.keysOf("join") : []) {
    const isLeft = world.states.get(`join/${id}`).includes('"half"') && (await readReceipt(world.ports.keyValues, id));
    assert.ok(!isLeft, `the Join of ${id} still holds a half`);
  }

  world.run(async (ports) => {
    await pruneJoins(ports);
    await compactArchive(ports);
    assert.ok(await eraseHistories(ports));
  });
  await world.settle();
  const archive = await textOf(world.ports.blobs, RAW);
  const documents = JSON.stringify(await collect(world.ports.posts.scan()));
  for (const { text } of gone.filter((post) => !post.text.startsWith("Burst"))) {
    assert.ok(!archive.includes(text) && !documents.includes(text), `"${text}" was not erased`);
  }
  for (const author of forgotten)
    assert.ok(!(archive + documents + [...world.states.values()]).includes(author), `${author} was not erased`);

  if (prunes) {
    await checkPruned(world);
    await checkStores(world.ports, shown, swearWords);
  }

  // The archive alone must still give the same posts.
  if (random.chance(0.3)) {
    world.run((ports) => startReplay({}, ports));
    await world.settle();
    await checkStores(world.ports, shown, swearWords);
  }
  return world.scheduler.crashes;
}
