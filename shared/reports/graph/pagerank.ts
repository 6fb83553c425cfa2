// PageRank on flat arrays. A graph library keeps objects for each node and edge, which take gigabytes for a million
// posts, and holds the thread until it has finished.
import { setImmediate } from "node:timers/promises";

/** Directed edges between nodes that are numbered from 0. Entry `i` of each array is about edge `i`. */
export interface Arcs {
  tails: Int32Array;
  heads: Int32Array;
  weights: Float64Array;
}

const DAMPING = 0.85;
/** It stops when all ranks together move less than this, which the damping brings about within 150 rounds. */
const TOTAL_ERROR = 1e-10;
/** Between these, a server answers its other requests. */
const ARCS_AT_A_TIME = 1_000_000;

function spread({ tails, heads, weights }: Arcs, first: number, given: Float64Array, next: Float64Array): void {
  const end = Math.min(first + ARCS_AT_A_TIME, tails.length);
  for (let arc = first; arc < end; arc++) {
    const head = heads[arc] as number;
    next[head] = (next[head] as number) + (given[tails[arc] as number] as number) * (weights[arc] as number);
  }
}

/** Each node's rank. They add up to 1: a node with no arcs out shares its rank among all. */
export async function pagerank(order: number, arcs: Arcs): Promise<Float64Array> {
  const weightOut = new Float64Array(order);
  arcs.tails.forEach((tail, arc) => {
    weightOut[tail] = (weightOut[tail] as number) + (arcs.weights[arc] as number);
  });
  let [ranks, next] = [new Float64Array(order).fill(1 / order), new Float64Array(order)];
  /** What a node gives for each unit of an arc's weight. */
  const given = new Float64Array(order);
  for (let moved = Infinity; moved >= TOTAL_ERROR; [ranks, next] = [next, ranks]) {
    let stranded = 0;
    for (let node = 0; node < order; node++) {
      if (weightOut[node] === 0) stranded += ranks[node] as number;
      else given[node] = (DAMPING * (ranks[node] as number)) / (weightOut[node] as number);
    }
    next.fill((1 - DAMPING + DAMPING * stranded) / order);
    for (let first = 0; first < arcs.tails.length; first += ARCS_AT_A_TIME) {
      spread(arcs, first, given, next);
      await setImmediate();
    }
    moved = 0;
    for (let node = 0; node < order; node++) moved += Math.abs((next[node] as number) - (ranks[node] as number));
  }
  return ranks;
}
