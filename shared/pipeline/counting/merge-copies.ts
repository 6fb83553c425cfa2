// A platform's record replaces a lower copy whole. A table's row holds only some columns, so each part of the post and
// each cell of `extra` comes from the highest copy that has a column for it. The order of arrival makes no difference.
import type { Item } from "../../model/messages.ts";
import { type Layer, OPTIONAL_PARTS, type Part } from "../../model/row-columns.ts";
import type { PostDocument } from "../../ports/post-store.ts";
import { asRowVersion, cellRank, EXPIRED, fullReplaysOf, isSameReading } from "./version.ts";

/** One copy of a post, or several that have been merged. */
export type Copy = Pick<PostDocument, "version" | "post" | "layers" | "extra">;

const ALL_PARTS = Object.keys(OPTIONAL_PARTS) as Part[];

export const copyOf = ({ version, post, columns, extra }: Item<NonNullable<Copy["post"]>>): Copy => ({
  version,
  post,
  layers: columns && [{ version, ...columns }],
  extra,
});

type Cells = ReadonlyMap<string, unknown>;
type Side = Copy & { layers: Layer[]; values: Cells };

/** Format 1 kept no layers, so its rows are told from platforms' records by their key or their `extra`. */
const isFromTable = (key: string, { layers, post }: Copy): boolean =>
  layers !== undefined || (post !== undefined && (key.startsWith("table:") || post.extra !== undefined));

function sideOf(key: string, copy: Copy): Side {
  const values: Cells = new Map(Object.entries(JSON.parse(copy.post?.extra ?? copy.extra ?? "{}")));
  if (copy.layers) return { ...copy, layers: copy.layers, values };
  const version = isFromTable(key, copy) ? asRowVersion(copy.version) : copy.version;
  return { ...copy, version, layers: [{ version, parts: ALL_PARTS, cells: [...values.keys()] }], values };
}

/** Gives each name, in any letter case, to the first list that has it. */
function firstComeFirstServed(): <Name extends string>(names: readonly Name[]) => Name[] {
  const taken = new Set<string>();
  return (names) => {
    const free = names.filter((name) => !taken.has(name.toLowerCase()));
    for (const name of free) taken.add(name.toLowerCase());
    return free;
  };
}

const descending = (a: string, b: string): number => (a < b ? 1 : a > b ? -1 : 0);

function merged(stored: Side, given: Side): Copy {
  const top = given.version > stored.version ? given : stored;
  const offers = [stored, given]
    .flatMap((side) => side.layers.map((layer) => ({ side, layer: { ...layer } })))
    .sort((a, b) => descending(a.layer.version, b.layer.version));

  const post: Record<string, unknown> | undefined = top.post && { ...top.post };
  const takeParts = firstComeFirstServed();
  for (const { side, layer } of offers) {
    const from: Record<string, unknown> | undefined = side.post;
    layer.parts = post && from && isSameReading(layer.version, top.version) ? takeParts(layer.parts) : [];
    for (const field of layer.parts.flatMap((part) => OPTIONAL_PARTS[part])) if (post) post[field] = from?.[field];
  }

  // A replay of the whole archive reads every row again, so cells from before it are dropped.
  const fullReplays = Math.max(fullReplaysOf(top.version), ...offers.map(({ layer }) => fullReplaysOf(layer.version)));
  const takeCells = firstComeFirstServed();
  const cells: [string, unknown][] = [];
  for (const { side, layer } of offers.toSorted((a, b) =>
    descending(cellRank(a.layer.version), cellRank(b.layer.version)),
  )) {
    layer.cells = fullReplaysOf(layer.version) === fullReplays ? takeCells(layer.cells) : [];
    for (const name of layer.cells) if (side.values.has(name)) cells.push([name, side.values.get(name)]);
  }

  const { version } = top;
  const extra = cells.length > 0 ? JSON.stringify(Object.fromEntries(cells)) : undefined;
  const layers = offers.map(({ layer }) => layer).filter(({ parts, cells }) => parts.length + cells.length > 0);
  return post ? { version, post: { ...post, extra } as Copy["post"], layers } : { version, layers, extra };
}

/** What to store in place of `stored`. Gives `given` itself where it replaces all of it, and nothing where it adds nothing. */
export function mergeCopies(key: string, stored: Copy | undefined, given: Copy): Copy | undefined {
  if (!stored) return given;
  const isFinal = stored.version >= EXPIRED || given.version >= EXPIRED;
  if (isFinal || !(isFromTable(key, stored) || isFromTable(key, given)))
    return given.version > stored.version ? given : undefined;

  const before = sideOf(key, stored);
  const after = merged(before, sideOf(key, given));
  if (after.version === before.version && JSON.stringify(after.layers) === JSON.stringify(before.layers))
    return undefined;
  const isAllGiven = after.version === given.version && after.layers?.every(({ version }) => version === given.version);
  return isAllGiven ? given : after;
}
