// Gives each period its share of a fold's new rows, without reading all of them once for each period.
import { STORED_COLUMNS } from "./columns.ts";
import { duckdb, parquetFiles } from "./duckdb.ts";
import { copyToSlices, withinMemory } from "./long-rows.ts";
import { standingAmong } from "./newest.ts";
import type { Workspace } from "./pieces.ts";
import { literal } from "./sql.ts";

/** Rows to fold in: those of some segments, or of some files in date folders. */
export interface FreshRows {
  /** About what they take as Parquet, at most. */
  bytes: number;
  /** SQL for them, with the columns of `segmentsIn`. Given values of `segment`, it may leave out the other rows. */
  rowsOf(segments?: ReadonlySet<string>): string;
}

export interface Share {
  period: string;
  /** SQL for its rows that stand. */
  rows: string;
  bytes: number;
}

/** A period is read straight from its segments if it has at least this much of their rows. */
const MOST_OF_ITS_SEGMENTS = 1 / 3;

interface Sources {
  period: string;
  segments: string[];
  /** Its own rows, and all the rows of its segments. */
  own: number;
  read: number;
}

async function sourcesOf({ connection }: Workspace, placed: ReadonlyMap<string, string[]>): Promise<Sources[]> {
  const found = await connection.runAndReadAll(
    `SELECT period, list(segment) AS segments, sum(own)::DOUBLE AS own, sum(rows)::DOUBLE AS "read"
    FROM (
      SELECT period, segment, count(*) AS own FROM (${standingAmong("lake.keys", "partition, segment")})
      JOIN (SELECT unnest($partitions) AS partition, unnest($periods) AS period) USING (partition) GROUP BY ALL)
    JOIN (SELECT segment, count(*) AS rows FROM lake.keys GROUP BY ALL) USING (segment) GROUP BY ALL ORDER BY period`,
    {
      partitions: duckdb.listValue([...placed.values()].flat()),
      periods: duckdb.listValue([...placed].flatMap(([period, dates]) => dates.map(() => period))),
    },
  );
  return found.getRowObjectsJS() as unknown as Sources[];
}

/** Reads the rows once, and gives SQL for a copy from which one period's can be taken quickly. */
function setAside({ connection, scratch }: Workspace, rows: string): Promise<string> {
  const run = (sql: string): Promise<unknown> => connection.run(sql);
  return withinMemory(
    connection,
    () => run(`CREATE OR REPLACE TABLE lake.scattered AS ${rows} ORDER BY created_at`).then(() => "lake.scattered"),
    async () => parquetFiles(await copyToSlices(run, rows, scratch)),
  );
}

/** `placed` has each period's partitions. Call it after `findSuperseded`. */
export async function shareOut(
  workspace: Workspace,
  fresh: FreshRows,
  placed: ReadonlyMap<string, string[]>,
): Promise<Share[]> {
  if (placed.size === 0) return [];
  const sources = await sourcesOf(workspace, placed);
  const isIn = (some: readonly Sources[]): string =>
    `partition IN (${some.flatMap(({ period }) => placed.get(period) ?? []).map(literal)})`;
  const fromSegments = (some: readonly Sources[]): string => {
    const rows = fresh.rowsOf(new Set(some.flatMap(({ segments }) => segments)));
    return `${standingAmong(rows, `${STORED_COLUMNS}, partition`)} AND ${isIn(some)}`;
  };
  const scattered = sources.filter(({ own, read }) => own < read * MOST_OF_ITS_SEGMENTS);
  const aside = scattered.length > 1 && (await setAside(workspace, fromSegments(scattered)));
  const total = sources.reduce((sum, { own }) => sum + own, 0);
  return sources.map((each) => {
    const rows = aside && scattered.includes(each) ? `FROM ${aside} WHERE ${isIn([each])}` : fromSegments([each]);
    return {
      period: each.period,
      rows: `SELECT ${STORED_COLUMNS} FROM (${rows})`,
      bytes: (fresh.bytes * each.own) / total,
    };
  });
}
