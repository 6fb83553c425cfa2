// Format 1 read the JSON of platforms that it did not know, such as Reddit, as a table's rows. The same records now get
// their platform's keys, so loading them beside those rows would count each post twice.
import { type Chunk, linesOf } from "../../model/chunk.ts";
import { isObject, withParsed } from "../../platforms/json.ts";
import { isTableKey } from "../../platforms/table/keys.ts";
import { TableRow } from "../../platforms/table/row.ts";
import { InputError, unlessThrown } from "../../util/errors.ts";
import { type Fingerprint, fingerprintOf } from "./fingerprints.ts";
import type { StoredTables } from "./stored-tables.ts";

const identityOf = ({ text, id, author, time }: Fingerprint): string => [text, id, author, time].join();

function fingerprintAsRow(record: string): Fingerprint[] {
  const row = unlessThrown(() =>
    withParsed(record, (value) => (isObject(value) ? TableRow.of(value, undefined) : undefined)),
  );
  return row?.hasText ? [fingerprintOf({ key: "", row })] : [];
}

/** Throws if a chunk of a platform's records holds a post that format 1 stored as a row. */
export async function refuseIfStoredAsRows(chunk: Chunk, stored: StoredTables): Promise<void> {
  const tables = await stored.listOfFormat1();
  if (tables.length === 0) return;
  const fingerprints = linesOf(chunk).flatMap(fingerprintAsRow);
  const texts = new Set(fingerprints.map(({ text }) => text));
  const identities = new Set(fingerprints.map(identityOf));
  for (const table of tables) {
    if (!table.blobs.some((blob) => blob.texts.some((text) => texts.has(text)))) continue;
    const groups = await stored.rowsOf(table, (row) => isTableKey(row.key) && identities.has(identityOf(row)));
    if (groups.every(({ rows }) => rows.length === 0)) continue;
    throw new InputError(
      `${chunk.origin.file} has posts that Tattletale 0.1.0 stored here as a plain table's rows, and they would count twice. ` +
        "To have them read by their platform's rules, load the file into a new collection with --data. To load it here even so, add --table new.",
    );
  }
}
