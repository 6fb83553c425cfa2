/**
 * Deals items out to folds so that a group is never parted, and each fold has about its share of every class, as
 * scikit-learn's StratifiedGroupKFold does. Groups of one size are dealt in the order given, so shuffle the items first.
 */
export function foldsOf(codes: readonly number[], groups: readonly number[], folds: number): number[] {
  const members = new Map<number, number[]>();
  for (const [item, group] of groups.entries()) {
    const items = members.get(group) ?? [];
    items.push(item);
    members.set(group, items);
  }
  const filled = Array.from({ length: folds }, () => ({ size: 0, ofClass: [] as number[] }));
  const foldOfItem = codes.map(() => 0);
  for (const items of [...members.values()].sort((a, b) => b.length - a.length)) {
    const own = items.map((item) => codes[item] as number);
    // The fold with the fewest items of this group's classes takes it. Size only breaks a tie.
    const crowding = filled.map(({ size, ofClass }) =>
      own.reduce((total, code) => total + (ofClass[code] ?? 0), size / (codes.length + 1)),
    );
    const fold = crowding.indexOf(Math.min(...crowding));
    const taker = filled[fold] as (typeof filled)[number];
    taker.size += items.length;
    for (const code of own) taker.ofClass[code] = (taker.ofClass[code] ?? 0) + 1;
    for (const item of items) foldOfItem[item] = fold;
  }
  return foldOfItem;
}
