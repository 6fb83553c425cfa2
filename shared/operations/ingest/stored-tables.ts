// The tables in the archive, for recognising one that is loaded again.
import { bufferOf, holdsTableKeys } from "../../model/chunk.ts";
import type { PackedFile } from "../../pipeline/archive-pack.ts";
import { isTableKey } from "../../platforms/table/keys.ts";
import type { Ports } from "../../ports/index.ts";
import { keyHash } from "../../storage/archive/key-index.ts";
import { loadNumbers } from "../../storage/archive/load-order.ts";
import { MANIFESTS, type Manifest } from "../../storage/archive/manifests.ts";
import { blobIdOf, splitLines } from "../../storage/archive/raw.ts";
import { sum } from "../../util/numbers.ts";
import type { Fingerprint } from "./fingerprints.ts";
import { HashFilter } from "./hash-filter.ts";
import { indexesOf, indexOf, isSameMap, type RowIndex, type StoredRow } from "./row-index.ts";

/** Rows of one load of a table: a blob, a file in a pack, or a small file that is yet to be archived. */
interface Piece extends Pick<Manifest, "load" | "scope" | "hasPlatformKeysOnly"> {
  /** The digest of the rows, wherever they are. */
  id: string;
  file?: string;
  map: RowIndex["map"];
  index(): Promise<RowIndex>;
}

/** What stays in memory of a piece: 16 bytes a row. */
interface Outline extends Omit<RowIndex, "rows"> {
  piece: Piece;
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

const scopeOf = ({ piece, scope }: Outline): string | undefined => piece.scope ?? scope;
/** Format 1 noted neither scope nor load, so each of its blobs stands as a table. */
const tableOf = (outline: Outline): string | Outline => scopeOf(outline) ?? outline;

/** A small table, for finding the stored ones that have its scope, or any of its texts or keys. */
interface Likeness {
  scope: string;
  rows(): readonly Fingerprint[];
}

export class StoredTables {
  /** The number for the next table that this command loads. */
  readonly nextLoad: () => Promise<number>;
  readonly #ports: Ports;
  readonly #outlines = new Map<string, Outline>();
  /** Every outline's scope, texts and keys. */
  readonly #hashes = new HashFilter();
  /** What this command has brought since the last listing, in order: blobs' names, and small files. */
  #unread: (Promise<string> | Piece)[] = [];
  #hasListedManifests = false;
  /** The pieces that have no outline yet, apart from each other: those with platforms' keys only, and the rest. */
  readonly #pending = { ofPlatforms: new Map<string, Piece>(), others: new Map<string, Piece>() };
  #lastPack: { name: string; indexes: Promise<RowIndex[]> } | undefined;
  #mayHaveFormat1 = true;

  constructor(ports: Ports) {
    this.#ports = ports;
    this.nextLoad = loadNumbers(ports);
  }

  /** Tells of a blob that this command is archiving, so that its later files are compared with it too. */
  expect(blob: Promise<string>): void {
    this.#unread.push(blob);
  }

  /** The same for a small file, which may wait for others before it is archived. */
  hold({ chunk, id, table }: PackedFile, map: RowIndex["map"]): void {
    if (!table) return;
    const index = async (): Promise<RowIndex> => indexOf(splitLines(bufferOf(chunk)), map);
    const hasPlatformKeysOnly = !holdsTableKeys(chunk) || undefined;
    this.#unread.push({ ...table, id, file: chunk.origin.file, map, hasPlatformKeysOnly, index });
  }

  /** Those that format 1 loaded, and that have rows which no platform's id identifies. */
  async listOfFormat1(): Promise<StoredTable[]> {
    const tables = this.#mayHaveFormat1 ? await this.list({ hasTableKeys: true, isOfFormat1: true }) : [];
    this.#mayHaveFormat1 = tables.length > 0;
    return tables;
  }

  /**
   * With `hasTableKeys`, only tables with rows that no platform's id identifies, and with `isOfFormat1` only those that
   * format 1 loaded. The rest need not even be read then.
   */
  async list({
    hasTableKeys = false,
    isOfFormat1 = false,
    like,
  }: {
    hasTableKeys?: boolean;
    isOfFormat1?: boolean;
    like?: Likeness;
  } = {}): Promise<StoredTable[]> {
    await this.#catchUp();
    const { ofPlatforms, others } = this.#pending;
    for (const pending of hasTableKeys ? [others] : [others, ofPlatforms]) {
      for (const piece of pending.values()) {
        if (isOfFormat1 && piece.scope !== undefined) continue;
        await this.#outline(piece);
        pending.delete(piece.id);
      }
    }
    const outlines = like ? this.#outlinesLike(like) : [...this.#outlines.values()];
    const newestFirst = outlines.sort((a, b) => (b.piece.load ?? 0) - (a.piece.load ?? 0));
    return groupsOf(newestFirst, tableOf)
      .filter((blobs) => !isOfFormat1 || blobs.some(({ piece }) => piece.scope === undefined))
      .filter((blobs) => !hasTableKeys || blobs.some((blob) => blob.hasTableKeys))
      .map((blobs) => {
        const loads = groupsOf(blobs, (blob) => blob.piece.load ?? blob);
        const most = (measure: (blob: Outline) => number) => Math.max(...loads.map((load) => sum(load.map(measure))));
        return {
          scope: scopeOf(blobs[0] as Outline),
          file: blobs[0]?.piece.file,
          size: most(({ texts }) => texts.length),
          distinctTexts: most(({ distinctTexts }) => distinctTexts),
          erased: most(({ erased }) => erased),
          blobs,
        };
      });
  }

