import { readdirSync, statSync } from "node:fs";
import { join, relative } from "node:path";
import { DATABASE_FILE } from "../../shared/adapters/local/folder.ts";
import type { LocalPorts } from "../../shared/adapters/local/ports.ts";
import { counters } from "../../shared/reports/counters.ts";
import { withDuckDB } from "../../shared/storage/lake/duckdb.ts";
import { listFolder, TOMBSTONES } from "../../shared/storage/lake/layout.ts";
import { literal } from "../../shared/storage/lake/sql.ts";
import { sum } from "../../shared/util/numbers.ts";

const KILOBYTE = 1024;

async function tombstonesOf({ blobs, database }: LocalPorts): Promise<number> {
  const files = (await listFolder(blobs, TOMBSTONES)).map(({ name }) => literal(join(database.folder, name)));
  if (files.length === 0) return 0;
  const count = `SELECT count(*) FROM read_parquet([${files}])`;
  return withDuckDB({ lean: true }, async (connection) => Number((await connection.runAndReadAll(count)).value(0, 0)));
}

/** What a folder holds, by the titles of the soak's columns. Nothing may be changing it. */
export async function sizesOf(ports: LocalPorts): Promise<Record<string, number>> {
  const { database } = ports;
  const files = readdirSync(database.folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name))
    .map((path) => ({ name: relative(database.folder, path), size: statSync(path).size }));
  const kilobytes = (isWanted: (name: string) => boolean): number =>
    Math.round(sum(files.filter(({ name }) => isWanted(name)).map(({ size }) => size)) / KILOBYTE);
  const number = (sql: string): number => database.get<{ value: number }>(`SELECT (${sql}) AS value`)?.value ?? 0;

  let [documents, revisions] = [0, 0];
  for await (const page of ports.posts.scan()) {
    documents += page.length;
    revisions += sum(page.map((document) => document.revisions.length));
  }
  return {
    Posts: (await counters(ports.board)).posts,
    Files: files.length,
    "Database KB": Math.round(
      number("SELECT page_count * page_size FROM pragma_page_count, pragma_page_size") / KILOBYTE,
    ),
    "Archive KB": kilobytes((name) => !name.startsWith("lake") && !name.startsWith(DATABASE_FILE)),
    "Lake KB": kilobytes((name) => name.startsWith("lake")),
    Documents: documents,
    Revisions: revisions,
    Joins: number("SELECT count(*) FROM entities WHERE name LIKE 'join/%'"),
    "Counters' keys": number("SELECT sum(json_array_length(state, '$.applied')) FROM entities"),
    Tombstones: await tombstonesOf(ports),
    "Other rows": number("SELECT count(*) FROM rows"),
  };
}

/** The key-value store's tables, largest first. */
export const tablesOf = ({ database }: LocalPorts): { name: string; size: number }[] =>
  database.all("SELECT name, count(*) AS size FROM rows GROUP BY name ORDER BY size DESC");
