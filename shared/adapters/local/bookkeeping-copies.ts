import type { Blobs } from "../../ports/blobs.ts";
import type { KeyValueStore } from "../../ports/key-values.ts";
import { lastingFields, MANIFESTS, type Manifest } from "../../storage/archive/manifests.ts";
import { BOOKKEEPING } from "../../storage/archive/raw.ts";
import { EXPIRY } from "../../storage/bookkeeping/cut-off.ts";
import { digest } from "../../util/digest.ts";
import { unlessThrown } from "../../util/errors.ts";

// Some of the database's rows cannot be worked out from the raw records. Each has a copy in raw/_bookkeeping/,
// so that `rebuild` needs nothing but raw/.

export interface Row {
  table: string;
  key: string;
  value: unknown;
}

const whole = (value: unknown): unknown => value;

/** The tables that are copied, and what to keep of a row. The copy of `format` gives the format of the others. */
const COPIED = new Map<string, (value: unknown) => unknown>([
  [MANIFESTS, (manifest) => lastingFields(manifest as Manifest)],
  ["format", whole],
  ["bans", whole],
  ["caps", whole],
  ["cursors", whole],
  [EXPIRY, whole],
  ["files", whole],
  ["gaps", whole],
  ["withheld", whole],
]);

const nameOf = (table: string, key: string): string =>
  `${BOOKKEEPING}${table}/${/^[a-z\d]+$/.test(key) ? key : digest(key)}.json`;

/** Undefined for a file that is missing or damaged. */
async function readCopy(blobs: Blobs, name: string): Promise<Row | undefined> {
  const bytes = await blobs.get(name);
  const row = unlessThrown(() => JSON.parse(String(bytes)));
  return row?.table && row.key ? row : undefined;
}

/** Looks again after writing, since another process may have changed the row, or written an older copy, meanwhile. */
async function updateCopy(store: KeyValueStore, blobs: Blobs, table: string, key: string): Promise<void> {
  const keep = COPIED.get(table);
  if (!keep) return;
  const name = nameOf(table, key);
  for (;;) {
    const row = await store.get(table, key);
    const value = row && keep(row.value);
    const text = value === undefined ? undefined : `${JSON.stringify({ table, key, value })}\n`;
    if (text === (await blobs.get(name))?.toString()) return;
    await (text === undefined ? blobs.delete(name) : blobs.put(name, Buffer.from(text)));
  }
}

/** The same store, but a write resolves only when the row's copy is up to date too. */
export function withCopies(store: KeyValueStore, blobs: Blobs): KeyValueStore {
  const copying =
    <Rest extends unknown[], Result>(write: (table: string, key: string, ...rest: Rest) => Promise<Result>) =>
    async (table: string, key: string, ...rest: Rest): Promise<Result> => {
      const result = await write(table, key, ...rest);
      await updateCopy(store, blobs, table, key);
      return result;
    };
  return { ...store, put: copying(store.put), swap: copying(store.swap), delete: copying(store.delete) };
}

/** Leaves sound copies alone: if the database was put back from a backup, they are newer than its rows. */
export async function writeMissingCopies(store: KeyValueStore, blobs: Blobs): Promise<void> {
  for (const [table, keep] of COPIED) {
    for await (const { key, value } of store.list(table)) {
      if (keep(value) === undefined || !(await readCopy(blobs, nameOf(table, key))))
        await updateCopy(store, blobs, table, key);
    }
  }
}

/** Those of one table, or of all. */
export async function readCopies(blobs: Blobs, table?: string): Promise<Row[]> {
  const rows: Row[] = [];
  for (const { name } of await blobs.list(table ? `${BOOKKEEPING}${table}/` : BOOKKEEPING)) {
    const row = await readCopy(blobs, name);
    if (row) rows.push(row);
  }
  return rows;
}
