// Compares a file's rows with one stored table: which are the same rows, and is it the same table at all?
import { contentOf, isTableKey, TELLING_TEXT } from "../../platforms/table/keys.ts";
import type { TableRow } from "../../platforms/table/row.ts";
import { cellsHashOf, type Fingerprint, inColumns } from "./fingerprints.ts";
import type { StoredRow } from "./row-index.ts";
import type { StoredTable } from "./stored-tables.ts";

export type FileRow = Fingerprint & { row: TableRow };

export type Verdict = "same" | "different" | "unclear";

type Group = { columns: readonly string[]; rows: readonly StoredRow[] };

/** A row's value for joining on. Rows without one join nothing. */
type Signature<Row> = (row: Row) => string | number | undefined;

const isOfExport = ({ row }: FileRow): boolean => row.columns.layout === "export";

const DETAILS = ["id", "author", "time"] as const;

/** Pairs each of a file's rows with at most one stored row, and the other way round. */
export class RowMatch {
  readonly pairs = new Map<FileRow, StoredRow>();
  readonly #rows: readonly FileRow[];
  readonly #groups: readonly Group[];
  readonly #isTaken: (key: string) => boolean;
  readonly #keys = new Set<string>();
  /** How many rows have the very cells that were stored. */
  readonly unchanged: number;

  /** Pairs the rows that agree, the closest first. `isTaken` rules out keys that other rows of the file have. */
  constructor(rows: readonly FileRow[], groups: readonly Group[], isTaken: (key: string) => boolean) {
    this.#rows = rows;
    this.#groups = groups;
    this.#isTaken = isTaken;
    for (const { columns, rows: stored } of groups) {
      this.#join(
        stored,
        ({ cells }) => cells,
        ({ row }) => cellsHashOf(inColumns(row, columns)),
      );
    }
    this.unchanged = this.pairs.size;
    for (const { rows: stored } of groups) this.#join(stored, ({ key }) => key);
    for (const { rows: stored } of groups) {
      const shared = DETAILS.filter((name) => stored.some((row) => row[name]) && rows.some((row) => row[name]));
      this.#join(stored, (row) => [row.text, ...shared.map((name) => row[name])].join());
      this.#join(stored, ({ text, id }) => (id ? `${text},${id}` : undefined));
      // A spreadsheet may have rounded the id on either side. In an export it may also have dropped zeros, or made a date.
      const apartFromId = (row: Fingerprint) => [row.text, ...shared.map((name) => name !== "id" && row[name])].join();
      this.#join(stored, (row) => (row.id ? undefined : apartFromId(row)), apartFromId);
      this.#join(stored, apartFromId, (row) => (row.id && !isOfExport(row) ? undefined : apartFromId(row)));
    }
  }

  /** Once this is known to be the same table, pairs the rows whose text, author or time has been corrected. */
  addCorrected({ size }: StoredTable, isKnown: boolean): void {
    const stored = this.#groups.flatMap(({ rows }) => rows);
    const storedIds = new Set(stored.map(({ id }) => id));
    const withKnownId = this.#rows.filter(({ id }) => id && storedIds.has(id));
    const agreeing = withKnownId.filter((row) => this.pairs.get(row)?.id === row.id);
    // Ids prove nothing where they repeat, or where they mostly stand beside other texts, as after renumbering.
    const areDistinct = new Set(withKnownId.map(({ id }) => id)).size === withKnownId.length;
    if (areDistinct && (isKnown || agreeing.length >= withKnownId.length * 0.75))
      this.#join(stored, ({ id }) => id || undefined);

    // The same text from another author or time is a new post, unless the file lacks no other stored row.
    const texts = new Set(this.#rows.flatMap((row) => (this.pairs.has(row) || row.id ? [] : row.text)));
    const left = stored.filter(({ key, text }) => texts.has(text) && !this.#keys.has(key));
    if (this.pairs.size + new Set(left.map(({ key }) => key)).size >= size)
      this.#join(left, ({ text, id }) => (id ? undefined : text));
  }

  #join(stored: readonly StoredRow[], ofStored: Signature<StoredRow>, ofFile?: Signature<FileRow>): void {
    const waiting = new Map<unknown, StoredRow[]>();
    for (const row of stored.toReversed()) {
      const signature = this.#keys.has(row.key) || this.#isTaken(row.key) ? undefined : ofStored(row);
      if (signature) waiting.get(signature)?.push(row) ?? waiting.set(signature, [row]);
    }
    if (waiting.size === 0) return;
    for (const row of this.#rows) {
      const queue = this.pairs.has(row)
        ? undefined
        : waiting.get((ofFile ?? (ofStored as Signature<Fingerprint>))(row));
      // A row that was loaded several times is there several times.
      while (queue?.length && this.#keys.has((queue.at(-1) as StoredRow).key)) queue.pop();
      const match = queue?.at(-1);
      // Two ids of a platform are two posts, whatever they say.
      if (!match || (match.key !== row.key && !isTableKey(match.key) && !isTableKey(row.key))) continue;
      this.pairs.set(row, match);
      this.#keys.add(match.key);
    }
  }
}

const distinctTexts = (rows: readonly FileRow[]): number => new Set(rows.map(({ text }) => text)).size;

/** Below this share of the smaller one's texts, two tables are never taken for one. */
export const LEAST_OVERLAP = 0.2;

/**
 * Two surveys share short answers by chance, and not long ones. So long texts decide quickly, and short ones only
 * when they make up nearly all of both tables. `isOwnScope` says that the file's own keys are known to be right.
 */
export function verdictOn(
  { pairs, unchanged }: RowMatch,
  rows: readonly FileRow[],
  table: StoredTable,
  { file, isOwnScope }: { file: string; isOwnScope: boolean },
): Verdict {
  const matched = [...pairs.keys()];
  const certain = matched.filter(
    (row) => pairs.get(row)?.key === row.key && (isOwnScope || !isTableKey(row.key) || contentOf(row.row).standsAlone),
  ).length;
  if (certain === matched.length) return certain > 0 ? "same" : "different";

  // An export comes from a collection, so rows that this one has too are no chance likeness.
  if (matched.length >= rows.length / 2 && matched.every(isOfExport)) return "same";

  const texts = distinctTexts(matched);
  const long = distinctTexts(matched.filter(({ row }) => (row.cell("text")?.length ?? 0) >= TELLING_TEXT));
  const fewestTexts = Math.min(distinctTexts(rows), table.distinctTexts);
  const share = Math.min(matched.length / Math.min(rows.length, table.size), texts / fewestTexts);
  if ((long >= 3 && share > 0.5) || (long >= 1 && share >= 0.8) || certain >= Math.max(3, matched.length / 2))
    return "same";

  const isAllAtStart = rows.slice(0, table.size + table.erased).filter((row) => pairs.has(row)).length >= table.size;
  if (isAllAtStart) return texts >= 3 || unchanged > 0 || file === table.file ? "same" : "unclear";

  const isVaried = texts >= 3 && texts >= matched.length / 2;
  const isMostOfBoth = matched.length + table.erased >= Math.max(rows.length, table.size) / 2;
  const isEditedFile = file === table.file && matched.length >= table.size && texts >= 2;
  if (share >= 0.8 && ((isVaried && isMostOfBoth) || (isEditedFile && texts >= matched.length / 2))) return "same";
  return (texts >= 2 && share > 0.5) || long >= Math.max(2, fewestTexts * LEAST_OVERLAP) ? "unclear" : "different";
}
