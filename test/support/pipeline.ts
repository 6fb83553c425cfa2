import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import Sqlite from "better-sqlite3";
import { linesOf } from "../../shared/adapters/local/post-blocks.ts";
import { json, scratch, tattletale } from "./cli.ts";
import { ndjson, tweet } from "./tweets.ts";

export function fileOf(content, name = "posts.ndjson") {
  const path = join(scratch(), name);
  writeFileSync(path, Array.isArray(content) ? ndjson(content) : content);
  return path;
}

/** A folder of an older format has none. */
const storedBlocks = (sqlite) =>
  sqlite.pragma("table_info(post_blocks)").length > 0
    ? sqlite.prepare("SELECT documents FROM post_blocks").pluck().all()
    : [];

/** A collection, used through the real command. */
export function collection(folder = join(scratch(), "data"), run = tattletale) {
  const inFolder = (args) => [...args, "--data", folder];
  const resultOf = (...args) => json(inFolder(args), undefined, run);
  return {
    folder,
    args: inFolder,
    run: (args, options) => run(inFolder(args), options),
    json: resultOf,
    ingest: (records, ...args) => resultOf("ingest", fileOf(records), ...args),
    sql: (query) => resultOf("sql", query),
    /** Reaches past the product, to damage or inspect its database. */
    database(use) {
      const sqlite = new Sqlite(join(folder, "tattletale.db"));
      try {
        return use(sqlite);
      } finally {
        sqlite.close();
      }
    },
    /** Of `raw`, only the blobs. */
    files: (under = "") =>
      readdirSync(join(folder, under), { recursive: true, withFileTypes: true })
        .filter((entry) => entry.isFile() && !(under === "raw" && entry.parentPath.includes("_bookkeeping")))
        .map((entry) => join(entry.parentPath, entry.name)),
    /** Every byte in the folder, unzipped, and every line of the post store's blocks. */
    bytes(under) {
      const paths = this.files(under);
      const files = paths.map((path) => (path.endsWith(".gz") ? gunzipSync(readFileSync(path)) : readFileSync(path)));
      const blocks = paths.includes(join(folder, "tattletale.db")) ? this.database(storedBlocks) : [];
      return Buffer.concat([...files, ...blocks.flatMap(linesOf)]);
    },
  };
}

const MOODS = [
  "What a lovely morning on the ferry #ferry",
  "This shit bus is late again #buses",
  "Quelle belle journée à Paris",
];

/** Every third is French, and every third swears once. The padding makes a file of a few thousand span several blobs. */
export const manyTweets = (count, first = 1) =>
  Array.from({ length: count }, (_, index) =>
    tweet(first + index, MOODS[index % 3], {
      at: new Date(Date.UTC(2020, 2, 4, 23, 50) + index * 200).toISOString(),
      author: `writer${index % 97}_example`,
      lang: index % 3 === 2 ? "fr" : "en",
      padding: "x".repeat(4000),
    }),
  );
