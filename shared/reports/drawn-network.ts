import type { GraphConstructor } from "graphology-types";
import type { Lake } from "../storage/lake/reader.ts";
import { loadLibrary } from "../util/late-libraries.ts";
import { conditionFor } from "./condition-text.ts";
import type { Filter } from "./filter.ts";
import { type GraphEdge, type GraphNode, leadersOf, type Network, type RankedGraph, rankGraph } from "./graph.ts";
import type { Narrowing } from "./narrow.ts";

// These packages' types describe ES modules, but Node loads them as CommonJS.
const Graph: GraphConstructor = loadLibrary("graphology");
const louvain: typeof import("graphology-communities-louvain").default = loadLibrary("graphology-communities-louvain");

export interface DrawnNode extends GraphNode {
  /** What, added to the filter, selects the posts that the node is in. */
  adds: Narrowing;
  /** Numbered from 0, in the order of each community's most important node. */
  community: number;
}

export type Tie = Omit<GraphEdge, "kind">;

export interface DrawnNetwork {
  /** The size of the whole graph that was ranked. */
  total: { nodes: number; edges: number };
  /** The leaders: the most important users, hashtags and links, by rank. */
  nodes: DrawnNode[];
  /** Each leader's strongest ties to other leaders, in no direction. */
  ties: Tie[];
  /** Those who are no leaders but are most closely tied to one, by rank. */
  neighbours: DrawnNode[];
  /** From a leader to a neighbour. */
  neighbourTies: Tie[];
}

const PER_KIND = 30;
const TIES_A_LEADER = 3;
const NEIGHBOURS_A_LEADER = 6;

const sourceOf = ({ id }: GraphNode): string => id.slice("user:".length, id.indexOf("/"));

/** A user's rank comes from their own posts as well as from those that name them, and only on one platform. */
function narrowingTo(node: GraphNode, hasSeveralSources: boolean): Narrowing {
  if (node.kind !== "user") return { [node.kind]: node.label };
  const source = hasSeveralSources ? [conditionFor("source", sourceOf(node))] : [];
  return { where: [conditionFor("account", node.label), ...source] };
}

/** SQL for how many posts tie each `leader` in `$ids` to each `other` node, directly or by way of a post. */
const tiesOfLeaders = ({ edges }: RankedGraph): string => `
  WITH outgoing AS (FROM ${edges.table} WHERE source IN (SELECT unnest($ids))),
  incoming AS (FROM ${edges.table} WHERE target IN (SELECT unnest($ids))),
  pairs(leader, other, weight) AS (
    SELECT source, target, weight FROM outgoing
    UNION ALL SELECT target, source, weight FROM incoming
    UNION ALL
    SELECT outgoing.source, named.target, 1 FROM outgoing JOIN ${edges.table} AS named ON named.source = outgoing.target
    WHERE outgoing.kind = 'authorship'
    UNION ALL
    SELECT incoming.target, written.source, 1 FROM incoming JOIN ${edges.table} AS written ON written.target = incoming.source
    WHERE written.kind = 'authorship'
    UNION ALL
    SELECT incoming.target, named.target, 1 FROM incoming JOIN ${edges.table} AS named USING (source)
    WHERE starts_with(source, 'post:'))
  SELECT leader, other, sum(weight) AS weight, other IN (SELECT unnest($ids)) AS is_leader
  FROM pairs WHERE leader <> other AND NOT starts_with(other, 'post:') GROUP BY leader, other`;

/** Louvain's communities, with no random step, so that the same posts are always coloured alike. */
function communitiesOf(byRank: readonly GraphNode[], ties: readonly Tie[]): Map<string, number> {
  const graph = new Graph({ type: "undirected" });
  for (const { id } of byRank) graph.addNode(id);
  for (const { source, target, weight } of ties) graph.addEdge(source, target, { weight });
  const found = louvain(graph, { randomWalk: false });
  const order = [...new Set(byRank.map(({ id }) => found[id]))];
  return new Map(byRank.map(({ id }) => [id, order.indexOf(found[id])]));
}

/**
 * The leaders of a network with their neighbours, for drawing. Posts count toward every rank but are left out of the
 * picture: an author is tied straight to whom and what their posts name, and those to each other.
 */
export async function drawnNetwork(lake: Lake, filter: Filter, network: Network): Promise<DrawnNetwork> {
  const graph = await rankGraph(lake, filter, network);
  const limit = filter.limit ?? (network === "all" ? PER_KIND : 2 * PER_KIND);
  const leading = await lake.hold(leadersOf(graph, ["user", "hashtag", "link"], limit));
  const ids = (await lake.rows<{ id: string }>(`SELECT id FROM ${leading.table}`)).map(({ id }) => id);
  const pairs = await lake.hold(tiesOfLeaders(graph), { ids });
  const ties = await lake.rows<Tie>(
    `SELECT DISTINCT least(leader, other) AS source, greatest(leader, other) AS target, weight FROM (
      FROM ${pairs.table} WHERE is_leader
      QUALIFY row_number() OVER (PARTITION BY leader ORDER BY weight DESC, other) <= ${TIES_A_LEADER})
    ORDER BY weight DESC, source, target`,
  );
  // Between equally close neighbours, one that several leaders share shows more of the network's shape.
  const closest = await lake.hold(
    `SELECT leader AS source, other AS target, weight FROM (
      SELECT *, count(*) OVER (PARTITION BY other) AS leaders FROM ${pairs.table} WHERE NOT is_leader)
    JOIN ${graph.nodes.table} ON id = other
    QUALIFY row_number() OVER (PARTITION BY leader ORDER BY weight DESC, leaders DESC, pagerank DESC, id) <= ${NEIGHBOURS_A_LEADER}`,
  );
  const neighbourTies = await lake.rows<Tie>(`FROM ${closest.table} ORDER BY weight DESC, source, target`);
  const shown = await graph.labelled(
    `FROM ${leading.table} UNION ALL FROM ${graph.nodes.table} WHERE id IN (SELECT target FROM ${closest.table})`,
  );
  const byRank = await lake.rows<GraphNode>(`FROM ${shown.table} ORDER BY pagerank DESC, id`);
  const leaderIds = new Set(ids);
  const leaders = byRank.filter(({ id }) => leaderIds.has(id));
  const neighbours = byRank.filter(({ id }) => !leaderIds.has(id));
  const communities = communitiesOf([...leaders, ...neighbours], [...ties, ...neighbourTies]);
  const sources = await lake.rows("SELECT DISTINCT source FROM revisions LIMIT 2");
  const drawn = (node: GraphNode): DrawnNode => ({
    ...node,
    adds: narrowingTo(node, sources.length > 1),
    community: communities.get(node.id) as number,
  });
  return {
    total: { nodes: graph.nodes.count, edges: graph.edges.count },
    nodes: leaders.map(drawn),
    ties,
    neighbours: neighbours.map(drawn),
    neighbourTies,
  };
}
