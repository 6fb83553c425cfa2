export async function collect<Value>(values: AsyncIterable<Value>): Promise<Value[]> {
  const all: Value[] = [];
  for await (const value of values) all.push(value);
  return all;
}

export function slices<Value>(values: readonly Value[], length: number): Value[][] {
  return Array.from({ length: Math.ceil(values.length / length) }, (_, index) =>
    values.slice(index * length, (index + 1) * length),
  );
}

/** Cuts a list into runs whose sizes add up to at most `most`. A value larger than that is a run by itself. */
export function groupsBySize<Value>(
  values: readonly Value[],
  sizeOf: (value: Value) => number,
  most: number,
): Value[][] {
  const groups: Value[][] = [];
  let total = 0;
  for (const value of values) {
    const size = sizeOf(value);
    if (groups.length === 0 || total + size > most) {
      groups.push([]);
      total = 0;
    }
    groups.at(-1)?.push(value);
    total += size;
  }
  return groups;
}
