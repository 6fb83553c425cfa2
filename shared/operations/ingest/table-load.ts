// A file's reader keys each row by the file alone. Where the collection already holds the table, perhaps sorted, shorter
// or with other columns, the rows must have the keys that they were stored under. Those are put in before the rows are
// archived, so a replay never has to decide this again.
import { type Chunk, holdsTableKeys, linesOf } from "../../model/chunk.ts";
import { exportedKeyOf } from "../../platforms/table/export.ts";
import { contentOf, hashIn, isTableKey, scopeFrom, tableKey } from "../../platforms/table/keys.ts";
import type { PostStore } from "../../ports/post-store.ts";
import { keyHash } from "../../storage/archive/key-index.ts";
import { digest } from "../../util/digest.ts";
import { InputError } from "../../util/errors.ts";
import { fingerprintOf, type KeyedRow, keyedRowIn } from "./fingerprints.ts";
import { forgottenKeys, lostScope, storedAmong } from "./forgotten-rows.ts";
import { type FileRow, LEAST_OVERLAP, RowMatch, verdictOn } from "./match-rows.ts";
import type { StoredTable, StoredTables } from "./stored-tables.ts";

export interface TableChoices {
  map?: Record<string, string>;
  /** Settles whether a file is a stored table again, or a new one that has rows in common with it. */
  table?: "same" | "new";
}

/** An export says outright which post each row is. */
const isSettled = ({ key, row }: KeyedRow): boolean =>
  exportedKeyOf(row) !== undefined || row.cell("id") === key.replace("table:", "row-");

/** One file on its way into the collection. */
export class TableLoad {
  /** See `scopeFrom`. It is known once the first chunks have been keyed. */
  scope: string | undefined;
  readonly #file: string;
  readonly #choices: TableChoices;
  readonly #stored: StoredTables;
  readonly #posts: PostStore;
  #ownScope = "";
  #hasPlatformIds = false;
  #tables: StoredTable[] | undefined;
  readonly #recognised = new Set<StoredTable>();
  /** Hashes of the keys that rows of this file have been given. */
  readonly #taken = new Set<number>();
  /** For content that has come more than once, the next repeat to try. */
  readonly #repeats = new Map<string, number>();

  constructor(file: string, choices: TableChoices, stored: StoredTables, posts: PostStore) {
    this.#file = file;
    this.#choices = choices;
    this.#stored = stored;
    this.#posts = posts;
  }

