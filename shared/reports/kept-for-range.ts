import type { TimeRange } from "../storage/lake/layout.ts";
import type { Lake } from "../storage/lake/reader.ts";

/** For a fact about all of a lake's posts: it is read once in a job, and again only if the lake is widened. */
export function keptForRange<Fact>(read: (lake: Lake) => Promise<Fact>): (lake: Lake) => Promise<Fact> {
  const known = new WeakMap<Lake, { range: TimeRange; fact: Promise<Fact> }>();
  return (lake) => {
    const [range, kept] = [lake.range(), known.get(lake)];
    const fact = kept?.range === range ? kept.fact : read(lake);
    known.set(lake, { range, fact });
    return fact;
  };
}
