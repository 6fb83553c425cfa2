import { STANDARD_LINKS } from "../links.ts";

export const NETWORKS = ["all", "mentions", "hashtags"] as const;
export type Network = (typeof NETWORKS)[number];

export const NODE_KINDS = ["user", "post", "hashtag", "link"] as const;
export type NodeKind = (typeof NODE_KINDS)[number];

/** A post's pairs of hashtags grow with the square of their number. */
const MOST_HASHTAGS = 100;

/** Names are unique only on one platform, and in any letter case. */
export const userId = (name: string): string => `'user:' || source || '/' || lower(${name})`;
const postId = (id: string): string => `'post:' || source || '/' || ${id}`;

/** SQL for the node ids that several of these posts would have: two tables may each have a row 1. */
export const sharedIdsIn = (posts: string): string =>
  `SELECT ${postId("id")} FROM (${posts}) GROUP BY source, id HAVING count(*) > 1`;

/**
 * SQL for the posts with their own `node` and the `referred` one. Posts that share an id are told apart by their keys,
 * and a reference to such an id makes no tie, since it could mean any of them.
 */
export const withNodes = (posts: string, sharedIds: string): string => `
  SELECT *, ${postId("id")} || if(${postId("id")} IN (FROM ${sharedIds}), '#' || key, '') AS node,
    if(${postId("refers_to")} IN (FROM ${sharedIds}), NULL, ${postId("refers_to")}) AS referred
  FROM (${posts})`;

export const WRITER = "coalesce(author, author_id)";

/** Whom a post addresses, once each. The mentions in a repost are the original's, so they are left to it. */
const ADDRESSED = `
  SELECT source, node, ${WRITER} AS writer, refers_to_author AS name, kind FROM selected WHERE refers_to_author IS NOT NULL
  UNION ALL
  SELECT * FROM (
    SELECT source, node, ${WRITER},
      unnest([name FOR name IN mentions IF lower(name) IS DISTINCT FROM lower(refers_to_author)]), 'mention'
    FROM selected WHERE kind <> 'repost')`;

/** SQL for each network's ties (`tail`, `head`, `kind`), one row for each post that makes one, from the posts `selected`. */
export const TIES: Record<Network, string> = {
  all: `
    SELECT ${userId(WRITER)} AS tail, node AS head, 'authorship' AS kind FROM selected
    UNION ALL SELECT node, referred, kind FROM selected
    UNION ALL SELECT node, ${userId("name")}, kind FROM (${ADDRESSED}) WHERE lower(name) IS DISTINCT FROM lower(writer)
    UNION ALL SELECT node, 'hashtag:' || unnest(hashtags), 'use' FROM selected
    UNION ALL SELECT node, 'link:' || unnest(${STANDARD_LINKS}), 'use' FROM selected`,
  mentions: `SELECT ${userId("writer")} AS tail, ${userId("name")} AS head, 'mention' AS kind FROM (${ADDRESSED})`,
  hashtags: `
    SELECT 'hashtag:' || one AS tail, 'hashtag:' || other AS head, 'together' AS kind
    FROM (
      SELECT one, unnest(hashtags) AS other
      FROM (SELECT unnest(hashtags) AS one, hashtags FROM selected WHERE len(hashtags) BETWEEN 2 AND ${MOST_HASHTAGS}))
    WHERE one < other`,
};

export const isDirected = (network: Network): boolean => network !== "hashtags";
