import { getHeapStatistics } from "node:v8";
import type { GraphConstructor } from "graphology-types";
import type { Held, Lake } from "../storage/lake/reader.ts";
import { InputError } from "../util/errors.ts";
import { loadLibrary } from "../util/late-libraries.ts";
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
import { standardLinkOf } from "./links.ts";
import { figure } from "./notes.ts";
import { selectionOf } from "./selection.ts";

export { NETWORKS, type Network, type NodeKind } from "./graph/networks.ts";

// These packages' types describe ES modules, but Node loads them as CommonJS.
const Graph: GraphConstructor = loadLibrary("graphology");
const pagerank: typeof import("graphology-metrics/centrality/pagerank.js").default = loadLibrary(
  "graphology-metrics/centrality/pagerank",
);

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
  /** `GraphNode`s, the most important first. */
  nodes: Held;
  edges: Held;
}

/** What graphology and its PageRank take for each node or edge, with room to spare. */
const HEAP_BYTES_EACH = 600;
/** The library stops when all ranks together move less than this times the number of nodes. */
const TOTAL_ERROR = 1e-10;

function refuseTooLarge(nodes: number, edges: number): void {
  const needed = (nodes + edges) * HEAP_BYTES_EACH;
  if (needed <= getHeapStatistics().heap_size_limit) return;
  throw new InputError(
    (option) =>
      `A graph of ${figure(nodes)} nodes and ${figure(edges)} edges does not fit in memory: narrow the filter, choose ` +
      `${option("network")} mentions or hashtags, or set NODE_OPTIONS=--max-old-space-size=${Math.ceil(needed / 2 ** 20)}.`,
  );
}

/** Returns the name of a table of `number` and `pagerank`. The graph in memory holds only numbers. */
async function rank(lake: Lake, order: number, arcs: Held, directed: boolean): Promise<string> {
  refuseTooLarge(order, arcs.count);
  const graph = new Graph({ type: directed ? "directed" : "undirected" });
  for (let number = 0; number < order; number++) graph.addNode(number);
  let key = 0;
  for await (const page of arcs.pages<{ tail: number; head: number; weight: number }>()) {
    for (const { tail, head, weight } of page) graph.addEdgeWithKey(key++, tail, head, { weight });
  }
  const ranks =
    order > 0 ? pagerank(graph, { getEdgeWeight: "weight", tolerance: TOTAL_ERROR / order, maxIterations: 1000 }) : {};

  await lake.connection.run("CREATE OR REPLACE TABLE lake.ranks (number INTEGER, pagerank DOUBLE)");
  const appender = await lake.connection.createAppender("ranks", "lake");
  for (let number = 0; number < order; number++) {
    appender.appendInteger(number);
    // Further digits are noise, and would break ties.
    appender.appendDouble(Number(ranks[number]?.toPrecision(9)));
    appender.endRow();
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
  WHERE id IN (SELECT id FROM numbered) GROUP BY id`;

/** The network of the filter's posts, ranked by weighted PageRank. The filter's limit plays no part. */
export async function rankGraph(lake: Lake, filter: Filter, network: Network): Promise<RankedGraph> {
  const { where, parameters } = await selectionOf(lake, filter);
  const directed = isDirected(network);
  const posts = `FROM revisions WHERE ${where}`;
  const sharedIds = await lake.hold(sharedIdsIn(posts), parameters);
  const selected = `WITH selected AS NOT MATERIALIZED (${withNodes(posts, sharedIds.table)})`;
  const edges = await lake.hold(
    `${selected} SELECT tail AS source, head AS target, min(kind) AS kind, count(*) AS weight
    FROM (${TIES[network]}) WHERE tail <> head GROUP BY tail, head ORDER BY source, target`,
    parameters,
  );
  const numbered = await lake.hold(`
    SELECT id, (row_number() OVER (ORDER BY id) - 1)::INTEGER AS number
    FROM (SELECT source AS id FROM ${edges.table} UNION SELECT target FROM ${edges.table})`);
  const arcs = await lake.hold(`
    SELECT tails.number AS tail, heads.number AS head, weight::INTEGER AS weight FROM ${edges.table}
    JOIN ${numbered.table} AS tails ON tails.id = source JOIN ${numbered.table} AS heads ON heads.id = target ORDER BY ALL`);
  const ranks = await rank(lake, numbered.count, arcs, directed);
  const nodes = await lake.hold(
    `${selected}, numbered AS (FROM ${numbered.table})
    SELECT id, split_part(id, ':', 1) AS kind,
      coalesce(label, regexp_replace(id, '^(?:(?:user|post):\\w+/|\\w+:)', '')) AS label, pagerank
    FROM numbered JOIN ${ranks} USING (number) LEFT JOIN (${LABELS}) USING (id) ORDER BY pagerank DESC, id`,
    parameters,
  );
  return { directed, nodes, edges };
}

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
  const nodes: GraphNode[] = [];
  for (const kind of NODE_KINDS) {
    const sql = `FROM ${graph.nodes.table} WHERE kind = $kind ORDER BY pagerank DESC, id LIMIT ${filter.limit ?? 10}`;
    for (const node of await lake.rows<GraphNode>(sql, { kind })) nodes.push(node);
  }
  const edges = await lake.rows<GraphEdge>(
    `FROM ${graph.edges.table} WHERE source IN (SELECT unnest($ids)) AND target IN (SELECT unnest($ids)) ORDER BY ALL`,
    { ids: nodes.map(({ id }) => id) },
  );
  return { directed: graph.directed, total: { nodes: graph.nodes.count, edges: graph.edges.count }, nodes, edges };
}
