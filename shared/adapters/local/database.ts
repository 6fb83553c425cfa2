import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import Sqlite from "better-sqlite3";
import { FORMAT, MIGRATIONS, refuseNewerFormat } from "../../operations/migrations.ts";
import { codeOf, InputError } from "../../util/errors.ts";
import { DATABASE_FILE } from "./folder.ts";
import { asOutage } from "./outages.ts";

/** `immutable` is for a file that nobody can be writing, in a folder where SQLite cannot keep its locks. */
export type Access = "write" | "read" | "immutable";

// Only a URI can ask for `immutable`, and SQLite reads this when the first database is opened.
process.env.SQLITE_USE_URI = "1";

export function connect(folder: string, access: Access): Sqlite.Database {
  const path = resolve(folder, DATABASE_FILE);
  const name = access === "immutable" ? `${pathToFileURL(path)}?immutable=1` : path;
  return new Sqlite(name, { timeout: 120_000, readonly: access !== "write" });
}

// Changes go in `MIGRATIONS`. A message's body has a table of its own, so that locking a message does not rewrite it.
const SCHEMA_OF_FORMAT_1 = `
  CREATE TABLE messages (
    id INTEGER PRIMARY KEY AUTOINCREMENT, queue TEXT NOT NULL, entity_key TEXT, dead INTEGER NOT NULL DEFAULT 0,
    deliveries INTEGER NOT NULL DEFAULT 0, holder INTEGER, locked_until INTEGER NOT NULL DEFAULT 0, kept_by TEXT, cause TEXT
  );
  CREATE INDEX messages_by_queue ON messages (dead, queue);
  CREATE TABLE bodies (id INTEGER PRIMARY KEY, body BLOB NOT NULL);
  CREATE TABLE entities (name TEXT PRIMARY KEY, revision INTEGER NOT NULL, state TEXT NOT NULL);
  CREATE TABLE posts (key TEXT PRIMARY KEY, etag INTEGER NOT NULL, account TEXT, document TEXT NOT NULL);
  CREATE INDEX posts_by_account ON posts (account) WHERE account IS NOT NULL;
  CREATE TABLE board (
    level TEXT NOT NULL, period TEXT NOT NULL, shard TEXT NOT NULL, version INTEGER NOT NULL, tally TEXT NOT NULL,
    PRIMARY KEY (level, period, shard)
  );
  CREATE TABLE rows (name TEXT NOT NULL, key TEXT NOT NULL, etag TEXT NOT NULL, value TEXT NOT NULL, PRIMARY KEY (name, key)) WITHOUT ROWID;
`;

const PAGE_ROWS = 500;
const PAGE_BYTES = 4e6;

/** The collection's SQLite file, which any number of threads and processes may have open. */
export class Database {
  readonly folder: string;
  readonly #sqlite: Sqlite.Database;
  readonly #statements = new Map<string, Sqlite.Statement>();
  readonly #transaction: Sqlite.Transaction<(work: () => unknown) => unknown>;

  constructor(folder: string, access: Access = "write") {
    this.folder = folder;
    this.#sqlite = this.#guarded(() => connect(folder, access));
    this.#transaction = this.#sqlite.transaction((work: () => unknown) => work());
    try {
      this.#guarded(() => this.#prepareFile());
    } catch (error) {
      this.#sqlite.close();
      throw error;
    }
  }

  #prepareFile(): void {
    const format = (): number => this.#sqlite.pragma("user_version", { simple: true }) as number;
    refuseNewerFormat(format(), this.folder);
    // A power cut can undo the last commits but never tears one, and the messages that caused them come back too.
    this.#sqlite.pragma("synchronous = NORMAL");
    this.#sqlite.pragma("wal_autocheckpoint = 4000");
    this.#sqlite.pragma("journal_size_limit = 268435456");
    if (format() === FORMAT) return;
    this.#sqlite.pragma("page_size = 8192");
    this.#sqlite.pragma("auto_vacuum = INCREMENTAL");
    this.#switchToWal();
    this.transaction(() => {
      // Another command may have migrated the file while this one waited for the lock.
      refuseNewerFormat(format(), this.folder);
      const steps = [SCHEMA_OF_FORMAT_1, ...MIGRATIONS.map(({ sql }) => sql ?? "")];
      for (const sql of steps.slice(format())) this.#sqlite.exec(sql);
      this.#sqlite.pragma(`user_version = ${FORMAT}`);
    });
  }

  /** Retries by hand: SQLite's busy timeout does not cover this pragma, and two commands may be creating the same collection. */
  #switchToWal(): void {
    for (let tries = 1; ; tries++) {
      try {
        this.#sqlite.pragma("journal_mode = WAL");
        return;
      } catch (error) {
        if (codeOf(error) !== "SQLITE_BUSY" || tries === 100) throw error;
        Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 20);
      }
    }
  }

  #guarded<Result>(work: () => Result): Result {
    try {
      return work();
    } catch (error) {
      throw asOutage(error, this.folder);
    }
  }

  #statement(sql: string): Sqlite.Statement {
    let statement = this.#statements.get(sql);
    if (!statement) {
      statement = this.#sqlite.prepare(sql);
      this.#statements.set(sql, statement);
    }
    return statement;
  }

  run(sql: string, ...values: unknown[]): Sqlite.RunResult {
    return this.#guarded(() => this.#statement(sql).run(...values));
  }

  get<Row>(sql: string, ...values: unknown[]): Row | undefined {
    return this.#guarded(() => this.#statement(sql).get(...values) as Row | undefined);
  }

  all<Row>(sql: string, ...values: unknown[]): Row[] {
    return this.#guarded(() => this.#statement(sql).all(...values) as Row[]);
  }

  /** Reads in pages, so that no read stays open while the caller writes. `valuesAfter` binds the page after a row. */
  *pages<Row>(
    sql: string,
    valuesAfter: (last: Row | undefined) => unknown[],
    size: number = PAGE_ROWS,
  ): Iterable<Row[]> {
    for (let last: Row | undefined; ; ) {
      const page: Row[] = [];
      let bytes = 0;
      this.#guarded(() => {
        for (const row of this.#statement(`${sql} LIMIT ${size}`).iterate(...valuesAfter(last))) {
          page.push(row as Row);
          for (const cell of Object.values(row as object)) bytes += cell?.length ?? 0;
          if (bytes >= PAGE_BYTES) break;
        }
      });
      if (page.length > 0) yield page;
      if (page.length < size && bytes < PAGE_BYTES) return;
      last = page.at(-1);
    }
  }

  /** Takes the write lock at once, so that a transaction never fails half-way for want of it. */
  transaction<Result>(work: () => Result): Result {
    return this.#sqlite.inTransaction ? work() : this.#guarded(() => this.#transaction.immediate(work) as Result);
  }

  /** Gives the pages that finished messages left empty back to the disk. */
  shrink(): void {
    this.#guarded(() => this.#sqlite.pragma("incremental_vacuum"));
  }

  /** Rewrites the file and empties its log, so that nothing deleted can be read from either. */
  scrub(): void {
    this.#guarded(() => {
      this.#sqlite.exec("VACUUM");
      const [{ busy }] = this.#sqlite.pragma("wal_checkpoint(TRUNCATE)") as [{ busy: number }];
      if (busy)
        throw new InputError(
          `Another program is reading ${this.folder}, so its log still holds deleted data. Close it, and run the command again.`,
        );
    });
  }

  close(): void {
    this.#sqlite.close();
  }
}
