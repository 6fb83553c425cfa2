// Brings together the entries of each cluster, out of millions that come in any order. An entry is the two halves of its
// cluster's fingerprint, and a code.
const ENTRY = 3;

/** Entries are dealt into parts by their cluster, so that one part's look-ups stay in the processor's cache. */
const PARTS = 1024;
/** So many are dealt at a time, for the same reason. */
const BATCH = 2 ** 16;

interface Batch {
  /** In the order of their parts. */
  entries: Int32Array;
  /** Where each part starts in `entries`, and where the last one ends. */
  starts: Int32Array;
}

function deal(waiting: Int32Array): Batch {
  const starts = new Int32Array(PARTS + 1);
  for (let at = 0; at < waiting.length; at += ENTRY)
    (starts[((waiting[at] as number) & (PARTS - 1)) + 1] as number) += ENTRY;
  for (let part = 0; part < PARTS; part++) (starts[part + 1] as number) += starts[part] as number;
  const [entries, next] = [new Int32Array(waiting.length), starts.slice()];
  for (let at = 0; at < waiting.length; at += ENTRY) {
    const part = (waiting[at] as number) & (PARTS - 1);
    const to = next[part] as number;
    next[part] = to + ENTRY;
    entries[to] = waiting[at] as number;
    entries[to + 1] = waiting[at + 1] as number;
    entries[to + 2] = waiting[at + 2] as number;
  }
  return { entries, starts };
}

/** The codes of one cluster are `codes[from]` up to `codes[to]`. */
export type Visit = (codes: Int32Array, from: number, to: number) => void;

/** Sorts one part at a time by cluster, in memory that is used again for the next. */
class PartSorter {
  /** A hash table of each cluster's number plus one. */
  readonly #slots: Int32Array;
  /** By a cluster's number: its two halves, and its size, which then becomes its place in `#sorted`. */
  readonly #halves: Int32Array;
  readonly #places: Int32Array;
  /** For each entry as it comes: its cluster's number, and its code. */
  readonly #numbered: Int32Array;
  readonly #sorted: Int32Array;
  #mask = 0;
  #clusters = 0;
  #entries = 0;

  constructor(mostEntries: number) {
    this.#slots = new Int32Array(slotsFor(mostEntries));
    this.#halves = new Int32Array(2 * mostEntries);
    this.#places = new Int32Array(mostEntries);
    this.#numbered = new Int32Array(2 * mostEntries);
    this.#sorted = new Int32Array(mostEntries);
  }

  start(entries: number): void {
    this.#mask = slotsFor(entries) - 1;
    this.#slots.fill(0, 0, this.#mask + 1);
    this.#places.fill(0, 0, this.#clusters);
    this.#clusters = 0;
    this.#entries = 0;
  }

  take(entries: Int32Array, from: number, to: number): void {
    const [slots, halves, mask] = [this.#slots, this.#halves, this.#mask];
    for (let at = from; at < to; at += ENTRY) {
      const high = entries[at] as number;
      const low = entries[at + 1] as number;
      let slot = low & mask;
      let cluster = (slots[slot] as number) - 1;
      while (cluster >= 0 && (halves[2 * cluster] !== high || halves[2 * cluster + 1] !== low)) {
        slot = (slot + 1) & mask;
        cluster = (slots[slot] as number) - 1;
      }
      if (cluster < 0) {
        cluster = this.#clusters++;
        slots[slot] = cluster + 1;
        halves[2 * cluster] = high;
        halves[2 * cluster + 1] = low;
      }
      (this.#places[cluster] as number)++;
      this.#numbered[2 * this.#entries] = cluster;
      this.#numbered[2 * this.#entries++ + 1] = entries[at + 2] as number;
    }
  }

  visitEach(visit: Visit): void {
    const [places, numbered, sorted] = [this.#places, this.#numbered, this.#sorted];
    for (let cluster = 0, place = 0; cluster < this.#clusters; cluster++) {
      const size = places[cluster] as number;
      places[cluster] = place;
      place += size;
    }
    for (let at = 0; at < 2 * this.#entries; at += 2)
      sorted[(places[numbered[at] as number] as number)++] = numbered[at + 1] as number;
    for (let cluster = 0, from = 0; cluster < this.#clusters; from = places[cluster++] as number)
      visit(sorted, from, places[cluster] as number);
  }
}

const slotsFor = (entries: number): number => 2 ** Math.ceil(Math.log2(2 * entries + 1));

export class ClusterEntries {
  readonly #batches: Batch[] = [];
  readonly #waiting = new Int32Array(BATCH * ENTRY);
  #filled = 0;

  add(high: number, low: number, code: number): void {
    const at = this.#filled;
    this.#waiting[at] = high;
    this.#waiting[at + 1] = low;
    this.#waiting[at + 2] = code;
    this.#filled = at + ENTRY;
    if (this.#filled === BATCH * ENTRY) this.#deal();
  }

  #deal(): void {
    this.#batches.push(deal(this.#waiting.subarray(0, this.#filled)));
    this.#filled = 0;
  }

  eachCluster(visit: Visit): void {
    this.#deal();
    const sizes = new Int32Array(PARTS);
    for (const { starts } of this.#batches)
      for (let part = 0; part < PARTS; part++)
        (sizes[part] as number) += ((starts[part + 1] as number) - (starts[part] as number)) / ENTRY;
    const sorter = new PartSorter(Math.max(...sizes));
    for (const [part, size] of sizes.entries()) {
      sorter.start(size);
      for (const { entries, starts } of this.#batches)
        sorter.take(entries, starts[part] as number, starts[part + 1] as number);
      sorter.visitEach(visit);
    }
  }
}
