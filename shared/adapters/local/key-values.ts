import { randomUUID } from "node:crypto";
import type { KeyRange, KeyValue, KeyValueStore } from "../../ports/key-values.ts";
import type { Database } from "./database.ts";

interface Stored {
  key: string;
  etag: string;
  value: string;
}

const parsed = <Value>({ key, etag, value }: Stored): KeyValue<Value> => ({ key, etag, value: JSON.parse(value) });
const newEtag = (): string => randomUUID().slice(-12);
const LAST_KEY = "\u{10ffff}";

export function localKeyValues(database: Pick<Database, "run" | "get" | "pages">): KeyValueStore {
  return {
    async get<Value>(table: string, key: string) {
      const row = database.get<Stored>("SELECT key, etag, value FROM rows WHERE name = ? AND key = ?", table, key);
      return row && parsed<Value>(row);
    },

    async *list<Value>(table: string, { from = "", to = LAST_KEY }: KeyRange = {}) {
      const sql = "SELECT key, etag, value FROM rows WHERE name = ? AND key >= ? AND key < ? ORDER BY key";
      for (const page of database.pages<Stored>(sql, (last) => [table, last ? `${last.key}\0` : from, to])) {
        yield* page.map(parsed<Value>);
      }
    },

    async put(table, key, value) {
      database.run("INSERT OR REPLACE INTO rows VALUES (?, ?, ?, ?)", table, key, newEtag(), JSON.stringify(value));
    },

    async swap(table, key, value, etag) {
      const json = JSON.stringify(value);
      const { changes } =
        etag === undefined
          ? database.run("INSERT OR IGNORE INTO rows VALUES (?, ?, ?, ?)", table, key, newEtag(), json)
          : database.run(
              "UPDATE rows SET etag = ?, value = ? WHERE name = ? AND key = ? AND etag = ?",
              newEtag(),
              json,
              table,
              key,
              etag,
            );
      return changes === 1;
    },

    async delete(table, key, etag) {
      database.run(
        "DELETE FROM rows WHERE name = ? AND key = ? AND etag = coalesce(?, etag)",
        table,
        key,
        etag ?? null,
      );
    },
  };
}
