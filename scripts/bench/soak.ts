// Runs a real `stream` against a loopback Jetstream for weeks of a clock that jumps, and prints what grows.
import { type ChildProcess, fork } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, renameSync, rmSync, writeFileSync } from "node:fs";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { setTimeout } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import { Command } from "commander";
import { type WebSocket, WebSocketServer } from "ws";
import { printTable } from "../../cli/output/table.ts";
import { openLocalPorts } from "../../shared/adapters/local/ports.ts";
import { isIdle, waitingIn } from "../../shared/pipeline/backlog.ts";
import { withLease } from "../../shared/storage/archive/lease.ts";
import { readSources } from "../../shared/storage/bookkeeping/live-sources.ts";
import { DAY, MINUTE } from "../../shared/util/durations.ts";
import { grouped } from "../../shared/util/numbers.ts";
import { CLI, compiled } from "./process.ts";
import { jetstreamInventor } from "./soak-events.ts";
import { sizesOf, tablesOf } from "./soak-sizes.ts";

/** Each day comes a burst of this many chunks, each of this many events. */
const BURST = { chunks: 40, events: 20 };
const ROWS = 7;
const REPLAY_EVERY_DAYS = 8;
const MEGABYTE = 1024 * 1024;

const program: Command = new Command("npm run bench:soak --")
  .option("--days <count>", "how long the stream runs, by its own clock", Number, 21)
  .option("--retain-days <count>", "the setting retainDays (default: nothing expires)", Number)
  .parse();
const { days, retainDays } = program.opts<{ days: number; retainDays?: number }>();
if (![days, retainDays ?? 1].every((count) => Number.isInteger(count) && count > 0))
  program.error("--days and --retain-days take whole numbers, such as 21.");

const scratch = mkdtempSync(join(tmpdir(), "tattletale-soak-"));
const folder = join(scratch, "data");
const clockFile = join(scratch, "clock");
const fastClock = pathToFileURL(compiled("fast-clock")).href;

// It stays in the past, since the thread that renews locks keeps the real clock.
let shift = -(days + 1) * DAY - (Date.now() % DAY);
const now = (): number => Date.now() + shift;

function jump(milliseconds: number): void {
  shift += milliseconds;
  writeFileSync(`${clockFile}.new`, String(shift));
  renameSync(`${clockFile}.new`, clockFile);
}

function start(...args: string[]): { child: ChildProcess; ended: Promise<void> } {
  const child = fork(CLI, [...args, "--data", folder], {
    execArgv: ["--expose-gc", "--import", fastClock],
    env: { ...process.env, SOAK_CLOCK: clockFile },
    stdio: ["ignore", "ignore", "pipe", "ipc"],
  });
  const ended = Promise.all([once(child, "exit"), text(child.stderr as NodeJS.ReadableStream)]);
  return {
    child,
    ended: ended.then(([[status], said]) => {
      if (status !== 0) throw new Error(`${args[0]} failed: ${said.slice(-2000)}`);
    }),
  };
}

async function until(what: string, isSo: () => Promise<boolean>): Promise<void> {
  for (const deadline = Date.now() + 3 * MINUTE; !(await isSo()); await setTimeout(20))
    if (Date.now() > deadline) throw new Error(`Gave up waiting for ${what}.`);
}

async function soak(socket: WebSocket, stream: ChildProcess): Promise<void> {
  const ports = openLocalPorts(folder);
  const nextEvent = jetstreamInventor();
  const rows: Record<string, number>[] = [];
  let sent = 0;
  const isArchived = async (): Promise<boolean> => (await readSources(ports.keyValues, now()))[0]?.records === sent;

  const blobsWaiting = async (): Promise<number> =>
    waitingIn((await ports.bus.depths()).filter(({ queue }) => queue === "language"));

  async function passADay(hasReplay: boolean): Promise<void> {
    for (let chunk = 0; chunk < BURST.chunks; chunk++) {
      for (let event = 0; event < BURST.events; event++) socket.send(nextEvent(now()));
      sent += BURST.events;
      await setTimeout(50);
      // On a slow machine the burst would otherwise be a backlog, and start threads.
      await until("a chunk to be read", async () => (await blobsWaiting()) < 2);
    }
    await until("the burst to be stored", async () => (await isArchived()) && isIdle(ports));
    if (hasReplay) await start("replay").ended;
    jump(DAY);
    const due = now();
    const compactedAt = async (): Promise<number> =>
      (await ports.keyValues.get<number>("state", "compacted-at"))?.value ?? 0;
    await until("a compaction", async () => (await compactedAt()) >= due);
  }

  // A cache empties when it is full, so a row gives the highest of its days' readings.
  const readings: NodeJS.MemoryUsage[] = [];
  const highest = (kind: "rss" | "heapUsed"): number =>
    Math.round(Math.max(...readings.map((reading) => reading[kind])) / MEGABYTE);

  for (let day = 1; day <= days; day++) {
    await passADay(day % REPLAY_EVERY_DAYS === 0);
    stream.send("memory");
    readings.push((await once(stream, "message"))[0]);
    if (day % Math.ceil(days / ROWS) !== 0 && day < days) continue;
    const memory = { "Memory MB": highest("rss"), "Heap MB": highest("heapUsed") };
    readings.length = 0;
    rows.push({ Day: day, ...memory, ...(await withLease(ports, () => sizesOf(ports))) });
    console.error(`Day ${day} of ${days}`);
  }
  printTable(
    Object.keys(rows[0] ?? {}),
    rows.map((row) => Object.values(row).map(grouped)),
  );
  const tables = tablesOf(ports).map(({ name, size }) => `${name} ${grouped(size)}`);
  console.log(`${grouped(sent)} events. Other rows at the end: ${tables.join(", ")}.`);
  ports.close();
}

jump(0);
const settings = join(scratch, "settings.json");
writeFileSync(settings, JSON.stringify({ languages: "all", retainDays }));
const server = new WebSocketServer({ host: "127.0.0.1", port: 0 });
await once(server, "listening");
const url = `ws://127.0.0.1:${(server.address() as AddressInfo).port}`;
const { child, ended } = start("stream", "bluesky", "--url", url, "--settings", settings, "--silence", "600");
try {
  await Promise.race([ended, once(server, "connection").then(([socket]) => soak(socket, child))]);
  child.kill("SIGINT");
  await ended;
  await start("verify").ended;
  console.log("verify found nothing wrong.");
} finally {
  child.kill("SIGKILL");
  server.close();
  rmSync(scratch, { recursive: true, force: true });
}
