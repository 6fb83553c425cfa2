import { countsByName } from "../../model/board/measures.ts";
import type { BoardRow } from "../../model/board/row.ts";
import { type Breakdown, type ListName, type Tally, topOf } from "../../model/board/tally.ts";
import { type Columns, STRING_LIMIT } from "./table.ts";

/** Table Storage takes a whole number with no declared type as a 32-bit integer, which a count could overflow. */
export const int64 = (count: number): { value: string; type: "Int64" } => ({ value: String(count), type: "Int64" });

/** As many of the records as one property holds. */
function jsonList(records: readonly object[]): string {
  let room = STRING_LIMIT - 2;
  const fitting: string[] = [];
  for (const record of records) {
    const json = JSON.stringify(record);
    room -= json.length + 1;
    if (room < 0) break;
    fitting.push(json);
  }
  return `[${fitting.join(",")}]`;
}

function groups(tally: Tally, breakdown: Breakdown): string {
  const records = (tally.breakdowns[breakdown] ?? []).map(([name, counts]) => {
    const { posts, positive, neutral, negative, checked, vulgar } = countsByName(counts);
    return { name, posts, positive, neutral, negative, checked, vulgar };
  });
  return jsonList(records.sort((a, b) => b.posts - a.posts));
}

function top(tally: Tally, list: ListName): string {
  const { entries = [], error = 0 } = topOf(tally.lists[list]) ?? {};
  return jsonList(entries.map(([name, count]) => ({ name, count, error })));
}

/** Table Storage has no dates before 1601. */
function times(period: string): Columns {
  if (period < "1601") return {};
  const start = `${period}${"0000-01-01T00:00:00Z".slice(period.length)}`;
  return { start: new Date(start), date: new Date(start.slice(0, 10)) };
}

/** What Power BI and Excel read. Tattletale itself reads only the packed tally beside them. */
export function reportColumns({ level, period, tally }: BoardRow): Columns {
  const totals = countsByName(tally.totals);
  const counts = { ...totals, scored: totals.positive + totals.neutral + totals.negative };
  return {
    level,
    ...times(period),
    // A measure that the row does not know is left out, and so is empty in a report.
    ...Object.fromEntries(
      Object.entries(counts).flatMap(([measure, count]) => (count === null ? [] : [[measure, int64(count)]])),
    ),
    countries: groups(tally, "countries"),
    languages: groups(tally, "languages"),
    hashtags: top(tally, "hashtags"),
    swearWords: top(tally, "swearWords"),
  };
}
