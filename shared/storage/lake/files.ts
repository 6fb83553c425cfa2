import type { BlobEntry, Blobs } from "../../ports/blobs.ts";
import { digest } from "../../util/digest.ts";
import { InputError } from "../../util/errors.ts";
import { POST_FIELDS, STORED, STORED_COLUMNS, storedColumnsFrom } from "./columns.ts";
import { refuseDamagedFiles } from "./damage.ts";
import { type Connection, fileList, parquetFiles } from "./duckdb.ts";
import { isInDateFolder, listFolder } from "./layout.ts";
import { ROW_GROUPS } from "./long-rows.ts";
import { UNDATED } from "./segments.ts";
import { HASH_PROBE, SHORTCUTS, UNUSED_SHORTCUTS } from "./shortcuts.ts";
import { literal } from "./sql.ts";

const FORMAT_KEY = "tattletale_lake_format";
/** Raise it when the meaning of what is stored changes. A new column does not need that. */
const FORMAT = 3;
/** Files with the same digest here have the same columns, so that only one of them need be asked which. */
const COLUMNS_KEY = "tattletale_lake_columns";
/** A file whose value here is not today's was hashed by another DuckDB, and is taken to lack its hashed columns. */
const HASH_KEY = "tattletale_lake_hash";
const HASHED: readonly string[] = SHORTCUTS.flatMap(({ name, isHashed }) => (isHashed ? name : []));

export const PARQUET_OPTIONS = `FORMAT parquet, COMPRESSION zstd, COMPRESSION_LEVEL 3, ${ROW_GROUPS},
  KV_METADATA {${FORMAT_KEY}: '${FORMAT}', ${COLUMNS_KEY}: '${digest(STORED_COLUMNS).slice(0, 16)}',
    ${HASH_KEY}: ${HASH_PROBE}}`;

/** SQL for the UTC date of a stored row. Files have it as the column `date`, for other programs. */
export const DATE = "make_timestamp(epoch_us(created_at))::DATE";

/** SQL for the partition of a stored row. */
export const PARTITION = `coalesce(strftime(${DATE}, '%Y-%m-%d'), ${literal(UNDATED)})`;

export interface LakeFile extends BlobEntry {
  path: string;
  /** If the copy holds only some rows: from the first of them, up to the first that it lacks. */
  rows?: { from: number; to: number };
}

/** These files out of the `listing` of one of the lake's folders, on this machine; undefined if one has gone. */
export async function fetchFiles(
  blobs: Blobs,
  folder: string,
  listing: readonly BlobEntry[],
  entries: readonly BlobEntry[] = listing,
): Promise<LakeFile[] | undefined> {
  const paths = await blobs.localPaths(folder, entries, listing);
  const files = paths && entries.map((entry, index) => ({ ...entry, path: paths[index] as string }));
  if (files) refuseDamagedFiles(folder, files);
  return files;
}

export const fetchFolder = async (blobs: Blobs, folder: string): Promise<LakeFile[] | undefined> =>
  fetchFiles(blobs, folder, await listFolder(blobs, folder));

const pathsOf = (files: readonly LakeFile[]): string => fileList(files.map(({ path }) => path));

/** SQL for the rows of these files (at least one), and their `filename`. A copy of only some rows always comes alone. */
export function parquetOf(files: readonly LakeFile[]): string {
  const all = parquetFiles(files.map(({ path }) => path));
  const rows = files[0]?.rows;
  if (!rows) return all;
  return `(SELECT *, filename FROM ${all} WHERE file_row_number >= ${rows.from} AND file_row_number < ${rows.to})`;
}

/** A Parquet file of posts. */
export interface PostsFile extends LakeFile {
  /** Those that it was written with. Files that were written alike share one list. */
  columns: readonly string[];
}

export const lacksColumns = ({ columns }: Pick<PostsFile, "columns">): boolean =>
  STORED.some(({ name }) => !columns.includes(name));

/** `more` gives SQL for further columns, each after a comma, for some of the files that are read together. */
export function withEveryColumn(
  files: readonly PostsFile[],
  more: (files: readonly PostsFile[]) => string = () => "",
): string {
  const selects = [...new Set(files.map(({ columns }) => columns))].map((columns) => {
    const alike = files.filter((file) => file.columns === columns);
    return `SELECT ${storedColumnsFrom(columns)}${more(alike)} FROM ${parquetOf(alike)}`;
  });
  return `(${selects.join(" UNION ALL ") || `SELECT ${storedColumnsFrom([])} LIMIT 0`})`;
}

