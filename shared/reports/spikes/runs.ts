/** From `from` up to `to`. */
interface Run {
  from: number;
  to: number;
}

/** A set of whole numbers, kept as runs: years of short periods are millions of numbers, but few runs. */
export class Runs {
  #runs: Run[] = [];
  size = 0;

  /** Adds a run above all that it holds. */
  append(from: number, to: number): void {
    const last = this.#runs.at(-1);
    if (last?.to === from) last.to = to;
    else if (from < to) this.#runs.push({ from, to });
    this.size += to - from;
  }

  remove(from: number, to: number): void {
    if (!(from < to)) return;
    const [first, last] = [this.#firstEndingAfter(from), this.#firstEndingAfter(to)];
    const touched = this.#runs.slice(first, last + 1);
    const left = touched
      .flatMap((run) => [
        { from: run.from, to: Math.min(run.to, from) },
        { from: Math.max(run.from, to), to: run.to },
      ])
      .filter((run) => run.from < run.to);
    this.#runs.splice(first, touched.length, ...left);
    const sizeOf = (runs: Run[]): number => runs.reduce((size, run) => size + run.to - run.from, 0);
    this.size += sizeOf(left) - sizeOf(touched);
  }

  has(number: number): boolean {
    return (this.#runs[this.#firstEndingAfter(number)]?.from ?? Infinity) <= number;
  }

  /** The number that has `rank` others below it. */
  at(rank: number): number {
    let left = rank;
    for (const { from, to } of this.#runs) {
      if (left < to - from) return from + left;
      left -= to - from;
    }
    throw new RangeError(`There are only ${this.size} numbers.`);
  }

  #firstEndingAfter(number: number): number {
    let [low, high] = [0, this.#runs.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((this.#runs[middle] as Run).to > number) high = middle;
      else low = middle + 1;
    }
    return low;
  }
}
