// `post_keys` gives each document's block and line. A block never changes and its id is never used again, so that id
// is the ETag. A document that is replaced or removed leaves a dead line, until its block has no others or is repacked.
import { setImmediate } from "node:timers/promises";
import type { PostStore, Tagged } from "../../ports/post-store.ts";
import { slices } from "../../util/iterables.ts";
import type { Database } from "./database.ts";
import { decodeDocument, encodeDocument } from "./documents.ts";
import { damagedDatabase } from "./outages.ts";
import { linesOf, type Packed, packBlocks } from "./post-blocks.ts";

interface StoredBlock {
  id: number;
  live: number;
  documents: Packed;
}

const PAGE = { documents: 500, bytes: 4e6 };
const BLOCKS_AT_ONCE = 50;
const KEYS_AT_ONCE = 2000;

/** One statement, so that no block can go between finding it and reading it. */
const READ = `
  SELECT id, documents, lines FROM (
    SELECT block, json_group_array(line) AS lines
    FROM json_each(?) AS wanted CROSS JOIN post_keys ON post_keys.key = wanted.value GROUP BY block
  ) CROSS JOIN post_blocks ON id = block`;

export function localPostStore(database: Database): PostStore {
  function unpack(documents: Packed): Buffer[] {
    try {
      return linesOf(documents);
    } catch (error) {
      throw damagedDatabase(database.folder, error);
    }
  }

  /** The live documents of the blocks that meet an SQL `condition`, in pages of a bounded size once unpacked. */
  function* documentsWhere(condition: string, ...values: unknown[]): Iterable<Tagged[]> {
    const sql = `SELECT id, live, documents FROM post_blocks WHERE id > ? AND ${condition} ORDER BY id`;
    const lookUp = "SELECT 1 FROM post_keys WHERE key = ? AND block = ? AND line = ?";
    let page: Tagged[] = [];
    let bytes = 0;
    for (const blocks of database.pages<StoredBlock>(sql, (last) => [last?.id ?? 0, ...values], BLOCKS_AT_ONCE)) {
      for (const { id, live, documents } of blocks) {
        const lines = unpack(documents);
        for (const [line, text] of lines.entries()) {
          const document = decodeDocument(text.toString());
          if (live < lines.length && !database.get(lookUp, document.key, id, line)) continue;
          page.push({ document, etag: String(id) });
          bytes += text.length;
          if (page.length < PAGE.documents && bytes < PAGE.bytes) continue;
          yield page;
          [page, bytes] = [[], 0];
        }
      }
    }
    if (page.length > 0) yield page;
  }

  /** Takes the id of a block for each of its lines that has died. */
  function noteDeadLines(blocks: readonly number[]): void {
    for (const id of blocks) database.run("UPDATE post_blocks SET live = live - 1, is_loose = 1 WHERE id = ?", id);
    for (const id of new Set(blocks)) database.run("DELETE FROM post_blocks WHERE id = ? AND live = 0", id);
  }

  function pointKeyAt({ document: { key, account }, etag }: Tagged, block: number, line: number): boolean {
    const replace = "UPDATE post_keys SET block = ?, line = ?, account = ? WHERE key = ? AND block = ?";
    const { changes } =
      etag === undefined
        ? database.run("INSERT OR IGNORE INTO post_keys VALUES (?, ?, ?, ?)", key, block, line, account ?? null)
        : database.run(replace, block, line, account ?? null, key, Number(etag));
    return changes === 1;
  }

  function write(documents: readonly Tagged[]): string[] {
    // Packed before the write lock is taken, since other workers wait for that lock.
    const blocks = packBlocks(documents.map((tagged) => ({ tagged, line: encodeDocument(tagged.document) })));
    return database.transaction(() => {
      const conflicts: string[] = [];
      const dead: number[] = [];
      for (const { entries, packed, isSmall } of blocks) {
        const insert = "INSERT INTO post_blocks (live, is_loose, documents) VALUES (?, ?, ?)";
        const id = Number(database.run(insert, entries.length, Number(isSmall), packed).lastInsertRowid);
        entries.forEach(({ tagged }, line) => {
          if (!pointKeyAt(tagged, id, line)) {
            conflicts.push(tagged.document.key);
            dead.push(id);
          } else if (tagged.etag !== undefined) dead.push(Number(tagged.etag));
        });
      }
      noteDeadLines(dead);
      return conflicts;
    });
  }

  /** Writes the documents of small blocks, and of those with dead lines, again. One that has changed meanwhile has moved already. */
  async function repack(): Promise<void> {
    const newest = database.get<{ id: number }>("SELECT max(id) AS id FROM post_blocks")?.id ?? 0;
    for (const page of documentsWhere("is_loose AND id <= ?", newest)) {
      write(page);
      await setImmediate();
    }
  }

  return {
    async read(keys) {
      const found = new Map<string, Tagged>();
      for (const slice of slices(keys, KEYS_AT_ONCE)) {
        for (const { id, documents, lines } of database.all<StoredBlock & { lines: string }>(
          READ,
          JSON.stringify(slice),
        )) {
          const unpacked = unpack(documents);
          for (const line of JSON.parse(lines) as number[]) {
            const document = decodeDocument(String(unpacked[line]));
            found.set(document.key, { document, etag: String(id) });
          }
        }
      }
      return found;
    },

    write: async (documents) => write(documents),

    remove: async (documents) =>
      database.transaction(() => {
        const conflicts: string[] = [];
        const dead: number[] = [];
        for (const { key, etag } of documents) {
          const { changes } = database.run("DELETE FROM post_keys WHERE key = ? AND block = ?", key, Number(etag));
          if (changes === 1) dead.push(Number(etag));
          else conflicts.push(key);
        }
        noteDeadLines(dead);
        return conflicts;
      }),

    async keysOfAccounts(accounts) {
      return accounts.flatMap((account) =>
        database.all<{ key: string }>("SELECT key FROM post_keys WHERE account = ?", account).map(({ key }) => key),
      );
    },

    async scrub() {
      await repack();
      database.scrub();
    },

    async *scan() {
      for (const page of documentsWhere("true")) yield page.map(({ document }) => document);
    },
  };
}
