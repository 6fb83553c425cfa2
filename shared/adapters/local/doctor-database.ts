import { existsSync, statSync } from "node:fs";
import { join } from "node:path";
import type Sqlite from "better-sqlite3";
import { type Finding, failed, ok } from "../../operations/doctor/check.ts";
import { refuseNewerFormat } from "../../operations/migrations.ts";
import { type Access, connect } from "./database.ts";
import { DATABASE_FILE } from "./folder.ts";
import { asOutage } from "./outages.ts";

/** SQLite's own check reads the whole file. */
const LARGEST_CHECKED_WHOLE = 200e6;
const SAMPLED_ROWS = 500;

/** With no log, nobody has the database open, and even a reader would otherwise make one. */
export const accessWithoutWriting = (folder: string): Access =>
  existsSync(join(folder, `${DATABASE_FILE}-wal`)) ? "read" : "immutable";

function withDatabase<Result>(folder: string, read: (sqlite: Sqlite.Database) => Result): Result {
  let sqlite: Sqlite.Database | undefined;
  try {
    sqlite = connect(folder, accessWithoutWriting(folder));
    return read(sqlite);
  } catch (error) {
    throw asOutage(error, folder);
  } finally {
    sqlite?.close();
  }
}

export function readFormat(folder: string): number {
  const format = withDatabase(folder, (sqlite) => sqlite.pragma("user_version", { simple: true }) as number);
  refuseNewerFormat(format, folder);
  return format;
}

/** Reads rows from all over each table, which throws on a damaged page. A table with no row ids gives its first rows. */
function readSample(sqlite: Sqlite.Database): void {
  for (const { name, type, wr } of sqlite.pragma("main.table_list") as { name: string; type: string; wr: number }[]) {
    if (type !== "table") continue;
    const table = `"${name.replaceAll('"', '""')}"`;
    if (wr) {
      for (const _ of sqlite.prepare(`SELECT * FROM ${table} LIMIT ${SAMPLED_ROWS}`).iterate());
      continue;
    }
    const [first = 0, last = 0] = ["min", "max"].map((end) =>
      Number(sqlite.prepare(`SELECT ${end}(rowid) FROM ${table}`).pluck().get()),
    );
    const rowFrom = sqlite.prepare(`SELECT * FROM ${table} WHERE rowid >= ? LIMIT 1`);
    const step = Math.max(1, (last - first) / SAMPLED_ROWS);
    for (let id = first; id <= last; id += step) rowFrom.get(Math.floor(id));
  }
}

export function examineDatabase(folder: string, isThorough: boolean, largest = LARGEST_CHECKED_WHOLE): Finding {
  if (!isThorough && statSync(join(folder, DATABASE_FILE)).size > largest) {
    withDatabase(folder, readSample);
    return ok("A sample of each table is sound. --thorough reads all of it.");
  }
  const pragma = isThorough ? "integrity_check(1)" : "quick_check(1)";
  const verdict = withDatabase(folder, (sqlite) => String(sqlite.pragma(pragma, { simple: true })));
  if (verdict === "ok") return ok("SQLite finds every page sound.");
  return failed(`${DATABASE_FILE} is damaged (${verdict.split("\n").at(-1)}).`, {
    advice: "Make it again from the archive",
    command: "tattletale rebuild",
  });
}
