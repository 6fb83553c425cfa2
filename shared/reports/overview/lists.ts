// The top lists: from the board with bounds on what its cuts hide, or exactly from the lake.
import { LIST_LENGTH, type ListName, type TopList } from "../../model/board/tally.ts";
import type { Lake } from "../../storage/lake/reader.ts";
import type { Selection } from "../selection.ts";

export interface Leaders {
  /** By count, and within a tier by name. */
  entries: [name: string, count: number][];
  /** Set if the list is not exact: a name that the board lacks has a count of at most this. */
  error?: number;
  /** With `error`, one for each entry. Entries of one tier are too close for their order to be known. */
  bounds?: { atMost: number; tier: number }[];
}

interface Estimate {
  name: string;
  count: number;
  atMost: number;
}

const byName = (a: Estimate, b: Estimate): number => (a.name < b.name ? -1 : 1);

function estimatesOf(parts: readonly TopList[], error: number, name: ListName): Estimate[] {
  const estimates = new Map<string, Estimate>();
  for (const part of parts) {
    for (const [spelling, count] of part.entries) {
      const key = name === "swearers" ? spelling.toLowerCase() : spelling;
      const estimate = estimates.get(key) ?? { name: spelling, count: 0, atMost: error };
      estimates.set(key, estimate);
      if (spelling < estimate.name) estimate.name = spelling;
      estimate.count += count;
      estimate.atMost += count - (part.exactCounts ? (part.error ?? 0) : 0);
    }
  }
  return [...estimates.values()].sort((a, b) => b.count - a.count || b.atMost - a.atMost || byName(a, b));
}

/**
 * Adds up one list of some rows of the board. It ends where an unlisted name could be next, so it may be empty:
 * what it holds is certain to be the top.
 */
export function leadersOnBoard(parts: readonly TopList[], name: ListName): Leaders | undefined {
  if (parts.length === 0) return undefined;
  const error = parts.reduce((sum, part) => sum + (part.error ?? 0), 0);
  const estimates = estimatesOf(parts, error, name);
  const top = estimates.slice(0, LIST_LENGTH);
  const tiers: Estimate[][] = [];
  let highestBelow = estimates.slice(LIST_LENGTH).reduce((highest, { atMost }) => Math.max(highest, atMost), error);
  for (const estimate of top.toReversed()) {
    if (estimate.count >= highestBelow) tiers.unshift([]);
    tiers[0]?.push(estimate);
    highestBelow = Math.max(highestBelow, estimate.atMost);
  }
  const sure = tiers.flatMap((members, tier) => members.sort(byName).map((member) => ({ ...member, tier })));
  const entries = sure.map(({ name, count }): [string, number] => [name, count]);
  const isWhole = error === 0 || sure.length === LIST_LENGTH;
  if (isWhole && sure.every(({ count, atMost }) => count === atMost)) return { entries };
  return { entries, error, bounds: sure.map(({ atMost, tier }) => ({ atMost, tier })) };
}

const OWN_SWEARING = "swear_count > 0 AND kind <> 'repost'";

/** SQL for what `TallySum` counts: a post's names, what it adds to each, and which posts count. */
const LISTED: Record<ListName, { names: string; amount?: string; where: string; key?: string }> = {
  hashtags: { names: "unnest(hashtags)", where: "true" },
  cursedHashtags: { names: "unnest(hashtags)", where: OWN_SWEARING },
  cursedTopics: { names: "unnest(cursed_topics)", where: OWN_SWEARING },
  swearers: {
    names: "coalesce(author, author_id)",
    amount: "swear_count",
    where: OWN_SWEARING,
    key: "lower(spelling)",
  },
  swearWords: { names: "unnest(swear_words)", where: OWN_SWEARING },
};

export async function leadersInLake(lake: Lake, selection: Selection, list: ListName): Promise<Leaders | undefined> {
  const { names, amount = "1", where, key = "spelling" } = LISTED[list];
  const rows = await lake.rows<{ name: string; count: number }>(
    `SELECT min(spelling) AS name, sum(amount) AS count
    FROM (SELECT ${names} AS spelling, ${amount} AS amount FROM revisions WHERE ${where} AND ${selection.where})
    WHERE spelling IS NOT NULL GROUP BY ${key} ORDER BY count DESC, name LIMIT ${LIST_LENGTH}`,
    selection.parameters,
  );
  return rows.length > 0 ? { entries: rows.map(({ name, count }) => [name, count]) } : undefined;
}
