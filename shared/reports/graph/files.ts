import { escapeUTF8 } from "entities";
import type { Held, Lake } from "../../storage/lake/reader.ts";
import { csv } from "../export/csv.ts";
import type { GraphEdge, GraphNode, RankedGraph } from "../graph.ts";

/** XML cannot hold control characters at all, and an attribute would not keep a line break. */
const attribute = (text: string): string => `"${escapeUTF8(text).replace(/[^ -\ufffd]/g, " ")}"`;

const values = (named: Record<string, string | number>): string =>
  `<attvalues>${Object.entries(named)
    .map(([name, value]) => `<attvalue for="${name}" value="${value}"/>`)
    .join("")}</attvalues>`;

const allNodes = ({ nodes, labelled }: RankedGraph): Promise<Held> => labelled(`FROM ${nodes.table}`);

async function* gexfOf(directed: boolean, nodes: Held, edges: Held): AsyncIterable<string> {
  yield `<?xml version="1.0" encoding="UTF-8"?>
<gexf xmlns="http://www.gexf.net/1.2draft" version="1.2">
<meta><creator>Tattletale</creator></meta>
<graph defaultedgetype="${directed ? "directed" : "undirected"}">
<attributes class="node">
<attribute id="kind" title="kind" type="string"/><attribute id="pagerank" title="pagerank" type="double"/>
</attributes>
<attributes class="edge"><attribute id="tie" title="tie" type="string"/></attributes>
<nodes>\n`;
  for await (const page of nodes.pages<GraphNode>()) {
    yield page
      .map(({ id, label, ...rest }) => `<node id=${attribute(id)} label=${attribute(label)}>${values(rest)}</node>\n`)
      .join("");
  }
  yield "</nodes>\n<edges>\n";
  let number = 0;
  const edgeOf = ({ source, target, weight, kind }: GraphEdge): string =>
    `<edge id="${number++}" source=${attribute(source)} target=${attribute(target)} weight="${weight}">${values({ tie: kind })}</edge>\n`;
  for await (const page of edges.pages<GraphEdge>()) yield page.map(edgeOf).join("");
  yield "</edges>\n</graph>\n</gexf>\n";
}

async function gexf(graph: RankedGraph, lake: Lake): Promise<AsyncIterable<string>> {
  const edges = await lake.hold(`FROM ${graph.edges.table} ORDER BY source, target`);
  return gexfOf(graph.directed, await allNodes(graph), edges);
}

/** The names are those that Gephi's spreadsheet import looks for; it keeps `kind` for itself, so that is `tie`. */
async function edgeTable({ directed, edges }: RankedGraph, lake: Lake): Promise<AsyncIterable<string>> {
  const type = directed ? "Directed" : "Undirected";
  const sql = `SELECT source, target, '${type}' AS type, weight, kind AS tie FROM ${edges.table} ORDER BY source, target`;
  return csv(await lake.hold(sql));
}

export const GRAPH_WRITERS = {
  gexf,
  csv: edgeTable,
  "nodes-csv": async (graph: RankedGraph): Promise<AsyncIterable<string>> => csv(await allNodes(graph)),
} as const;
