import type { Lake } from "../storage/lake/reader.ts";
import { conditionFor } from "./condition-text.ts";
import type { Filter } from "./filter.ts";
import { type GraphEdge, type GraphNode, type Network, rankGraph } from "./graph.ts";
import type { Narrowing } from "./narrow.ts";

/** `adds` is what, added to the filter, selects the posts that a node is in. */
export type DrawnNode = GraphNode & { adds: Narrowing };

export interface DrawnNetwork {
  /** The size of the whole graph that was ranked. */
  total: { nodes: number; edges: number };
  /** The most important users, hashtags and links, by rank. */
  nodes: DrawnNode[];
  /** The strongest ties between them, in no direction. */
  ties: Omit<GraphEdge, "kind">[];
}

const PER_KIND = 30;
const TIES_A_NODE = 3;

const sourceOf = ({ id }: GraphNode): string => id.slice("user:".length, id.indexOf("/"));

/** A user's rank comes from their own posts as well as from those that name them, and only on one platform. */
function narrowingTo(node: GraphNode, hasSeveralSources: boolean): Narrowing {
  if (node.kind !== "user") return { [node.kind]: node.label };
  const source = hasSeveralSources ? [conditionFor("source", sourceOf(node))] : [];
  return { where: [conditionFor("account", node.label), ...source] };
}

/**
 * The top of a network, for drawing. Posts count toward every rank but are left out of the picture:
 * an author is tied straight to whom and what their posts name, and those to each other.
 */
export async function drawnNetwork(lake: Lake, filter: Filter, network: Network): Promise<DrawnNetwork> {
  const graph = await rankGraph(lake, filter, network);
  const limit = filter.limit ?? (network === "all" ? PER_KIND : 2 * PER_KIND);
  const nodes = await lake.rows<GraphNode>(
    `FROM ${graph.nodes.table} WHERE kind <> 'post'
    QUALIFY row_number() OVER (PARTITION BY kind ORDER BY pagerank DESC, id) <= ${limit} ORDER BY pagerank DESC, id`,
  );
  const ties = await lake.rows<DrawnNetwork["ties"][number]>(
    `WITH outgoing AS (FROM ${graph.edges.table} WHERE source IN (SELECT unnest($ids))),
    incoming AS (FROM ${graph.edges.table} WHERE target IN (SELECT unnest($ids))),
    pairs(one, other, weight) AS (
      SELECT source, target, weight FROM outgoing WHERE target IN (SELECT unnest($ids))
      UNION ALL
      SELECT outgoing.source, incoming.target, 1
      FROM outgoing JOIN incoming ON outgoing.target = incoming.source WHERE outgoing.kind = 'authorship'
      UNION ALL
      SELECT a.target, b.target, 1 FROM incoming AS a JOIN incoming AS b USING (source)
      WHERE a.target < b.target AND starts_with(source, 'post:'))
    SELECT least(one, other) AS source, greatest(one, other) AS target, sum(weight) AS weight
    FROM pairs WHERE one <> other GROUP BY ALL ORDER BY weight DESC, source, target LIMIT ${TIES_A_NODE * nodes.length}`,
    { ids: nodes.map(({ id }) => id) },
  );
  const sources = await lake.rows("SELECT DISTINCT source FROM revisions LIMIT 2");
  return {
    total: { nodes: graph.nodes.count, edges: graph.edges.count },
    nodes: nodes.map((node) => ({ ...node, adds: narrowingTo(node, sources.length > 1) })),
    ties,
  };
}
