import { appendFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { type Facts, factsOf, TALLIED_COLUMNS, type TalliedPost } from "../../model/board/facts.ts";
import { MEASURED_COLUMNS } from "../../model/board/measures.ts";
import { revisionOf } from "../../pipeline/counting/history.ts";
import type { Ports } from "../../ports/index.ts";
import type { PostStore } from "../../ports/post-store.ts";
import { fileList } from "../../storage/lake/duckdb.ts";
import { type Lake, readLake } from "../../storage/lake/reader.ts";
import { digest } from "../../util/digest.ts";
import { counterDifferences, rollUpDifferences } from "./board.ts";
import type { Difference, StoreDifference } from "./difference.ts";

export interface Verdict {
  /** In the lake. */
  posts: number;
  differences: Difference[];
}

type LakePost = TalliedPost & { key: string; revision: number; shard: string; text: string };

const RECOUNTED = [...new Set([...TALLIED_COLUMNS, ...MEASURED_COLUMNS])].map((name) =>
  name === "topics" ? "cursed_topics AS topics" : name,
);

const LAKE_POSTS = `SELECT key, revision, shard, text, ${RECOUNTED} FROM lake.stored`;
const BY_COUNTER = { by: "date_trunc('minute', created_at) NULLS FIRST, shard" };

/** One line for each post, by which DuckDB compares the two sides without either being held in memory. */
function line(key: string, revision: number, text: string, facts: Facts | undefined): string {
  // An older post has fewer of the added measures than its recount has. The board's rows are checked for those.
  const content = digest(text + JSON.stringify({ ...facts, added: undefined }).toWellFormed());
  return `${JSON.stringify({ key: key.toWellFormed(), revision, content })}\n`;
}

const withoutNulls = (row: LakePost): LakePost =>
  Object.fromEntries(Object.entries(row).filter(([, value]) => value !== null)) as LakePost;

async function storeDifferences(store: PostStore, lake: Lake, lakeFile: string): Promise<StoreDifference[]> {
  const storeFile = join(lake.scratch, "store.ndjson");
  writeFileSync(storeFile, "");
  for await (const page of store.scan()) {
    const lines = page.map(({ key, post, ...history }) =>
      post ? line(key, revisionOf(history), post.text, history.revisions.at(-1)?.facts) : "",
    );
    appendFileSync(storeFile, lines.join(""));
  }
  const side = (file: string): string =>
    `read_json(${fileList([file])}, format = 'newline_delimited', columns = {key: 'VARCHAR', revision: 'INTEGER', content: 'VARCHAR'})`;
  return lake.rows<StoreDifference>(`
    SELECT 'post store' AS "in", key, CASE
        WHEN count(*) FILTER (side = 'store') = 0 THEN 'the lake shows it, but the post store does not'
        WHEN count(*) FILTER (side = 'lake') = 0 THEN 'it is missing from the lake'
        WHEN count(*) > 2 THEN 'the lake shows it more than once'
        WHEN min(revision) <> max(revision) THEN 'the lake has another revision of it'
        WHEN min(content) <> max(content) THEN 'its text or analysis differs in the lake'
      END AS what
    FROM (SELECT 'lake' AS side, * FROM ${side(lakeFile)} UNION ALL SELECT 'store', * FROM ${side(storeFile)})
    GROUP BY key HAVING what IS NOT NULL ORDER BY key`);
}

/** Recounts the lake, and holds the board and the post store against it. It changes nothing. */
export function verify({ blobs, board, posts }: Ports): Promise<Verdict> {
  const compare = async (lake: Lake): Promise<Verdict> => {
    const lakeFile = join(lake.scratch, "lake.ndjson");
    writeFileSync(lakeFile, "");
    const held = await lake.holdSorted(LAKE_POSTS, BY_COUNTER);
    async function* facts(): AsyncIterable<Facts> {
      for await (const page of held.pages<LakePost>()) {
        const all = page.map((row) => factsOf(withoutNulls(row), row.shard));
        appendFileSync(
          lakeFile,
          page.map(({ key, revision, text }, at) => line(key, revision, text, all[at])).join(""),
        );
        yield* all;
      }
    }
    const ofCounters = await counterDifferences(board, facts());
    return {
      posts: held.count,
      differences: [
        ...(await storeDifferences(posts, lake, lakeFile)),
        ...ofCounters,
        ...(await rollUpDifferences(board)),
      ],
    };
  };
  return readLake(blobs, compare, { lean: true });
}
