import { setImmediate } from "node:timers/promises";
import type { Held, Lake } from "../storage/lake/reader.ts";
import { chunksOf } from "../storage/lake/results.ts";
import type { Filter } from "./filter.ts";
import {
  isDirected,
  type Network,
  NODE_KINDS,
  type NodeKind,
  sharedIdsIn,
  TIES,
  userId,
  WRITER,
  withNodes,
} from "./graph/networks.ts";
import { type Arcs, pagerank } from "./graph/pagerank.ts";
import { standardLinkOf } from "./links.ts";
import { selectionOf } from "./selection.ts";

export { NETWORKS, type Network, type NodeKind } from "./graph/networks.ts";

export interface GraphNode {
  /** `user:twitter/ada_example`, `post:twitter/123`, `hashtag:ferry` or `link:https://example.com`. */
  id: string;
  kind: NodeKind;
  /** The name, the hashtag, the link's commonest spelling, or the start of a post's text (its id, if the text is not in the collection). */
  label: string;
  /** All nodes' ranks add up to 1. */
  pagerank: number;
}

export interface GraphEdge {
  source: string;
  target: string;
  /** authorship, mention, reply, repost, quote, use or together. */
  kind: string;
  /** How many posts make this tie. */
  weight: number;
}

export interface RankedGraph {
  directed: boolean;
  /** `GraphNode`s without their labels. Neither they nor the edges are in any order. */
  nodes: Held;
  edges: Held;
  /** The nodes that this SQL selects from `nodes`, as whole `GraphNode`s, the most important first. It reads every post again. */
  labelled(nodes: string): Promise<Held>;
}

const RANKS_AT_A_TIME = 20_000;

async function readArcs({ connection }: Lake, { table, count }: Held): Promise<Arcs> {
  const arcs = { tails: new Int32Array(count), heads: new Int32Array(count), weights: new Float64Array(count) };
  let read = 0;
  for await (const chunk of chunksOf(await connection.stream(`SELECT tail, head, weight FROM ${table}`), count)) {
    [arcs.tails, arcs.heads, arcs.weights].forEach((values, at) => {
      values.set(chunk.getColumnValues(at) as number[], read);
    });
    read += chunk.rowCount;
  }
  return arcs;
}

/** Returns the name of a table of `number` and `pagerank`. */
async function storeRanks({ connection }: Lake, ranks: Float64Array): Promise<string> {
  await connection.run("CREATE OR REPLACE TABLE lake.ranks (number INTEGER, pagerank DOUBLE)");
  const appender = await connection.createAppender("ranks", "lake");
  for (let number = 0; number < ranks.length; number++) {
    appender.appendInteger(number);
    // Further digits are noise, and would break ties.
    appender.appendDouble(Number(ranks[number]?.toPrecision(9)));
    appender.endRow();
    if (number % RANKS_AT_A_TIME === 0) await setImmediate();
  }
  appender.closeSync();
  return "lake.ranks";
}

const OPENING = "if(length(text) > 80, left(text, 79) || '…', text)";

const LABELS = `
  SELECT id, arg_min(label, (preference, label)) AS label FROM (
    SELECT ${userId(WRITER)} AS id, ${WRITER} AS label, 1 AS preference FROM selected
    UNION ALL SELECT ${userId("refers_to_author")}, refers_to_author, 2 FROM selected
    UNION ALL SELECT node, ${OPENING}, 1 FROM selected
    UNION ALL SELECT referred, ${OPENING}, 2 FROM selected WHERE kind = 'repost'
    UNION ALL
    SELECT 'link:' || ${standardLinkOf("url")}, url, -count(*) FROM (SELECT unnest(urls) AS url FROM selected) GROUP BY url)
  WHERE id IN (SELECT id FROM wanted) GROUP BY id`;

