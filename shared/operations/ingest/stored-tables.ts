// The tables in the archive, for recognising one that is loaded again. The fingerprints of a raw blob's rows are worked
// out when they are first needed and kept beside it. That file is only a cache, and is made again if it is missing.
import { contentOf, isTableKey, scopeFrom } from "../../platforms/table/keys.ts";
import type { Ports } from "../../ports/index.ts";
import { keyHash, rowIndexName } from "../../storage/archive/key-index.ts";
import { MANIFESTS, type Manifest } from "../../storage/archive/manifests.ts";
import { blobIdOf, readRawBlob, textOf } from "../../storage/archive/raw.ts";
import { unlessThrown } from "../../util/errors.ts";
import { sum } from "../../util/numbers.ts";
import { cellsHashOf, type Fingerprint, fingerprintOf, keyedRowIn } from "./fingerprints.ts";

/** Rises whenever other columns are recognised, since fingerprints are made from them. */
const FORMAT = 2;

export type StoredRow = Fingerprint & { cells: number };

/** One raw blob's rows. */
interface RowIndex {
  format: typeof FORMAT;
  map?: Record<string, string>;
  columns: string[];
  rows: StoredRow[];
  /** How many rows had been erased from the blob. */
  erased: number;
  /** The scope that the blob's first row would give a table. */
  scope?: string;
}

/** What stays in memory of a blob: 16 bytes a row. */
interface Outline extends Omit<RowIndex, "rows"> {
  manifest: Manifest;
  texts: Float64Array;
  keys: Float64Array;
  distinctTexts: number;
  hasTableKeys: boolean;
}

/** Every load of one table. */
export interface StoredTable {
  scope?: string;
  file?: string;
  /** The number of rows in its largest load, and of different texts among them. Erased rows are counted apart. */
  size: number;
  distinctTexts: number;
  erased: number;
  blobs: Outline[];
}

function groupsOf<Value>(values: Iterable<Value>, nameOf: (value: Value) => unknown): Value[][] {
  const groups = new Map<unknown, Value[]>();
  for (const value of values) groups.get(nameOf(value))?.push(value) ?? groups.set(nameOf(value), [value]);
  return [...groups.values()];
}

function indexOf(lines: readonly Buffer[], map: RowIndex["map"]): RowIndex {
  const index: RowIndex = { format: FORMAT, map, columns: [], rows: [], erased: 0 };
  const columns = new Set<string>();
  for (const line of lines) {
    const keyed = keyedRowIn(textOf(line), map);
    if (!keyed) {
      if (line.includes('"erased":true')) index.erased++;
      continue;
    }
    if (index.rows.length + index.erased === 0) index.scope = scopeFrom(contentOf(keyed.row));
    for (const name of keyed.row.names) columns.add(name);
    index.rows.push({ ...fingerprintOf(keyed), cells: cellsHashOf(keyed.row) });
  }
  return { ...index, columns: [...columns] };
}

export class StoredTables {
  readonly #ports: Ports;
  readonly #outlines = new Map<string, Outline>();
  #unread: Promise<string>[] = [];
  /** Those of tables' blobs that have no outline yet. */
  #manifests: Map<string, Manifest> | undefined;

  constructor(ports: Ports) {
    this.#ports = ports;
  }

  /** Tells of a blob that this command is archiving, so that its later files are compared with it too. */
  expect(blob: Promise<string>): void {
    this.#unread.push(blob);
  }

  /**
   * With `hasTableKeys`, only tables with rows that no platform's id identifies, and with `isOfFormat1` only those that
   * format 1 loaded. The rest need not even be read then.
   */
  async list({ hasTableKeys = false, isOfFormat1 = false } = {}): Promise<StoredTable[]> {
    const { keyValues } = this.#ports;
    const names = await Promise.all(this.#unread.splice(0));
    if (this.#manifests) {
      for (const name of names) {
        const manifest = (await keyValues.get<Manifest>(MANIFESTS, blobIdOf(name)))?.value;
        if (manifest?.table) this.#manifests.set(name, manifest);
      }
    } else {
      this.#manifests = new Map();
      for await (const { value } of keyValues.list<Manifest>(MANIFESTS))
        if (value.table) this.#manifests.set(value.name, value);
    }
    for (const [name, manifest] of this.#manifests) {
      if ((hasTableKeys && manifest.hasPlatformKeysOnly) || (isOfFormat1 && manifest.scope !== undefined)) continue;
      await this.#add(manifest);
      this.#manifests.delete(name);
    }
    // Format 1 noted neither scope nor load, so each of its blobs stands as a table.
    const scopeOf = ({ manifest, scope }: Outline) => manifest.scope ?? scope;
    const newestFirst = [...this.#outlines.values()].sort((a, b) => (b.manifest.load ?? 0) - (a.manifest.load ?? 0));
    const tables = groupsOf(newestFirst, (blob) => scopeOf(blob) ?? blob);
    return tables
      .filter((blobs) => !isOfFormat1 || blobs.some(({ manifest }) => manifest.scope === undefined))
      .filter((blobs) => !hasTableKeys || blobs.some((blob) => blob.hasTableKeys))
      .map((blobs) => {
        const loads = groupsOf(blobs, (blob) => blob.manifest.load ?? blob);
        const most = (measure: (blob: Outline) => number) => Math.max(...loads.map((load) => sum(load.map(measure))));
        return {
          scope: scopeOf(blobs[0] as Outline),
          file: blobs[0]?.manifest.sources?.[0]?.file,
          size: most(({ texts }) => texts.length),
          distinctTexts: most(({ distinctTexts }) => distinctTexts),
          erased: most(({ erased }) => erased),
          blobs,
        };
      });
  }

  /** Those of a table's rows that `isWanted`, in groups with the same columns, the newest load first. */
  async rowsOf(
    { blobs }: StoredTable,
    isWanted: (row: StoredRow) => boolean,
  ): Promise<Pick<RowIndex, "columns" | "rows">[]> {
    const groups = [];
    for (const group of groupsOf(blobs, ({ columns, map }) => JSON.stringify([columns, map]))) {
      const rows = [];
      for (const { manifest } of group) rows.push((await this.#indexOf(manifest)).rows.filter(isWanted));
      groups.push({ columns: group[0]?.columns ?? [], rows: rows.flat() });
    }
    return groups;
  }

  async #add(manifest: Manifest): Promise<void> {
    const { rows, ...index } = await this.#indexOf(manifest);
    const texts = Float64Array.from(rows, ({ text }) => text);
    const keys = Float64Array.from(rows, ({ key }) => keyHash(key));
    // An erased row's key is not known.
    const hasTableKeys = index.erased > 0 || rows.some(({ key }) => isTableKey(key));
    const distinctTexts = new Set(texts).size;
    this.#outlines.set(manifest.name, { ...index, manifest, texts, keys, distinctTexts, hasTableKeys });
  }

  async #indexOf({ name, options: { map } }: Manifest): Promise<RowIndex> {
    const { blobs } = this.#ports;
    const bytes = await blobs.get(rowIndexName(name));
    const cached = bytes && unlessThrown<RowIndex>(() => JSON.parse(bytes.toString()));
    if (cached?.format === FORMAT && JSON.stringify(cached.map) === JSON.stringify(map)) return cached;
    // A damaged blob must not stop a load, which may be the one that mends it. `verify` names it.
    const lines = await readRawBlob(blobs, name);
    const index = indexOf(lines ?? [], map);
    if (lines) await blobs.put(rowIndexName(name), Buffer.from(JSON.stringify(index)));
    return index;
  }
}