  #outlinesLike({ scope, rows }: Likeness): Outline[] {
    if (this.#outlines.size === 0) return [];
    const hashes = rows().flatMap(({ text, key }) => [text, keyHash(key)]);
    const wanted = new Set(hashes.filter((hash) => this.#hashes.mayHave(hash)));
    if (wanted.size === 0 && !this.#hashes.mayHave(keyHash(scope))) return [];
    const all = [...this.#outlines.values()];
    const isWanted = (hash: number): boolean => wanted.has(hash);
    const sharing = all.filter(({ texts, keys }) => texts.some(isWanted) || keys.some(isWanted));
    const tables = new Set([scope, ...sharing.map(tableOf)]);
    return all.filter((outline) => tables.has(tableOf(outline)));
  }

  /** Those of a table's rows that `isWanted`, in groups with the same columns, the newest load first. */
  async rowsOf(
    { blobs }: StoredTable,
    isWanted: (row: StoredRow) => boolean,
  ): Promise<Pick<RowIndex, "columns" | "rows">[]> {
    const groups = [];
    for (const group of groupsOf(blobs, ({ columns, map }) => JSON.stringify([columns, map]))) {
      const rows = [];
      for (const { piece } of group) rows.push((await piece.index()).rows.filter(isWanted));
      groups.push({ columns: group[0]?.columns ?? [], rows: rows.flat() });
    }
    return groups;
  }

  async #catchUp(): Promise<void> {
    const { keyValues } = this.#ports;
    const unread = await Promise.all(this.#unread.splice(0));
    if (!this.#hasListedManifests)
      for await (const { value } of keyValues.list<Manifest>(MANIFESTS)) this.#takeBlob(value);
    this.#hasListedManifests = true;
    for (const each of unread) {
      if (typeof each === "string") this.#takeBlob((await keyValues.get<Manifest>(MANIFESTS, blobIdOf(each)))?.value);
      else {
        // The archive's copy of the same rows knows which have been erased.
        const known = this.#outlines.get(each.id)?.piece ?? this.#pending.others.get(each.id);
        this.#take(known ? { ...known, load: each.load, file: each.file, scope: each.scope ?? known.scope } : each);
      }
    }
  }

  #takeBlob(manifest: Manifest | undefined): void {
    if (!manifest?.table) return;
    const { name, options, isPack, sources = [] } = manifest;
    const { map } = options;
    if (!isPack) {
      const { load, scope, hasPlatformKeysOnly } = manifest;
      const index = async (): Promise<RowIndex> => (await indexesOf(this.#ports.blobs, manifest))[0] as RowIndex;
      this.#take({ id: blobIdOf(name), file: sources[0]?.file, map, load, scope, hasPlatformKeysOnly, index });
      return;
    }
    this.#lastPack = undefined;
    for (const [at, source] of sources.entries()) {
      const index = async (): Promise<RowIndex> => {
        if (this.#lastPack?.name !== name) this.#lastPack = { name, indexes: indexesOf(this.#ports.blobs, manifest) };
        return (await this.#lastPack.indexes)[at] as RowIndex;
      };
      if (!source.moved) this.#take({ ...source, id: source.id ?? `${name} ${at}`, map, index });
    }
  }

  #take(piece: Piece): void {
    const outline = this.#outlines.get(piece.id);
    if (!outline || !isSameMap(outline.map, piece.map))
      this.#pending[piece.hasPlatformKeysOnly ? "ofPlatforms" : "others"].set(piece.id, piece);
    else if ((piece.load ?? 0) >= (outline.piece.load ?? 0)) this.#keep({ ...outline, piece });
  }

  #keep(outline: Outline): void {
    this.#outlines.set(outline.piece.id, outline);
    this.#hashes.add(keyHash(scopeOf(outline) ?? ""));
  }

  async #outline(piece: Piece): Promise<void> {
    const { rows, ...index } = await piece.index();
    const texts = Float64Array.from(rows, ({ text }) => text);
    const keys = Float64Array.from(rows, ({ key }) => keyHash(key));
    // An erased row's key is not known.
    const hasTableKeys = index.erased > 0 || rows.some(({ key }) => isTableKey(key));
    this.#keep({ ...index, piece, texts, keys, distinctTexts: new Set(texts).size, hasTableKeys });
    for (const hashes of [texts, keys]) for (const hash of hashes) this.#hashes.add(hash);
  }
}
