import { once as when } from "node:events";
import { createConnection } from "mysql2/promise";
import { columnsOf } from "../../platforms/table/columns.ts";
import { RowKeys } from "../../platforms/table/keys.ts";
import type { RowNote } from "../../platforms/table/read.ts";
import { TableRow } from "../../platforms/table/row.ts";
import { digest } from "../../util/digest.ts";
import { codeOf, InputError, messageOf, UsageError } from "../../util/errors.ts";
import { parseUrl } from "./http.ts";
import { type Cells, PAGE_ROWS, selectOn, Table } from "./mysql-table.ts";
import type { LiveSource, Session, SourceOptions } from "./source.ts";

const EXAMPLE = "mysql://reader@localhost/twittercapture";
const PASSWORD = "MYSQL_PASSWORD";
const POLL = 1000;
const REMEMBERED_ROWS = 5 * PAGE_ROWS;

/** A key, and how many rows up to it were read. */
interface Mark {
  key?: string;
  rows: number;
}

/**
 * Collectors insert a little out of order, and transactions commit out of order. So the rows above `settled`,
 * at least a page of them, are counted at every poll, and read again if there are more. `next` will replace it.
 */
interface Position {
  settled: Mark;
  next: Mark;
  top: Mark;
}

const at = (mark: Mark): Position => ({ settled: mark, next: mark, top: mark });
const START = at({ rows: 0 });

const advanced = ({ settled, next }: Position, top: Mark): Position =>
  top.rows - next.rows >= PAGE_ROWS ? { settled: next, next: top, top } : { settled, next, top };

/** Rows that came in far behind the cursor since the last run are found by one count of the table. */
async function resumed(table: Table, session: Session<Position>): Promise<Position> {
  const position = session.position ?? START;
  const { key, rows } = position.settled;
  if (key === undefined) return position;
  const found = await table.count(undefined, key);
  if (found < rows) return at({ key, rows: found });
  if (found === rows) return position;
  session.say(
    `rows were added behind the cursor (${found - rows}), so the table is read again. None will count twice.`,
  );
  return START;
}

async function rechecked(table: Table, position: Position): Promise<Position> {
  const { settled, top } = position;
  if (top.key === undefined) return position;
  return (await table.count(settled.key, top.key)) === top.rows - settled.rows ? position : at(settled);
}

function checkColumns(table: Table, name: string, map: SourceOptions["map"]): void {
  const { at, missing } = columnsOf(table.columns, map);
  const has = `(it has: ${table.columns.join(", ")})`;
  if (missing) throw new InputError(`${name} has no column ${missing} ${has}. Check --map.`);
  if (at.text === undefined)
    throw new InputError(`${name} has no column of post text ${has}. Name it with --map text=COLUMN.`);
}

function decoded(part: string): string {
  try {
    return decodeURIComponent(part);
  } catch {
    throw new UsageError(`--url has a stray %. A password is better given in ${PASSWORD}.`);
  }
}

export function mysql({ url: given, table: named, key, map, once, silence, env }: SourceOptions): LiveSource<Position> {
  const url = parseUrl(given ?? "", ["mysql", "mariadb"], EXAMPLE);
  const [database, inUrl] = url.pathname.slice(1).split("/").map(decoded);
  const tableName = named ?? inUrl;
  if (!database || !tableName)
    throw new UsageError(`Name the database and the table, as in --url ${EXAMPLE} --table harbour_tweets.`);
  const name = `${database}.${tableName}`;
  const password = decoded(url.password) || env[PASSWORD];
  const keys = new RowKeys();
  const recent = new Set<string>();

  function recordOf(table: Table, cells: Cells): string {
    const row = TableRow.of(cells, map);
    let key = keys.keyOf(row);
    // A file's rows are told apart by their order, which a resumed read does not know; a table's have their key.
    if (key.startsWith("table:"))
      key = `table:${digest([name, table.keyOf(cells), new RowKeys().keyOf(row)].join("\0"))}`;
    const note: RowNote = { version: 1, key };
    return JSON.stringify({ ...cells, tattletale: { row: note } });
  }

  /** Keeps what a recheck reads again out of the archive. */
  function isNew(record: string): boolean {
    const hash = digest(record);
    if (recent.has(hash)) return false;
    recent.add(hash);
    if (recent.size > REMEMBERED_ROWS) recent.delete(recent.values().next().value ?? "");
    return true;
  }

  async function poll(table: Table, session: Session<Position>, signal: AbortSignal): Promise<void> {
    checkColumns(table, name, map);
    session.connected(`reading in the order of ${table.key}`);
    session.heard();
    const keyless = await table.countKeyless();
    if (keyless > 0)
      session.say(`rows with no ${table.key} (${keyless}) cannot be read. Name another column with --key.`);
    let position = await resumed(table, session);
    while (!signal.aborted) {
      position = await rechecked(table, position);
      const rows = await table.page(position.top.key);
      if (signal.aborted) return;
      if (rows.length > 0) {
        position = advanced(position, { key: table.keyOf(rows.at(-1)), rows: position.top.rows + rows.length });
        await session.take(rows.map((cells) => recordOf(table, cells)).filter(isNew), position);
      }
      if (rows.length >= PAGE_ROWS) continue;
      if (once) return;
      await session.clock.sleep(POLL, signal);
    }
  }

  async function connect(session: Session<Position>, signal: AbortSignal): Promise<void> {
    const connection = await createConnection({
      host: url.hostname.replace(/^\[|\]$/g, ""),
      port: Number(url.port || 3306),
      user: decoded(url.username),
      password,
      database,
      charset: "utf8mb4",
      ssl: url.searchParams.get("ssl") === "true" ? { verifyIdentity: true } : undefined,
      connectTimeout: silence,
      keepAliveInitialDelay: silence,
    });
    // The next query fails too, and that is where it is handled.
    connection.on("error", () => undefined);
    const done = new AbortController();
    try {
      const reading = Table.open(selectOn(connection, silence), tableName as string, key).then((table) =>
        poll(table, session, signal),
      );
      // A query in flight never settles once its connection is destroyed.
      await Promise.race([reading, when(signal, "abort", done)]);
    } finally {
      done.abort();
      connection.destroy();
    }
  }

  return {
    name: `mysql ${name}`,
    identity: JSON.stringify(["mysql", url.host, name, key]),
    secret: password,
    read: (session, signal) =>
      connect(session, signal).catch((error: unknown) => {
        if (!/DENIED|BAD_DB|NO_SUCH_TABLE|WRONG_TABLE|NOT_PRIVILEGED|SSL/.test(codeOf(error) ?? "")) throw error;
        const hint = codeOf(error) === "ER_ACCESS_DENIED_ERROR" ? ` The password comes from ${PASSWORD}.` : "";
        throw new InputError(`MySQL refused: ${messageOf(error)}.${hint}`, { cause: error });
      }),
  };
}
