// Counts the operations that Azure would bill. Usage: npm run bench:azure -- [--trickles | FILE]
import { execFile } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { parseArgs, promisify } from "node:util";
import { gunzipSync } from "node:zlib";
import { WebSocketServer } from "ws";
import { printTable } from "../../cli/output/table.ts";
import { azureConfig } from "../../shared/adapters/azure/config.ts";
import { azurePorts } from "../../shared/adapters/azure/ports.ts";
import { TIMERS } from "../../shared/operations/timers.ts";
import { counters } from "../../shared/reports/counters.ts";
import { MANIFESTS } from "../../shared/storage/archive/manifests.ts";
import { HOUR } from "../../shared/util/durations.ts";
import { collect } from "../../shared/util/iterables.ts";
import { sum } from "../../shared/util/numbers.ts";
import { packageFile } from "../../shared/util/package-files.ts";
import { startStandIns } from "../adapters/azure/stand-ins.ts";
import { commit } from "../support/records.ts";
import { ndjson, tweet } from "../support/tweets.ts";
import { startHost } from "./host.ts";
import { startMeter } from "./meter.ts";
import { buildPackage } from "./package.ts";

const BULK = { posts: 5000, eachSecond: 100 };
const LIVE = { seconds: 60, busy: 50, trickle: 1 };

const { values, positionals } = parseArgs({ options: { trickles: { type: "boolean" } }, allowPositionals: true });
const [ownFile] = positionals;
const folder = mkdtempSync(join(tmpdir(), "tattletale-bench-"));
const built = await buildPackage(join(folder, "package"));

const sample = String(gunzipSync(readFileSync(packageFile("sample/invented-tweets.ndjson.gz"))))
  .trim()
  .split("\n")
  .map((line) => JSON.parse(line))
  .filter(({ lang, retweeted_status }) => lang === "en" && !retweeted_status);

/** One of the sample's English posts, with a new id and time. */
function post(number, time) {
  const { text, user, entities, place, coordinates } = sample[number % sample.length];
  return tweet(number, text, { at: new Date(time).toISOString(), user, entities, place, coordinates });
}

const tattletale = (args, env) =>
  promisify(execFile)(process.execPath, [packageFile("dist/cli/main.js"), ...args, "--azure"], {
    env: { ...process.env, ...env },
  });

async function paced(eachSecond, send) {
  const start = Date.now();
  for (let number = 0; number < LIVE.seconds * eachSecond; number++) {
    const time = start + (number * 1000) / eachSecond;
    await setTimeout(Math.max(0, time - Date.now()));
    await send(post(number, time), number, new Date(time).toISOString());
  }
}

async function ingest({ env }) {
  const generated = join(folder, "posts.ndjson");
  const timeOf = (number) => Date.parse("2020-03-04T09:00:30Z") + (number * 1000) / BULK.eachSecond;
  writeFileSync(generated, ndjson(Array.from({ length: BULK.posts }, (_, number) => post(number, timeOf(number)))));
  await tattletale(["ingest", ownFile ?? generated], env);
}

async function stream({ env, eachSecond }) {
  const jetstream = new WebSocketServer({ host: "127.0.0.1", port: 0 });
  await once(jetstream, "listening");
  const following = tattletale(["stream", "bluesky", "--url", `ws://127.0.0.1:${jetstream.address().port}`], env);
  const [socket] = await Promise.race([once(jetstream, "connection"), following]);
  await paced(eachSecond, ({ text }, number, at) => socket.send(JSON.stringify(commit(`post${number}`, text, { at }))));
  await setTimeout(2000);
  following.child.kill("SIGINT");
  await following;
  jetstream.close();
}

const produce = ({ ports, eachSecond }) =>
  paced(eachSecond, (record) => ports.bus.send("posts", [Buffer.from(JSON.stringify(record))]));

/** From the times at which they were archived. The last chunk is left out, since the end of the feed cut it short. */
function chunksAnHour(manifests) {
  const times = manifests.map(({ value }) => value.claimedAt).sort((a, b) => a - b);
  return (HOUR * (times.length - 2)) / (times.at(-2) - times[0]);
}

async function measure({ feed, eachSecond }) {
  const standIns = await startStandIns();
  const meter = await startMeter(standIns);
  const host = await startHost(built, standIns, { env: meter.env });
  const ports = azurePorts(azureConfig(standIns.env));
  await feed({ env: meter.env, ports, eachSecond });
  await host.quiet();
  const { posts } = await counters(ports.board, {});
  const manifests = await collect(ports.keyValues.list(MANIFESTS));
  const { maxRSS } = await host.resourceUsage();
  await host.stop();
  await Promise.all([ports.close(), meter.stop()]);
  await standIns.stop();

  const { entityOperations, runs, largestSignal, largestState } = host.counts;
  const counts = new Map([
    ...meter.counts,
    ["bus messages and entity operations", meter.counts.get("bus messages") + entityOperations],
    ["bus reads of queue lengths", standIns.counts.depthReads],
    ["entity operations", entityOperations],
    ["function runs", sum(Object.values(runs))],
  ]);
  const runsAChunk = sum(Object.entries(runs).map(([name, count]) => (name in TIMERS ? 0 : count))) / manifests.length;
  const timerRunsAnHour = sum(Object.values(TIMERS).map(({ everySeconds }) => HOUR / 1000 / everySeconds));
  const notes = {
    "posts kept": posts,
    "largest signal, bytes": largestSignal,
    "largest entity state, bytes": largestState,
    "the worker's most memory, MB": Math.round(maxRSS / 1024),
    "runs for each chunk": runsAChunk.toFixed(1),
    ...(eachSecond && {
      "chunks an hour": Math.round(chunksAnHour(manifests)),
      "runs an hour, with the timers": Math.round(runsAChunk * chunksAnHour(manifests) + timerRunsAnHour),
    }),
  };
  return { posts, counts, notes };
}

const liveFeeds = (eachSecond) => [
  { name: `stream, ${eachSecond} a second`, feed: stream, eachSecond },
  { name: `[posts], ${eachSecond} a second`, feed: produce, eachSecond },
];
const loads = values.trickles ? [] : [{ name: "ingest", feed: ingest }, ...(ownFile ? [] : liveFeeds(LIVE.busy))];
const trickles = ownFile ? [] : liveFeeds(LIVE.trickle);
const results = [];
for (const load of loads) results.push(await measure(load));
// These are nearly idle, so they do not disturb each other.
results.push(...(await Promise.all(trickles.map(measure))));
rmSync(folder, { recursive: true });

const names = [...new Set(results.flatMap(({ counts }) => [...counts.keys()]))].sort((a, b) => a.localeCompare(b));
printTable(
  ["For each 1,000 posts kept", ...[...loads, ...trickles].map(({ name }) => name)],
  [
    ...names.map((name) => [
      name,
      ...results.map(({ counts, posts }) => Math.round(((counts.get(name) ?? 0) * 1000) / posts)),
    ]),
    ...Object.keys(results.at(-1).notes).map((name) => [`(${name})`, ...results.map(({ notes }) => notes[name] ?? "")]),
  ],
);
