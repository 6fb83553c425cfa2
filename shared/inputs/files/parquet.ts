import { stat } from "node:fs/promises";
import { resolve } from "node:path";
import { PassThrough } from "node:stream";
import { pipeline } from "node:stream/promises";
import { type Json, withParsed } from "../../platforms/json.ts";
import { columnsOf } from "../../platforms/table/columns.ts";
import { TableRow } from "../../platforms/table/row.ts";
import { type Connection, parquetFiles, withDuckDB } from "../../storage/lake/duckdb.ts";
import { identifier } from "../../storage/lake/sql.ts";
import { InputError, messageOf } from "../../util/errors.ts";
import { Chunker, MAX_RECORD_BYTES, type RecordSink, refusal, TOO_LARGE } from "./chunker.ts";
import { JsonRows } from "./json-rows.ts";
import type { FileOptions, Member, Piece } from "./member.ts";
import { onDisk } from "./on-disk.ts";
import { RowKeyer } from "./rows.ts";
import { checkMap, withoutText } from "./table-shape.ts";

interface Column {
  name: string;
  type: string;
}

/** SQL for a column as JSON should have it. A time with no zone stays without one, for `--tz` to place. */
function selected({ name, type }: Column): string {
  const column = identifier(name);
  let value = column;
  if (type === "TIMESTAMP WITH TIME ZONE") value = `strftime(${column}, '%Y-%m-%dT%H:%M:%S.%gZ')`;
  // Older writers do not mark their strings as text. Other bytes, such as a picture's, are left out.
  if (type === "BLOB") value = `try(decode(${column}))`;
  // pandas turns a column of ids with gaps into doubles. In this form they are known to be rounded.
  if (type === "DOUBLE")
    value = `CASE WHEN NOT isfinite(${column}) THEN NULL WHEN abs(${column}) > ${Number.MAX_SAFE_INTEGER}
      THEN to_json(printf('%.16e', ${column})) ELSE to_json(${column}) END`;
  if (/^DECIMAL\(\d+,0\)$/.test(type)) value = `${column}::HUGEINT`;
  return `${value} AS ${name === "tattletale" ? '"tattletale (column)"' : column}`;
}

/** Takes flat rows as a table's, so that columns which no platform knows are kept. */
function flatRows(sink: RecordSink, file: string, names: string[], options: FileOptions) {
  checkMap(file, names, options.map);
  if (columnsOf(names, options.map).at.text === undefined) {
    options.watcher?.onNoText(names);
    throw withoutText(file, names);
  }
  const rows = new RowKeyer(sink, file, options);
  return {
    add(record: Buffer, line: number): void {
      let row: TableRow | undefined;
      try {
        row = withParsed(record.toString(), (value) => TableRow.of(value as Json, options.map));
      } catch {
        // The pipeline rejects it, with its cause.
      }
      if (row?.hasText) rows.add(row, record, line);
      else rows.pass(record, line);
    },
    end: () => rows.end(),
  };
}

async function* piecesOf(connection: Connection, path: string, member: Member, options: FileOptions) {
  const file = parquetFiles([path]);
  const described = await connection.runAndReadAll(
    `SELECT column_name AS name, column_type AS type FROM (DESCRIBE FROM ${file})`,
  );
  const columns = described.getRowObjectsJson() as unknown as Column[];
  const chunker = new Chunker(member.name);
  // Nested rows may be a platform's own records.
  const rows = columns.some(({ type }) => /^(?:STRUCT|MAP)\(.*\)$/s.test(type))
    ? new JsonRows(chunker, member.name, options, () => ({ write() {}, end() {} }))
    : flatRows(
        chunker,
        member.name,
        columns.map(({ name }) => name),
        options,
      );

  const [[count = 0] = []] = (await connection.runAndReadAll(`SELECT count(*) FROM ${file}`)).getRows();
  const bytesPerRow = (await stat(path)).size / Number(count);
  const result = await connection.stream(`
    SELECT CASE WHEN strlen(json) <= ${MAX_RECORD_BYTES} THEN json END
    FROM (SELECT to_json("tattletale")::VARCHAR AS json FROM (SELECT ${columns.map(selected)} FROM ${file}) "tattletale")`);
  let line = 0;
  for await (const batch of result) {
    const records = batch.getColumnVector(0);
    for (let index = 0; index < batch.rowCount; index++) {
      const json = records.getItem(index) as string | null;
      // A column of JSON is passed through as it was written, which may be on several lines.
      rows.add(json === null ? refusal(TOO_LARGE) : Buffer.from(json.replaceAll("\n", " ")), ++line);
      yield* chunker.take();
    }
    member.disk?.onRead(batch.rowCount * bytesPerRow);
  }
  // DuckDB ends a stream that has failed as it does a whole one.
  const isWhole = line === Number(count);
  rows.end(!isWhole);
  chunker.close();
  yield* chunker.take();
  if (!isWhole) throw new Error(`only ${line} of its ${count} rows could be read`);
}

/** Streams a Parquet file's rows as JSON objects. Lists and structs stay nested, and 64-bit numbers keep their digits. */
export const readParquet = (member: Member, options: FileOptions): AsyncIterable<Piece> =>
  onDisk(member, async function* (path) {
    const pieces = new PassThrough({ objectMode: true, highWaterMark: 1 });
    let failure: unknown;
    const reading = withDuckDB({ lean: true }, (connection) =>
      pipeline(piecesOf(connection, resolve(path), member, options), pieces, { end: false }),
    )
      .catch((error) => {
        failure = error;
      })
      .finally(() => pieces.end());
    try {
      yield* pieces;
    } finally {
      await reading;
    }
    if (failure instanceof InputError) throw failure;
    if (!failure) return;
    const reason = messageOf(failure).split("\n")[0];
    throw new InputError(`${member.name} is a Parquet file that is damaged, encrypted or too wide to read: ${reason}`, {
      cause: failure,
    });
  });
