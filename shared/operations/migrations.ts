import type { Ports } from "../ports/index.ts";
import { withLease } from "../storage/archive/lease.ts";
import { InputError } from "../util/errors.ts";
import { noteBusyCounters } from "./upkeep/prune.ts";

/** What takes a collection from one format to the next. A new collection starts in format 1 and takes every step. */
export interface Migration {
  /** Changes a folder's SQLite schema. The `sql` of all due steps runs in one transaction, before any `run`. */
  sql?: string;
  /** Changes stored data, in either home. It must be safe to repeat, since it starts over if it is killed. */
  run?(ports: Ports): Promise<void>;
}

/** Add to the end, and never change a step that has been released. */
export const MIGRATIONS: readonly Migration[] = [
  // Fields were renamed, and are translated on reading (model/stored-names.ts). This step keeps older programs out.
  {},
  // A folder's read options, bans and cursors get copies in raw/, for `rebuild`.
  { run: async (ports) => ports.copyBookkeeping?.() },
  // A message records the thread that holds it, whether any worker has had it, and how often its holder died.
  {
    sql: `
      ALTER TABLE messages ADD COLUMN thread INTEGER;
      ALTER TABLE messages ADD COLUMN tried INTEGER NOT NULL DEFAULT 0;
      ALTER TABLE messages ADD COLUMN crashes INTEGER NOT NULL DEFAULT 0;
      UPDATE messages SET tried = 1 WHERE deliveries > 0 OR locked_until < 0;`,
  },
  // A folder's documents are kept in blocks. Each starts as a block of its own, and compaction packs them.
  {
    sql: `
      CREATE TABLE post_blocks (
        id INTEGER PRIMARY KEY AUTOINCREMENT, live INTEGER NOT NULL, is_loose INTEGER NOT NULL, documents BLOB NOT NULL
      );
      CREATE INDEX loose_post_blocks ON post_blocks (id) WHERE is_loose;
      CREATE TABLE post_keys (key TEXT PRIMARY KEY, block INTEGER NOT NULL, line INTEGER NOT NULL, account TEXT) WITHOUT ROWID;
      INSERT INTO post_blocks SELECT rowid, 1, 1, '[' || json_quote(key) || ',' || document || ']' FROM posts;
      INSERT INTO post_keys SELECT key, rowid, 0, account FROM posts ORDER BY key;
      CREATE INDEX post_keys_by_account ON post_keys (account) WHERE account IS NOT NULL;
      DROP TABLE posts;`,
  },
  // The lake has a folder for each year, which older programs would not see. The next fold moves the old files.
  {},
  // Revisions, tombstones and what Counters remember are dropped once settled, which older programs would miscount.
  { run: noteBusyCounters },
  // Small files share blobs and rows of `files`, which older programs would misread.
  {},
  // Bans are merged, and an older program could write one where nobody reads it.
  {},
];

/** The format that this program writes. */
export const FORMAT: number = MIGRATIONS.length + 1;

/** Holds the format that the data has been brought to. */
export const FORMAT_ROW = ["format", "data"] as const;

export function refuseNewerFormat(format: number, collection: string, known: number = FORMAT): void {
  if (format <= known) return;
  throw new InputError(
    `${collection} was written by a newer Tattletale (format ${format}; this one reads ${known}). Upgrade Tattletale to open it.`,
  );
}

/** Runs the steps that the collection's data has not been through. A second caller waits for the first. */
export async function migrate(ports: Ports, migrations: readonly Migration[] = MIGRATIONS): Promise<void> {
  const latest = migrations.length + 1;
  const storedFormat = async (): Promise<number> => {
    const format = (await ports.keyValues.get<number>(...FORMAT_ROW))?.value ?? 1;
    refuseNewerFormat(format, "This collection", latest);
    return format;
  };
  if ((await storedFormat()) === latest) return;
  await withLease(ports, async () => {
    for (let format = await storedFormat(); format < latest; format++) {
      await migrations[format - 1]?.run?.(ports);
      await ports.keyValues.put(...FORMAT_ROW, format + 1);
    }
  });
}
