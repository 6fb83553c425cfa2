import type { GraphConstructor } from "graphology-types";
import { loadLibrary } from "../../util/late-libraries.ts";
import type { Neighbour } from "./neighbours.ts";

type Louvain = typeof import("graphology-communities-louvain").default;

/** Makes a function that divides the rows into communities by the Louvain method: more at a higher resolution. */
export function communityFinder(neighbours: readonly Neighbour[][]): (resolution: number) => number[][] {
  const louvain = loadLibrary<Louvain>("graphology-communities-louvain");
  const graph = new (loadLibrary<GraphConstructor>("graphology"))({ type: "undirected" });
  for (const row of neighbours.keys()) graph.addNode(row);
  for (const [own, nearest] of neighbours.entries()) {
    for (const { row, similarity } of nearest) {
      graph.updateEdge(own, row, ({ weight = 0 }) => ({ weight: weight + similarity }));
    }
  }
  return (resolution) => {
    // The rows are in a random order already, and without a random walk the result is always the same.
    const communityOf = louvain(graph, { resolution, randomWalk: false });
    return groupRows(neighbours.map((_, row) => communityOf[row]));
  };
}

/** The rows of each group, in the order of their first rows. A row without a group is left out. */
export function groupRows(groupOfRow: readonly (number | undefined)[]): number[][] {
  const groups = new Map<number, number[]>();
  for (const [row, group] of groupOfRow.entries()) {
    if (group !== undefined && !groups.get(group)?.push(row)) groups.set(group, [row]);
  }
  return [...groups.values()];
}
