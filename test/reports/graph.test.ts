import { readFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "csv-parse/sync";
import fc from "fast-check";
import Graph from "graphology";
import gexf from "graphology-gexf";
import peerPagerank from "graphology-metrics/centrality/pagerank.js";
import { expect, test } from "vitest";
import { pagerank } from "../../shared/reports/graph/pagerank.ts";
import { topOfGraph } from "../../shared/reports/graph.ts";
import { readLake } from "../../shared/storage/lake/reader.ts";
import { lakeOf, post } from "../storage/lake/support.ts";
import { scratch } from "../support/cli.ts";
import { json, tattletale } from "../support/quick-cli.ts";

const top = async (posts, network, filter = {}) =>
  readLake((await lakeOf(posts)).blobs, (lake) => topOfGraph(lake, filter, network));
const ties = ({ edges }) =>
  edges.map(({ source, target, kind, weight }) =>
    `${source} ${kind} ${target} ${weight}`.replace(/twitter\/(1235\d{14})?/g, ""),
  );

test("PageRank matches a graph worked out on paper", async () => {
  // a → b three times and a → c once, b → c, c → a. With damping 0.85, each node is given 0.05:
  // a = 0.05 + 0.85c, b = 0.05 + 0.6375a, c = 0.05 + 0.2125a + 0.85b = 0.0925 + 0.754375a.
  const a = 0.128625 / (1 - 0.85 * 0.754375);
  const says = (number, author, ...mentions) => post(number, { author, mentions });
  const graph = await top(
    [says(1, "A", "b", "c", "a"), says(2, "A", "b"), says(3, "a", "b"), says(4, "b", "c"), says(5, "c", "a")],
    "mentions",
  );
  expect(graph.nodes.map(({ label, pagerank }) => [label, pagerank])).toEqual([
    ["c", expect.closeTo(0.0925 + 0.754375 * a, 7)],
    ["A", expect.closeTo(a, 7)],
    ["b", expect.closeTo(0.05 + 0.6375 * a, 7)],
  ]);
});

test("PageRank matches graphology's on random graphs, with nodes that have no way out", () => {
  const node = fc.integer({ min: 0, max: 19 });
  const arcs = fc.uniqueArray(fc.tuple(node, node, fc.integer({ min: 1, max: 9 })), {
    selector: ([tail, head]) => `${tail} ${head}`,
    maxLength: 60,
    size: "max",
  });
  return fc.assert(
    fc.asyncProperty(arcs, async (list) => {
      const graph = new Graph({ type: "directed" });
      for (let number = 0; number < 20; number++) graph.addNode(number);
      for (const [tail, head, weight] of list) graph.addEdge(tail, head, { weight });
      const expected = peerPagerank(graph, { getEdgeWeight: "weight", tolerance: 1e-13, maxIterations: 1000 });
      const [tails, heads, weights] = [Int32Array, Int32Array, Float64Array].map((type, at) =>
        type.from(list, (arc) => arc[at]),
      );
      expect([...(await pagerank(20, { tails, heads, weights }))]).toEqual(
        Object.values(expected).map((rank) => expect.closeTo(rank, 8)),
      );
    }),
    { seed: 1, numRuns: 30 },
  );
});

const original = { refers_to: post(1).id, refers_to_author: "Ada" };
const POSTS = [
  post(1, {
    author: "Ada",
    text: '=1 <b>&"\u0007',
    hashtags: ["x", "y"],
    urls: ["https://example.com/?a&b"],
    mentions: ["cy"],
  }),
  post(2, { author: "bo", kind: "reply", ...original, mentions: ["ada"] }),
  post(3, { author: "cy", kind: "repost", ...original, hashtags: ["y", "x"], mentions: ["cy"] }),
];

test("each network has its ties, and a reply that also mentions counts once", async () => {
  expect(ties(await top(POSTS, "all"))).toEqual([
    "post:1 use hashtag:x 1",
    "post:1 use hashtag:y 1",
    "post:1 use link:https://example.com/?a&b 1",
    "post:1 mention user:cy 1",
    "post:2 reply post:1 1",
    "post:2 reply user:ada 1",
    "post:3 use hashtag:x 1",
    "post:3 use hashtag:y 1",
    "post:3 repost post:1 1",
    "post:3 repost user:ada 1",
    "user:ada authorship post:1 1",
    "user:bo authorship post:2 1",
    "user:cy authorship post:3 1",
  ]);
  expect(ties(await top(POSTS, "mentions"))).toEqual([
    "user:ada mention user:cy 1",
    "user:bo mention user:ada 1",
    "user:cy mention user:ada 1",
  ]);
  const together = await top(POSTS, "hashtags");
  expect(ties(together)).toEqual(["hashtag:x together hashtag:y 2"]);
  expect(together.nodes.map(({ pagerank }) => pagerank)).toEqual([0.5, 0.5]);
  expect(await top(POSTS, "all", { author: ["nobody"] })).toMatchObject({ nodes: [], edges: [] });
});

test("GEXF and CSV read back as the same graph", async () => {
  const { data } = await lakeOf(POSTS);
  const nodes = await json(["graph", ...data]);
  const out = join(scratch(), "posts.gexf");
  await tattletale(["graph", "--out", out, ...data]);
  const graph = gexf.parse(Graph, readFileSync(out, "utf8"));
  expect(graph.order).toBe(9);
  for (const { id, label, ...rest } of nodes) {
    expect(graph.getNodeAttributes(id)).toEqual({ ...rest, label: label.replace("\u0007", " ") });
  }

  const table = async (format) =>
    parse((await tattletale(["graph", "--format", format, ...data])).stdout, { columns: true });
  expect(await table("csv")).toEqual(
    graph.mapEdges((_, { weight, tie }, source, target) => ({
      source,
      target,
      type: "Directed",
      weight: String(weight),
      tie,
    })),
  );
  expect((await table("nodes-csv")).map(({ label }) => label)).toContain(`'${POSTS[0].text}`);
});
