import { setFlagsFromString } from "node:v8";

/** Large enough that a batch is dropped while still in V8's young generation, where garbage collection is cheap. */
export const THREAD_HEAP = { maxYoungGenerationSizeMb: 192 };

// V8's defaults suit a web page: the heap starts small, and the compiler and collector count on idle cores. Here every
// core is busy, and each thread has its own heap to grow and code to compile. No flag changes what a program does.
const FLAGS = [
  // The analysers' caches fill about this much, and garbage adds no more than the percentage to them.
  "--initial-old-space-size=128",
  "--heap-growing-percent=25",
  "--min-semi-space-size=64",
  "--no-parallel-scavenge",
  "--no-allocation-site-pretenuring",
  "--max-inlined-bytecode-size-cumulative=300",
  // Undoes `keepHeapCompact`.
  "--no-compact-on-every-full-gc",
];

// V8 complains of a flag that it lacks, so a Node that these were not tried on keeps its defaults.
const FLAGS_BY_NODE: Record<number, readonly string[]> = {
  // With incremental marking, each 8 MB chunk of input starts a collection of the main thread's whole heap.
  20: [...FLAGS, "--interrupt-budget=400000", "--no-incremental-marking"],
  22: [...FLAGS, "--invocation-count-for-turbofan=12000"],
  24: [...FLAGS, "--invocation-count-for-turbofan=12000"],
};
const flagsHere = FLAGS_BY_NODE[Number.parseInt(process.versions.node, 10)];

/** Call before starting worker threads: a heap takes its sizes when it is made. */
export function tuneV8(): void {
  for (const flag of flagsHere ?? []) setFlagsFromString(flag);
}

/**
 * For light work that goes on for days. The analysers' caches replace their entries one by one, which leaves holes
 * that V8 does not close by itself until the heap is twice the size of what it holds.
 */
export function keepHeapCompact(): void {
  if (flagsHere) setFlagsFromString("--compact-on-every-full-gc");
}
