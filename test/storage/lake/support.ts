import { closeSync, constants, openSync, writeSync } from "node:fs";
import { join } from "node:path";
import { openLocalPorts } from "../../../shared/adapters/local/ports.ts";
import { withDuckDB } from "../../../shared/storage/lake/duckdb.ts";
import { appendSegment, partitionOf } from "../../../shared/storage/lake/segments.ts";
import { literal } from "../../../shared/storage/lake/sql.ts";
import { scratch } from "../../support/cli.ts";
import { onFileFinished } from "../../support/file-end.ts";

export function openBlobs(folder = scratch()) {
  const ports = openLocalPorts(folder);
  onFileFinished(() => ports.close());
  return ports.blobs;
}

/** A collection whose lake holds these posts. `data` is its command-line option. */
export async function lakeOf(posts) {
  const folder = scratch();
  const blobs = openBlobs(folder);
  await appendSegment(
    blobs,
    posts.map((each) => rowOf(each)),
  );
  return { blobs, data: ["--data", folder] };
}

/** An invented enriched post. Its topics are its words and their neighbouring pairs. */
export function post(number, fields = {}) {
  const text = fields.text ?? `post ${number}`;
  const words = text.toLowerCase().match(/[a-z]+/g) ?? [];
  const swears = words.filter((word) => word === "damn");
  return {
    id: String(1235000000000000000n + BigInt(number)),
    source: "twitter",
    created_at: "2020-03-04T09:00:00.000Z",
    author: "ada_example",
    text,
    truncated: false,
    lang: "en",
    kind: "post",
    hashtags: [...new Set([...text.matchAll(/#(\w+)/g)].map((match) => match[1].toLowerCase()))],
    mentions: [],
    urls: [],
    clean_text: words.join(" "),
    lemmas: words,
    topics: [...new Set([...words, ...words.slice(1).map((word, at) => `${words[at]} ${word}`)])],
    sentiment: "neutral",
    sentiment_score: 0,
    swear_count: swears.length,
    swear_words: swears,
    ...fields,
  };
}

export const rowOf = (enriched, revision = 1) => ({
  key: `twitter:${enriched.id}`,
  revision,
  partition: partitionOf(enriched.created_at),
  shard: "0",
  post: Buffer.from(JSON.stringify(enriched)),
});

export const tombstoneOf = (enriched, revision) => {
  const { key, partition } = rowOf(enriched);
  return { key, revision, partition };
};

/** Stores a query's rows as another version of the program would have. */
export const storeParquet = (blobs, name, rows, format, options = "COMPRESSION zstd") =>
  withDuckDB({}, async (connection, folder) => {
    const path = join(folder, "other.parquet");
    await connection.run(
      `COPY (${rows}) TO ${literal(path)} (${options}, KV_METADATA {tattletale_lake_format: '${format}'})`,
    );
    await blobs.putFile(name, path);
  });

/** SQL for the rows of a folder's files of posts, as other programs read them. */
export async function asOthersRead(blobs, pattern = "*/*.parquet") {
  const [path] = await blobs.localPaths("lake/posts/", await blobs.list("lake/posts/"));
  return `read_parquet(${literal(join(path, "../..", pattern))}, hive_partitioning = true)`;
}

/** Blobs whose process dies before its write number `writes`. */
export function dyingAfter(blobs, writes) {
  let left = writes;
  const mortal =
    (method) =>
    async (...args) => {
      if (left-- <= 0) throw new Error("killed");
      return blobs[method](...args);
    };
  return wrapped(blobs, { putFile: mortal("putFile"), delete: mortal("delete") });
}

export const wrapped = (blobs, members) => ({ ...blobs, ...members });

/** A folder's blobs as a remote store gives them: only the bytes that are asked for, and onto a disk of this size. */
export const onSmallDisk = (blobs, diskBytes) =>
  wrapped(blobs, {
    diskBytes,
    async localBytes({ name }, ranges, to) {
      const bytes = await blobs.get(name);
      const file = openSync(to, constants.O_CREAT | constants.O_WRONLY);
      for (const { start, end } of ranges) writeSync(file, bytes, start, end - start, start);
      closeSync(file);
      return to;
    },
  });
