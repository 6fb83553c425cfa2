// Measures the disk and memory of folding one ever larger day, with a label on every post, against the stand-ins.
// Usage: [POSTS_A_ROUND]. Each round's fold runs in a process of its own, with an instance's disk.
import { execFile } from "node:child_process";
import { randomBytes } from "node:crypto";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { azureConfig } from "../../shared/adapters/azure/config.ts";
import { azurePorts } from "../../shared/adapters/azure/ports.ts";
import { eraseFromLabels } from "../../shared/operations/labels/erase.ts";
import { DELETED } from "../../shared/pipeline/counting/version.ts";
import { withDuckDB } from "../../shared/storage/lake/duckdb.ts";
import { foldLake } from "../../shared/storage/lake/fold.ts";
import { labelFileOf, writeLabelFile } from "../../shared/storage/lake/label-files.ts";
import { appendSegment } from "../../shared/storage/lake/segments.ts";
import { startStandIns } from "../adapters/azure/stand-ins.ts";
import { smallDisk } from "./disk.ts";

const [ROUNDS, POSTS_A_SEGMENT, DELETES_A_ROUND] = [4, 1000, 200];
const [DATE, FIRST_KEY] = ["2020-03-04", 1e15];
const megabytes = (bytes) => Math.round(bytes / 1e6);
const keyOf = (number) => `twitter:${FIRST_KEY + number}`;

/** Random words compress badly, so these posts take about twice the room of real ones. */
function rowOf(number) {
  const words = randomBytes(150).toString("base64url").match(/.{8}/g);
  const text = words.join(" ");
  const post = { id: String(number), source: "twitter", created_at: `${DATE}T09:00:00.000Z`, text, topics: words };
  const bytes = Buffer.from(JSON.stringify({ ...post, clean_text: text, lemmas: words }));
  return { key: keyOf(number), revision: 1, partition: DATE, shard: "0", post: bytes };
}

async function addRound({ blobs, posts }, round, count) {
  const total = round * count;
  for (let first = total - count; first < total; first += POSTS_A_SEGMENT)
    await appendSegment(
      blobs,
      Array.from({ length: POSTS_A_SEGMENT }, (_, at) => rowOf(first + at)),
    );
  // Spread evenly, so that every file loses a post.
  const keys = Array.from({ length: DELETES_A_ROUND }, (_, at) =>
    keyOf(Math.floor((at * total) / DELETES_A_ROUND) + round),
  );
  await appendSegment(
    blobs,
    keys.map((key) => ({ key, revision: 2, partition: DATE })),
  );
  await posts.write(keys.map((key) => ({ document: { key, version: DELETED, revisions: [] } })));
  await withDuckDB({}, async (connection, scratch) => {
    const rows = `SELECT 'twitter:' || (${FIRST_KEY}::BIGINT + range) AS key, hash(range) AS text_hash, 'theme ' || range % 20 AS value,
      round(random(), 3) AS score, NULL::DOUBLE[] AS scores, NULL::JSON AS detail FROM range(${total}) ORDER BY md5(key)`;
    await writeLabelFile(connection, rows, { name: "theme" }, join(scratch, "label.parquet"));
    await blobs.putFile(labelFileOf("theme"), join(scratch, "label.parquet"));
  });
}

async function compactOnce() {
  const ports = azurePorts(azureConfig());
  await foldLake(ports.blobs);
  await eraseFromLabels(ports, false);
  await ports.close();
  const { maxRSS, userCPUTime, systemCPUTime } = process.resourceUsage();
  console.log(
    JSON.stringify({ memoryMB: megabytes(1024 * maxRSS), cpuSeconds: Math.round((userCPUTime + systemCPUTime) / 1e6) }),
  );
}

async function measure(count) {
  const standIns = await startStandIns();
  const ports = azurePorts(azureConfig(standIns.env));
  const sizeOf = async (folder) => megabytes((await ports.blobs.list(folder)).reduce((sum, { size }) => sum + size, 0));
  for (let round = 1; round <= ROUNDS; round++) {
    await addRound(ports, round, count);
    const disk = smallDisk(ports.blobs.diskBytes / 1e6);
    const env = { ...process.env, ...standIns.env, ...disk.env };
    const run = promisify(execFile)(
      process.execPath,
      [...process.execArgv, fileURLToPath(import.meta.url), "compact"],
      { env },
    );
    const { stdout } = await disk.watch(run).finally(disk.remove);
    const [lakeMB, labelMB] = [await sizeOf("lake/posts/"), await sizeOf("labels/")];
    console.log(
      JSON.stringify({ posts: round * count, lakeMB, labelMB, diskMB: megabytes(disk.peak), ...JSON.parse(stdout) }),
    );
  }
  await ports.close();
  await standIns.stop();
}

await (process.argv[2] === "compact" ? compactOnce() : measure(Number(process.argv[2] ?? 400_000)));
