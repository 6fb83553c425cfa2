import { forceCollide, forceLink, forceManyBody, forceSimulation, forceX, forceY } from "d3-force";
import type { EChartsOption } from "echarts";
import type { DrawnNetwork, DrawnNode, Tie } from "../../shared/reports/drawn-network.ts";
import type { GraphNode } from "../../shared/reports/graph.ts";
import { capitalised } from "../format.ts";
import { colour } from "../theme.ts";
import { tip } from "./chart.tsx";

const SYMBOLS = { user: "circle", hashtag: "diamond", link: "roundRect", post: "circle" } as const;

/** More colours than this can't be told apart. */
export const COLOURED_COMMUNITIES = 10;

export const communityTone = (community: number): string =>
  community < COLOURED_COMMUNITIES ? `community-${community + 1}` : "neutral";

const LONGEST_LABEL = 24;
/** In square pixels, for a leader and its neighbours. A small screen gets fewer. */
const ROOM_A_LEADER = 20_000;
const FEWEST_LEADERS = 6;
const TIES_A_LEADER = 7;
/** In a picture of no more nodes than this, neighbours are named too. */
const MOST_ALL_NAMED = 20;

/** A share of all the rank there is, to three figures, since most are tiny. */
export const rankText = (pagerank: number): string => `${(pagerank * 100).toPrecision(3)}%`;

export function shortName(name: string): string {
  const letters = [...name];
  return letters.slice(0, LONGEST_LABEL).join("") + (letters.length > LONGEST_LABEL ? "…" : "");
}

interface Picture {
  nodes: (DrawnNode & { isNamed: boolean })[];
  ties: Tie[];
}

/** The first leaders, which are named, and those most closely tied to each. */
function pictureOf(network: DrawnNetwork, count: number): Picture {
  const named = new Set(network.nodes.slice(0, count).map(({ id }) => id));
  const all = [...network.ties, ...network.neighbourTies].sort((a, b) => b.weight - a.weight);
  const closest = [...named].flatMap((id) =>
    all.filter(({ source, target }) => source === id || target === id).slice(0, TIES_A_LEADER),
  );
  const ids = new Set([...named, ...closest.flatMap(({ source, target }) => [source, target])]);
  return {
    nodes: [...network.nodes, ...network.neighbours]
      .filter(({ id }) => ids.has(id))
      .map((node) => ({ ...node, isNamed: named.has(node.id) })),
    ties: all.filter(({ source, target }) => ids.has(source) && ids.has(target)),
  };
}

/** Lays the nodes out the same way every time, and stretches them over the canvas. */
function layOut({ nodes, ties }: Picture, width: number, height: number) {
  const highest = nodes[0]?.pagerank ?? 1;
  const largest = Math.min(18, width / 26);
  const points = nodes.map((node) => ({
    ...node,
    radius: 2.5 + largest * Math.sqrt(node.pagerank / highest),
    x: Number.NaN,
    y: Number.NaN,
  }));
  type Point = (typeof points)[number];
  const links = forceLink<Point, { source: string; target: string }>(ties.map((tie) => ({ ...tie })));
  const simulation = forceSimulation(points)
    .force("ties", links.id(({ id }) => id).distance(32))
    .force(
      "apart",
      forceManyBody<Point>().strength(({ isNamed }) => (isNamed ? -320 : -45)),
    )
    .force("x", forceX().strength((0.12 * height) / width))
    .force("y", forceY().strength((0.12 * width) / height))
    .force(
      "room",
      forceCollide<Point>(({ radius, isNamed }) => radius + (isNamed ? 14 : 3)),
    )
    .stop();
  simulation.tick(300);
  for (const [axis, length, margin] of [
    ["x", width, Math.min(60, width / 7)],
    ["y", height, 28],
  ] as const) {
    const values = points.map((point) => point[axis]);
    const [low, high] = [Math.min(...values), Math.max(...values)];
    const scale = Math.min(3, (length - 2 * margin) / (high - low || 1));
    for (const point of points) point[axis] = length / 2 + (point[axis] - (low + high) / 2) * scale;
  }
  return points;
}

/** Each node's `name` is its id. */
export function networkOption(
  network: DrawnNetwork,
  nameOf: (node: GraphNode) => string,
  width: number,
  height: number,
): EChartsOption {
  const picture = pictureOf(network, Math.max(FEWEST_LEADERS, Math.floor((width * height) / ROOM_A_LEADER)));
  const points = layOut(picture, width, height);
  // Where every tie is weak, none is drawn thick.
  const heaviest = Math.max(10, ...picture.ties.map(({ weight }) => weight));
  const [xs, ys] = [points.map(({ x }) => x), points.map(({ y }) => y)];
  const nodeAt = ({ dataIndex }: { dataIndex: number }): GraphNode => picture.nodes[dataIndex] as GraphNode;
  return {
    tooltip: {
      formatter: (item) => {
        const node = nodeAt(item as { dataIndex: number });
        return tip(nameOf(node), [[`${capitalised(node.kind)}, PageRank`, rankText(node.pagerank)]]);
      },
    },
    series: {
      type: "graph",
      layout: "none",
      // ECharts fits the nodes into this box, so it must be their own or circles would be squashed.
      left: Math.min(...xs),
      top: Math.min(...ys),
      width: Math.max(...xs) - Math.min(...xs) || 2,
      height: Math.max(...ys) - Math.min(...ys) || 2,
      emphasis: { focus: "adjacency", lineStyle: { opacity: 0.9 } },
      label: {
        show: true,
        position: "bottom",
        distance: 2,
        fontSize: 11,
        color: colour("ink"),
        textBorderColor: colour("card"),
        textBorderWidth: 3,
        formatter: (item) => shortName(nameOf(nodeAt(item))),
      },
      labelLayout: { hideOverlap: true },
      data: points.map(({ id, kind, community, isNamed, radius, x, y }) => ({
        id,
        name: id,
        x,
        y,
        symbol: SYMBOLS[kind],
        // A diamond covers less of its box than a circle does.
        symbolSize: (kind === "hashtag" ? 2.5 : 2) * radius,
        label: { show: isNamed || points.length <= MOST_ALL_NAMED },
        itemStyle: { color: colour(communityTone(community)), borderColor: colour("card"), borderWidth: 1 },
      })),
      links: picture.ties.map(({ source, target, weight }) => ({
        source,
        target,
        tooltip: { show: false },
        lineStyle: { color: colour("neutral"), opacity: 0.8, width: 0.6 + 2.4 * Math.sqrt(weight / heaviest) },
      })),
    },
  };
}
