// Takes expired posts and their tombstones out of the lake, a file at a time.
import { rm } from "node:fs/promises";
import { join } from "node:path";
import { periodOf, startOf } from "../../model/board/periods.ts";
import type { BlobEntry } from "../../ports/blobs.ts";
import type { Ports } from "../../ports/index.ts";
import { duckdb } from "./duckdb.ts";
import { PARQUET_OPTIONS, postsIn, tombstonesIn } from "./files.ts";
import { foldLake, withWorkspace } from "./fold.ts";
import { listFolder, overlaps, POSTS, TOMBSTONES } from "./layout.ts";
import { describeEntries, eachPiece, type Workspace, withCopies } from "./pieces.ts";
import { partitionOf } from "./segments.ts";
import { literal } from "./sql.ts";
import { deleteParts, rewritePart } from "./write-parts.ts";

type Stores = Pick<Ports, "blobs" | "clock" | "posts">;

/** `mixed` files may have posts on both sides of `minute`. Only their times are read, unless they must be written. */
async function expireRows(workspace: Workspace, mixed: readonly BlobEntry[], minute: string): Promise<void> {
  const { blobs, connection } = workspace;
  const isKept = `epoch_ms(created_at) >= ${Date.parse(minute)}`;
  for (const part of await describeEntries(workspace, mixed)) {
    const found = new Set<unknown>();
    await eachPiece(workspace, [part], ["created_at"], async (files) => {
      const answers = await connection.runAndReadAll(`SELECT DISTINCT ${isKept} FROM ${postsIn(files)}`);
      for (const [answer] of answers.getRows()) found.add(answer);
    });
    if (!found.has(true)) await deleteParts(blobs, [part]);
    else if (found.has(false))
      await withCopies(workspace, [part], (files) =>
        rewritePart(workspace, part, `FROM ${postsIn(files)} WHERE ${isKept}`),
      );
  }
}

/**
 * A tombstone goes with its date, or else with its post's document: a post that came again would count its revisions
 * from 1, and be hidden. `mayBeOrphan` is SQL for those that are worth looking up.
 */
async function expireTombstones(
  workspace: Workspace,
  { posts }: Stores,
  entry: BlobEntry,
  isOld: string,
  mayBeOrphan: string,
): Promise<void> {
  const { blobs, connection, scratch } = workspace;
  await withCopies(workspace, [entry], async (files) => {
    const rows = tombstonesIn(files);
    const orphans: string[] = [];
    const suspects = await connection.stream(`SELECT key FROM ${rows} WHERE NOT ${isOld} AND ${mayBeOrphan}`);
    for await (const page of suspects.yieldRows()) {
      const keys = page.map(String);
      const found = await posts.read(keys);
      orphans.push(...keys.filter((key) => !found.has(key)));
    }
    await connection.run(
      "CREATE OR REPLACE TABLE lake.orphans AS SELECT unnest($orphans) AS key",
      { orphans: duckdb.listValue(orphans) },
      { orphans: duckdb.LIST(duckdb.VARCHAR) },
    );
    const path = join(scratch, "tombstones.parquet");
    const countOf = async (sql: string): Promise<number> => Number((await connection.runAndReadAll(sql)).value(0, 0));
    if (orphans.length === 0 && (await countOf(`SELECT count(*) FROM ${rows} WHERE ${isOld}`)) === 0) return;
    const left = await countOf(`
      COPY (SELECT key, revision, partition FROM ${rows} ANTI JOIN lake.orphans USING (key) WHERE NOT ${isOld})
      TO ${literal(path)} (${PARQUET_OPTIONS})`);
    await (left > 0 ? blobs.putFile(entry.name, path) : blobs.delete(entry.name));
    await rm(path, { force: true });
  });
}

/**
 * Removes the posts of every whole minute before the cut-off. Their documents have gone, and the caller holds the lease.
 * Unless `isThorough`, the only tombstones that are looked up are those that no cut-off will reach.
 */
export async function expireLake(stores: Stores, before: string, isThorough: boolean): Promise<void> {
  const { blobs, clock } = stores;
  const minute = startOf(periodOf("minute", before));
  await foldLake(blobs);
  const reached = (await listFolder(blobs, POSTS)).filter((part) => overlaps(part, { until: minute }));
  const mixed = reached.filter((part) => overlaps(part, { since: minute }));
  await deleteParts(
    blobs,
    reached.filter((part) => !mixed.includes(part)),
  );

  const tombstones = await listFolder(blobs, TOMBSTONES);
  if (mixed.length + tombstones.length === 0) return;
  // "undated" sorts after every date.
  const isOld = `(partition < ${literal(partitionOf(before))})`;
  const mayBeOrphan = isThorough ? "true" : `partition > ${literal(partitionOf(new Date(clock.now()).toISOString()))}`;
  await withWorkspace(blobs, async (workspace) => {
    await expireRows(workspace, mixed, minute);
    for (const entry of tombstones) await expireTombstones(workspace, stores, entry, isOld, mayBeOrphan);
  });
}
