import { deadIn } from "../../pipeline/backlog.ts";
import type { Ports } from "../../ports/index.ts";
import { counters } from "../../reports/counters.ts";
import { describeDamage, findDamagedBlobs } from "../../storage/archive/damage.ts";
import { listRawBlobs } from "../../storage/archive/raw.ts";
import { type Connection, withDuckDB } from "../../storage/lake/duckdb.ts";
import { describeFiles, fetchFolder, postsIn, segmentsIn } from "../../storage/lake/files.ts";
import { describeLabelFile, fetchLabelFiles, LABELS } from "../../storage/lake/label-files.ts";
import { POSTS, TOMBSTONES } from "../../storage/lake/layout.ts";
import { lakeStamp } from "../../storage/lake/listing.ts";
import { SEGMENTS } from "../../storage/lake/segments.ts";
import { findDamagedIndexes } from "../../storage/lake/words/update.ts";
import { InputError } from "../../util/errors.ts";
import { grouped, plural } from "../../util/numbers.ts";
import { unfinishedWork } from "../unfinished.ts";
import { refuseUnreadableParquet } from "../verify/lake-files.ts";
import { type Finding, failed, failureOf, ok, skipped, warning } from "./check.ts";

/** Unless `isThorough`, it only looks that each blob is there. */
export async function examineArchive(ports: Ports, isThorough: boolean): Promise<Finding> {
  const present = new Set((await listRawBlobs(ports.blobs)).flatMap(({ name, size }) => (size > 0 ? name : [])));
  const damaged = await findDamagedBlobs(ports, ({ name }) => isThorough || !present.has(name));
  const [first] = damaged;
  if (!first) return ok(`${plural(present.size, "raw blob")}, ${isThorough ? "all readable" : "none missing"}.`);
  return failed(
    `${plural(damaged.length, "raw blob")} cannot be read, such as ${first.manifest.name}: ${describeDamage(first)}.`,
    {
      advice: "Load the original file again, or put the blob back from a backup. To list them",
      command: "tattletale verify",
    },
    { advice: "To go on without them", command: "tattletale rebuild --drop-damaged" },
  );
}

async function countIn(connection: Connection, rows: string): Promise<number> {
  return Number((await connection.runAndReadAll(`SELECT count(*) FROM ${rows}`)).getRows()[0]?.[0]);
}

async function examineLakeFiles(ports: Ports, connection: Connection, isThorough: boolean): Promise<Finding> {
  const { blobs } = ports;
  const { posts: counted } = await counters(ports.board);
  const [posts = [], tombstones = [], segments = []] = await Promise.all(
    [POSTS, TOMBSTONES, SEGMENTS].map((folder) => fetchFolder(blobs, folder)),
  );
  // A count of Parquet rows reads only the files' footers.
  let rows = await countIn(connection, postsIn(await describeFiles(connection, posts, tombstones)));
  if (rows < counted && segments.length > 0) rows += await countIn(connection, segmentsIn(segments));
  if (isThorough) await refuseUnreadableParquet(blobs);
  for (const file of (await fetchLabelFiles(blobs, LABELS)) ?? []) {
    const label = await describeLabelFile(connection, file);
    if ("problem" in label) return failureOf(label.problem);
  }
  // Rows that have been replaced only add to the count. A delete reaches the board after the lake, though.
  if (rows < counted && !(await unfinishedWork(ports)).queued && deadIn(await ports.bus.depths()) === 0) {
    return failed(`Files are missing: it has ${plural(rows, "row")}, and the board counts ${grouped(counted)} posts.`, {
      advice: "Make it again from the archive",
      command: "tattletale rebuild",
    });
  }
  const [damagedIndex] = isThorough ? await findDamagedIndexes(blobs) : [];
  if (damagedIndex) {
    return warning(`${damagedIndex} is cut short or corrupt. Questions about words do without it, and are slower.`, {
      advice: "Replace every damaged word index",
      command: "tattletale compact",
    });
  }
  return ok(`${plural(counted, "post")} in ${plural(posts.length + tombstones.length + segments.length, "file")}.`);
}

/** Unless `isThorough`, it reads the segments and only the footers of the Parquet files. */
export async function examineLake(ports: Ports, isThorough: boolean): Promise<Finding> {
  const stamp = await lakeStamp(ports.blobs);
  const finding = await withDuckDB({ lean: true }, (connection) => examineLakeFiles(ports, connection, isThorough))
    .catch(async (error: unknown) => {
      if (!(error instanceof InputError)) await refuseUnreadableParquet(ports.blobs);
      throw error;
    })
    .catch(failureOf);
  if (finding.status === "ok" || stamp === (await lakeStamp(ports.blobs))) return finding;
  return skipped("Another command changed its files during the check. Try again when that has finished.");
}