/** SQL for the rows of these files, with all the stored columns, whichever each was written with. */
export function postsIn(files: readonly PostsFile[]): string {
  const [old, parts] = [files.filter(isInDateFolder), files.filter((file) => !isInDateFolder(file))];
  if (old.length === 0 || parts.length === 0) return withEveryColumn(files);
  // A date folder's file is deleted only after its rows are in the parts, so for a while they are in both.
  const moved = withEveryColumn(parts);
  return `(FROM ${moved} UNION ALL FROM ${withEveryColumn(old)} ANTI JOIN ${moved} USING (key, revision))`;
}

export const tombstonesIn = (files: readonly LakeFile[]): string =>
  files.length > 0 ? parquetOf(files) : "(SELECT '' AS key, 0 AS revision, '' AS partition LIMIT 0)";

/** SQL for the rows of these segments (at least one): the stored columns, `partition`, `hidden` and `segment`. */
export function segmentsIn(files: readonly LakeFile[]): string {
  // Times are parsed without the slow time zone library, and an absurd count must not make the lake unreadable.
  const readAs = (type: string): string => (type === "TIMESTAMPTZ" ? "TIMESTAMP" : type === "BIGINT" ? "DOUBLE" : type);
  const fields = POST_FIELDS.map(({ name, type }) => `${name} ${readAs(type)}`);
  const columns = POST_FIELDS.map(({ name, type }) => {
    if (type === "TIMESTAMPTZ") return `make_timestamptz(epoch_us(post.${name})) AS ${name}`;
    return `${type === "BIGINT" ? `TRY_CAST(post.${name} AS BIGINT)` : `post.${name}`} AS ${name}`;
  });
  const derived = STORED.flatMap(({ name, derived }) => (derived ? `${derived} AS ${name}` : []));
  // A field that a segment lacks reads as NULL.
  return `(
    SELECT ${[...columns, ...derived].join(", ")},
      key, revision, shard, partition, shard IS NULL AS hidden, filename AS segment
    FROM read_json(${pathsOf(files)}, format = 'newline_delimited', compression = 'gzip',
      hive_partitioning = false, filename = true,
      columns = {key: 'VARCHAR', revision: 'INTEGER', partition: 'VARCHAR', shard: 'VARCHAR',
        post: 'STRUCT(${fields.join(", ")})'}))`;
}

/** Finds which columns each file of posts has. It refuses a lake that a newer version wrote, which a fold would strip. */
export async function describeFiles(
  connection: Connection,
  posts: readonly LakeFile[],
  tombstones: readonly LakeFile[],
): Promise<PostsFile[]> {
  const files = [...posts, ...tombstones];
  if (files.length === 0) return [];
  const found = await connection.runAndReadAll(`
    SELECT file_name, max(decode(value)) FILTER (key = ${literal(FORMAT_KEY)}::BLOB)::INTEGER,
      max(decode(value)) FILTER (key = ${literal(COLUMNS_KEY)}::BLOB),
      coalesce(bool_or(key = ${literal(HASH_KEY)}::BLOB AND value = encode(${HASH_PROBE})), false)
    FROM parquet_kv_metadata(${pathsOf(files)}) GROUP BY ALL`);
  const stamps = new Map<unknown, string>();
  const hashedAlike = new Set<unknown>();
  for (const [path, format, columns, isHashedAlike] of found.getRows()) {
    if (Number(format) > FORMAT) {
      throw new InputError(`The lake is in format ${format}, and this Tattletale reads format ${FORMAT}. Upgrade it.`);
    }
    stamps.set(path, `${format} ${columns} ${isHashedAlike}`);
    if (isHashedAlike) hashedAlike.add(path);
  }
  const columnsByStamp = new Map<string, string[]>();
  const described: PostsFile[] = [];
  for (const file of posts) {
    const stamp = stamps.get(file.path) ?? file.path;
    const holds = (name: string): boolean => hashedAlike.has(file.path) || !HASHED.includes(name);
    const columns = columnsByStamp.get(stamp) ?? (await columnsOf(connection, file)).filter(holds);
    columnsByStamp.set(stamp, columns);
    described.push({ ...file, columns });
  }
  return described;
}

async function columnsOf(connection: Connection, file: LakeFile): Promise<string[]> {
  const columns = (await connection.run(`FROM ${parquetOf([file])} LIMIT 0`)).columnNames();
  const known = ["date", ...STORED.map(({ name }) => name), ...UNUSED_SHORTCUTS];
  const unknown = columns.find((column) => !known.includes(column));
  if (unknown) {
    throw new InputError(`${file.name} has a column, ${unknown}, that this Tattletale does not know. Upgrade it.`);
  }
  return columns;
}
