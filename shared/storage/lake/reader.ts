import { setTimeout } from "node:timers/promises";
import type { Blobs } from "../../ports/blobs.ts";
import { backOff } from "../../util/back-off.ts";
import { UnavailableError } from "../../util/errors.ts";
import { type Connection, type EngineOptions, withDuckDB } from "./duckdb.ts";
import type { Labels } from "./label-views.ts";
import { spanning, type TimeRange } from "./layout.ts";
import { confirmListing, fetchRange, LakeChanged, listLake, NO_FILES, stillThere } from "./listing.ts";
import { type Queries, queriesOn } from "./queries.ts";
import { SEGMENTS } from "./segments.ts";
import { createViews, defineStored } from "./views.ts";
import { IndexedParts } from "./words/indexed-parts.ts";

export type { Held, Order, Parameters } from "./queries.ts";
export type { Column, QueryResult } from "./results.ts";

/** The views `posts`, `topics`, `labels`, `handles` and `revisions` (the posts with `revision`, `shard` and `topics`). */
export interface Lake extends Queries {
  labels: Labels;
  /** The word indexes of the posts that the views cover. */
  indexed: IndexedParts;
  /** The times that the views cover: at first, the `range` that the lake was opened with. */
  range(): TimeRange;
  /** Has the views cover these times too, or else all posts. Call it before any query that looks beyond the filter's times. */
  widen(to?: TimeRange): Promise<void>;
  /** For statements that read only what is held. */
  connection: Connection;
  /** A temporary folder that lasts as long as the job. */
  scratch: string;
}

export interface ReadOptions extends EngineOptions {
  /** For a job that writes labels, which would otherwise be started again by its own writes. */
  withoutLabels?: boolean;
  /** The views have only the posts of this range, and only the files that can hold them are fetched, until it is widened. */
  range?: TimeRange;
  /** For a job that brings its own rows: nothing is fetched, and the views are empty. */
  isEmpty?: boolean;
}

const ATTEMPTS = 40;
const LONGEST_PAUSE_MS = 5000;

async function readOnce<Result>(
  blobs: Blobs,
  job: (lake: Lake) => Promise<Result>,
  options: ReadOptions,
): Promise<Result> {
  let { range = {} } = options;
  const listing = options.isEmpty ? NO_FILES : await listLake(blobs, range, options.withoutLabels);
  let widening = Promise.resolve();
  let unconfirmed = true;

  function reading(): void {
    unconfirmed = true;
  }

  async function confirm(): Promise<void> {
    if (!unconfirmed || options.isEmpty) return;
    await confirmListing(blobs, listing, range);
    unconfirmed = false;
  }

  return withDuckDB(options, async (connection, scratch) => {
    const labels = await createViews(connection, listing, range, scratch).catch(async (error: unknown) => {
      await confirm();
      // A segment that has gone may be back already, under the same name, so the error is asked too.
      const gone = /No files found|No such file|cannot find the file/i.test(String(error));
      throw gone || !(await stillThere(blobs, SEGMENTS, listing.segments)) ? new LakeChanged() : error;
    });

    const indexed: IndexedParts = new IndexedParts(blobs, listing, () =>
      defineStored(connection, listing, range, indexed),
    );

    async function widen(to: TimeRange): Promise<void> {
      const wider = spanning(range, to);
      if (wider.since === range.since && wider.until === range.until) return;
      const posts = await fetchRange(blobs, listing, wider);
      [listing.posts, range, unconfirmed] = [posts, wider, true];
      await indexed.followListing();
      await defineStored(connection, listing, range, indexed);
    }

    // A file replaced under a query can give a wrong answer or an error: neither counts.
    return job({
      ...queriesOn(connection, scratch, { reading, confirm }, options),
      labels,
      indexed,
      range: () => range,
      widen: (to = {}) => (widening = widening.then(() => widen(to))),
      connection,
      scratch,
    }).finally(confirm);
  });
}

/** Runs `job` on the lake as it stands. If a compaction gets in its way, the job is run again from the start. */
export async function readLake<Result>(
  blobs: Blobs,
  job: (lake: Lake) => Promise<Result>,
  options: ReadOptions = {},
): Promise<Result> {
  for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
    try {
      return await readOnce(blobs, job, options);
    } catch (error) {
      if (!(error instanceof LakeChanged)) throw error;
      await setTimeout(backOff(10, attempt + 1, LONGEST_PAUSE_MS));
    }
  }
  throw new UnavailableError("The lake kept changing while it was read. Try again when compaction has finished.");
}
