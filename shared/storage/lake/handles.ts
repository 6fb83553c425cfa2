// Reads the files of handles.
import type { HandleSighting } from "../../platforms/reading.ts";
import type { Blobs } from "../../ports/blobs.ts";
import { UnavailableError } from "../../util/errors.ts";
import { type Connection, duckdb, fileList, withDuckDB } from "./duckdb.ts";
import { fetchFolder, type LakeFile } from "./files.ts";
import { HANDLES } from "./handle-files.ts";
import { accountPrintOf, authorBucketOf } from "./shortcuts.ts";

const newestOfEachAccount = (files: readonly LakeFile[]): string => `
  SELECT did, handle, "at" FROM read_json(${fileList(files.map(({ path }) => path))},
    format = 'newline_delimited', compression = 'gzip', hive_partitioning = false,
    columns = {did: 'VARCHAR', handle: 'VARCHAR', "at": 'DOUBLE'})
  QUALIFY row_number() OVER (PARTITION BY did ORDER BY "at" DESC, handle) = 1`;

/**
 * Makes the table `handles`: each account's newest handle. Of accounts that were last seen with the same one, only the
 * latest keeps it. The others' `handle` is NULL, so that two accounts are never shown as one.
 */
export async function createHandles(connection: Connection, files: readonly LakeFile[]): Promise<void> {
  const newest = files.length > 0 ? newestOfEachAccount(files) : `SELECT '' AS did, '' AS handle, 0 AS "at" LIMIT 0`;
  await connection.run(`
    CREATE TABLE handles AS
    SELECT did, if(row_number() OVER (PARTITION BY handle ORDER BY "at" DESC, did) = 1, handle, NULL) AS handle
    FROM (${newest})`);
}

/** The DID of the account that a post refers to. A table's row gives a handle, but the DID is in the other post's id. */
const ANSWERED = `CASE
  WHEN post.source <> 'bluesky' OR post.refers_to_author IS NULL THEN NULL
  WHEN post.refers_to LIKE 'at://did:%' THEN split_part(post.refers_to, '/', 3)
  ELSE post.refers_to_author END`;

const SHOWN = `(SELECT *, ${accountPrintOf("name")} AS print, ${authorBucketOf("name")} AS bucket
  FROM (SELECT did, coalesce(any_value(handle), did) AS name FROM handles GROUP BY did))`;

/** SQL for the rows of a view of stored posts, with their authors and those that they answer named as `handles` says. */
export const withHandles = (stored: string): string => `
  SELECT post.* REPLACE (
    coalesce(own.name, post.author) AS author,
    coalesce(own.print, post.account_print) AS account_print,
    coalesce(own.bucket, post.author_bucket) AS author_bucket,
    coalesce(other.name, post.refers_to_author) AS refers_to_author)
  FROM ${stored} AS post
  LEFT JOIN ${SHOWN} AS own ON own.did = if(post.source = 'bluesky', post.author_id, NULL)
  LEFT JOIN ${SHOWN} AS other ON other.did = ${ANSWERED}`;

/** The same for the mentions of `posts`, a view of the `stored` ones. DuckDB makes this costly join even if no query needs it. */
export const withMentionedHandles = (posts: string, stored: string): string => `
  SELECT post.* REPLACE (coalesce(mentioned.names, post.mentions) AS mentions)
  FROM ${posts} AS post
  LEFT JOIN (
    SELECT dids, list(coalesce(name, did) ORDER BY place) AS names
    FROM (
      SELECT dids, unnest(dids) AS did, generate_subscripts(dids, 1) AS place
      FROM (SELECT DISTINCT mentions AS dids FROM ${stored} WHERE source = 'bluesky'))
    LEFT JOIN ${SHOWN} USING (did) GROUP BY dids
  ) AS mentioned ON mentioned.dids = if(post.source = 'bluesky', post.mentions, NULL)`;

export type Account = Pick<HandleSighting, "did" | "handle">;

const TRIES = 5;

/** The accounts that have a handle, among those that these DIDs and handles name. It reads no posts. */
export async function findAccounts(blobs: Blobs, names: readonly string[]): Promise<Account[]> {
  for (let tries = 1; ; tries++) {
    try {
      const files = await fetchFolder(blobs, HANDLES);
      if (!files) throw new UnavailableError("The lake kept changing while it was read. Try again.");
      if (files.length === 0) return [];
      return await withDuckDB({ lean: true }, async (connection) => {
        await createHandles(connection, files);
        const found = await connection.runAndReadAll(
          `FROM handles WHERE handle IN (SELECT unnest($names)) OR (handle IS NOT NULL AND did IN (SELECT unnest($names)))`,
          { names: duckdb.listValue([...names]) },
          { names: duckdb.LIST(duckdb.VARCHAR) },
        );
        return found.getRowObjects() as Account[];
      });
    } catch (error) {
      // A fold may have taken a file since it was listed.
      if (tries === TRIES) throw error;
    }
  }
}