/** The network of the filter's posts, ranked by weighted PageRank. The filter's limit plays no part. Give it a `lean` lake. */
export async function rankGraph(lake: Lake, filter: Filter, network: Network): Promise<RankedGraph> {
  const { where, parameters } = await selectionOf(lake, filter);
  const directed = isDirected(network);
  const posts = `FROM revisions WHERE ${where}`;
  const sharedIds = await lake.hold(sharedIdsIn(posts), parameters);
  const selected = `WITH selected AS NOT MATERIALIZED (${withNodes(posts, sharedIds.table)})`;
  const edges = await lake.hold(
    `${selected} SELECT tail AS source, head AS target, min(kind) AS kind, count(*) AS weight
    FROM (${TIES[network]}) WHERE tail <> head GROUP BY tail, head`,
    parameters,
  );
  const numbered = await lake.hold(`
    SELECT id, (row_number() OVER (ORDER BY id) - 1)::INTEGER AS number
    FROM (SELECT source AS id FROM ${edges.table} UNION SELECT target FROM ${edges.table})`);
  const oneWay = `
    SELECT tails.number AS tail, heads.number AS head, weight::INTEGER AS weight FROM ${edges.table}
    JOIN ${numbered.table} AS tails ON tails.id = source JOIN ${numbered.table} AS heads ON heads.id = target`;
  const back = directed ? "" : "UNION ALL SELECT head, tail, weight FROM arcs";
  // In one order, so that the same posts give the same ranks to the last digit.
  const arcs = await lake.holdOnlyDuring(async () =>
    readArcs(lake, await lake.hold(`WITH arcs AS (${oneWay}) FROM arcs ${back} ORDER BY ALL`)),
  );
  const ranks = await storeRanks(lake, await pagerank(numbered.count, arcs));
  const nodes = await lake.hold(
    `SELECT id, split_part(id, ':', 1) AS kind, pagerank FROM ${numbered.table} JOIN ${ranks} USING (number)`,
  );
  async function labelled(sql: string): Promise<Held> {
    const wanted = await lake.hold(sql);
    return lake.hold(
      `${selected}, wanted AS NOT MATERIALIZED (FROM ${wanted.table})
      SELECT id, kind, coalesce(label, regexp_replace(id, '^(?:(?:user|post):\\w+/|\\w+:)', '')) AS label, pagerank
      FROM wanted LEFT JOIN (${LABELS}) USING (id) ORDER BY pagerank DESC, id`,
      parameters,
    );
  }
  return { directed, nodes, edges, labelled };
}

/** SQL for the most important `limit` nodes of each of these kinds. */
export const leadersOf = ({ nodes }: RankedGraph, kinds: readonly NodeKind[], limit: number): string =>
  kinds
    .map((kind) => `(FROM ${nodes.table} WHERE kind = '${kind}' ORDER BY pagerank DESC, id LIMIT ${limit})`)
    .join(" UNION ALL ");

export interface GraphTop {
  directed: boolean;
  /** The size of the whole graph. */
  total: { nodes: number; edges: number };
  /** The most important nodes of each kind, by kind and then by rank. */
  nodes: GraphNode[];
  /** The edges between those nodes. */
  edges: GraphEdge[];
}

/** The top of a network: as many nodes of each kind as the filter's limit, or ten. */
export async function topOfGraph(lake: Lake, filter: Filter, network: Network): Promise<GraphTop> {
  const graph = await rankGraph(lake, filter, network);
  const top = await graph.labelled(leadersOf(graph, NODE_KINDS, filter.limit ?? 10));
  const nodes = await lake.rows<GraphNode>(
    `FROM ${top.table} ORDER BY list_position($kinds, kind), pagerank DESC, id`,
    {
      kinds: NODE_KINDS,
    },
  );
  const edges = await lake.rows<GraphEdge>(
    `FROM ${graph.edges.table} WHERE source IN (SELECT unnest($ids)) AND target IN (SELECT unnest($ids)) ORDER BY ALL`,
    { ids: nodes.map(({ id }) => id) },
  );
  return { directed: graph.directed, total: { nodes: graph.nodes.count, edges: graph.edges.count }, nodes, edges };
}