  /** Gives the file's next chunks their final keys. The first call sees whether the table is known, so it needs many rows. */
  async keyed(chunks: readonly Chunk[], isLast: boolean): Promise<readonly Chunk[]> {
    const isFirst = this.#tables === undefined;
    this.#tables ??= await this.#open(chunks, isLast);
    if (this.#tables.length === 0) return chunks;

    const records = chunks.map((chunk) => linesOf(chunk).map((line) => ({ line, row: this.#rowIn(line) })));
    const rows = records.flat().flatMap(({ row }) => row ?? []);
    const keys = new Map<FileRow, string>();
    // Rows with an id and equal content are one post, so the first stands for all.
    const firsts = new Map(rows.toReversed().map((row) => [row.key, row]));
    const distinct = await this.#notStored(rows.filter((row) => firsts.get(row.key) === row));
    if (this.#choices.table !== "new") await this.#matchStored(distinct, keys, isFirst);
    const unmatched = () => distinct.filter((row) => !keys.has(row));
    for (const table of this.#recognised) table.scope ??= await lostScope(unmatched(), table, this.#posts);
    if (this.#hasPlatformIds && this.#recognised.size === 0) return chunks;
    if (isFirst || this.scope === undefined) this.scope = this.#chooseScope(distinct);
    if (this.#recognised.size === 0 && this.scope === this.#ownScope) return chunks;

    const scopes = [this.#ownScope, this.scope as string];
    const forgotten = await forgottenKeys(unmatched(), distinct, [...this.#recognised], scopes, this.#posts);
    for (const [key, candidates] of forgotten) {
      const row = candidates.find((each) => !keys.has(each));
      if (row && !this.#taken.has(keyHash(key))) this.#give(row, key, keys);
    }
    for (const row of unmatched()) if (isTableKey(row.key)) this.#give(row, this.#newKey(row), keys);

    const rekeyed = ({ line, row }: { line: string; row?: FileRow }): string => {
      const key = row && keys.get(firsts.get(row.key) as FileRow);
      return key ? line.replace(JSON.stringify(row.key), () => JSON.stringify(key)) : line;
    };
    return chunks.map((chunk, index) => ({
      ...chunk,
      bytes: Buffer.from(records[index]?.map(rekeyed).join("\n") ?? ""),
    }));
  }

  /** The stored tables that this file has to be compared with. */
  async #open(chunks: readonly Chunk[], isWholeFile: boolean): Promise<StoredTable[]> {
    let first: KeyedRow | undefined;
    for (const line of linesOf(chunks[0] as Chunk)) first ??= keyedRowIn(line, this.#choices.map);
    if (!first) return [];
    this.#ownScope = scopeFrom(contentOf(first.row));
    const rows = () => chunks.flatMap((chunk) => linesOf(chunk).flatMap((line) => this.#rowIn(line) ?? []));
    // A folder may hold thousands of tables, so only those that have something of this one are looked at.
    const isSmall = isWholeFile && chunks.length === 1 && this.#choices.table !== "new";
    const like = isSmall ? { scope: this.#ownScope, rows } : undefined;
    if (chunks.some(holdsTableKeys) || this.#choices.map?.id) {
      this.scope = this.#ownScope;
      return this.#stored.list({ like });
    }
    // Rows that a platform's ids identify may have been stored without them: rounded, or under a name not yet known.
    this.#hasPlatformIds = true;
    return this.#stored.list({ hasTableKeys: true, like });
  }

  /** A row whose platform's key is already in use is that post, whatever other rows it resembles. */
  async #notStored(rows: readonly FileRow[]): Promise<readonly FileRow[]> {
    if (!this.#hasPlatformIds || this.#candidates(rows).length === 0) return rows;
    const stored = await storedAmong(
      rows.map(({ key }) => key).filter((key) => !isTableKey(key)),
      this.#posts,
    );
    return rows.filter(({ key }) => !stored.has(key));
  }

  #rowIn(line: string): FileRow | undefined {
    const keyed = keyedRowIn(line, this.#choices.map);
    return keyed && !isSettled(keyed) ? { ...fingerprintOf(keyed), row: keyed.row } : undefined;
  }

  #give(row: FileRow, key: string, keys: Map<FileRow, string>): void {
    keys.set(row, key);
    this.#taken.add(keyHash(key));
  }

  /** The tables that share enough texts or keys with the rows to be worth a closer look, the likeliest first. */
  #candidates(rows: readonly FileRow[]): StoredTable[] {
    const texts = new Set(rows.map(({ text }) => text));
    const keys = new Set(rows.map(({ key }) => keyHash(key)));
    const scored = (this.#tables ?? []).map((table) => {
      const shared = new Set<number>();
      for (const blob of table.blobs) {
        blob.texts.forEach((text, index) => {
          if (texts.has(text) || keys.has(blob.keys[index] as number)) shared.add(text);
        });
      }
      const least = this.#choices.table === "same" ? 1 : LEAST_OVERLAP * Math.min(texts.size, table.distinctTexts);
      const isNamesake = table.file === this.#file;
      const likeness = shared.size / Math.max(texts.size, table.distinctTexts) + (isNamesake ? 0.01 : 0);
      return { table, likeness, isCandidate: this.#recognised.has(table) || shared.size >= Math.max(1, least) };
    });
    return scored
      .filter(({ isCandidate }) => isCandidate)
      .sort((a, b) => b.likeness - a.likeness)
      .map(({ table }) => table);
  }

  /** A file may join several stored tables, so each is offered the rows that are left. */
  async #matchStored(all: readonly FileRow[], keys: Map<FileRow, string>, mayStop: boolean): Promise<void> {
    let doubt: string | undefined;
    for (const table of this.#candidates(all)) {
      const rows = all.filter((row) => !keys.has(row));
      if (rows.length === 0) break;
      const wanted = new Set<unknown>(rows.flatMap(({ key, text, id }) => [key, text, id || key]));
      const groups = await this.#stored.rowsOf(table, ({ key, text, id }) =>
        [key, text, id].some((value) => wanted.has(value)),
      );
      const match = new RowMatch(rows, groups, (key) => this.#taken.has(keyHash(key)));
      const isOwnScope = [...this.#recognised].some(({ scope }) => scope === this.#ownScope);
      const verdict = verdictOn(match, rows, table, { file: this.#file, isOwnScope });
      const isSaidToBe = this.#choices.table === "same" && (verdict === "unclear" || this.#recognised.size === 0);
      if (verdict === "same" || isSaidToBe || this.#recognised.has(table)) {
        this.#recognised.add(table);
        match.addCorrected(table, isSaidToBe);
        for (const [row, { key }] of match.pairs) this.#give(row, key, keys);
      } else if (verdict === "unclear") {
        doubt ??= `${this.#file} has ${match.pairs.size} rows in common with ${table.file ?? "a table"}, which was loaded before`;
      }
    }
    if (doubt && mayStop && this.#recognised.size === 0) {
      throw new InputError(
        `${doubt}, and nothing tells whether they are the same posts. Add --table same if they are, or --table new if they are other posts with the same words.`,
      );
    }
  }

  #chooseScope(rows: readonly FileRow[]): string {
    const [recognised] = this.#recognised;
    if (recognised) return recognised.scope ?? this.#ownScope;
    const isInUse = this.#tables?.some(({ scope, size }) => scope === this.#ownScope && size > 0);
    const isNew = isInUse || this.#choices.table === "new";
    return isNew ? digest([this.#ownScope, this.#file, ...rows.map(({ text }) => text)].join()) : this.#ownScope;
  }

  #newKey(row: FileRow): string {
    const content = contentOf(row.row);
    if (this.scope === this.#ownScope && !this.#taken.has(keyHash(row.key))) return row.key;
    const hash = hashIn(this.scope as string, content);
    if (content.isOnePost) return tableKey(hash, 0);
    let repeat = this.#repeats.get(hash) ?? 0;
    while (this.#taken.has(keyHash(tableKey(hash, repeat)))) repeat++;
    if (repeat > 0) this.#repeats.set(hash, repeat + 1);
    return tableKey(hash, repeat);
  }
}
