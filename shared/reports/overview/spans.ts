import { countsByName } from "../../model/board/measures.ts";
import { periodOf, TIME_LEVELS, type TimeLevel } from "../../model/board/periods.ts";
import type { BoardRow } from "../../model/board/row.ts";
import type { Board } from "../../ports/board.ts";
import { endOf, iso, type Span, startOfPeriod } from "./intervals.ts";

export const written = ({ since, until }: Partial<Span>): { since?: string; until?: string } => ({
  since: since === undefined ? undefined : iso(since),
  until: until === undefined ? undefined : iso(until),
});

/** Rows of one level. The span's ends must be ends of its periods. */
export function rowsIn(board: Board, level: TimeLevel, span: Partial<Span>, only?: "totals"): AsyncIterable<BoardRow> {
  const { since, until } = written(span);
  return board.read(level, since && periodOf(level, since), until && periodOf(level, until), only);
}

/** The start of the first or last minute with a post that overlaps these times. */
async function edgeMinute(board: Board, edge: "first" | "last", { since, until }: Span): Promise<number | undefined> {
  async function search([level, ...finer]: TimeLevel[], span: Partial<Span>): Promise<number | undefined> {
    if (!level) return span.since;
    const starts = new Set<number>();
    for await (const { period, tally } of rowsIn(board, level, span, "totals")) {
      const start = startOfPeriod(period);
      if (start >= until) break;
      if (endOf(level, start) > since && countsByName(tally.totals).posts > 0) starts.add(start);
    }
    for (const start of edge === "first" ? starts : [...starts].reverse()) {
      const found = await search(finer, { since: start, until: endOf(level, start) });
      if (found !== undefined) return found;
    }
    return undefined;
  }
  return search(TIME_LEVELS.toReversed(), {});
}

export const oldestMinute = (board: Board, since = -Infinity): Promise<number | undefined> =>
  edgeMinute(board, "first", { since, until: Infinity });

export const newestMinute = (board: Board, until = Infinity): Promise<number | undefined> =>
  edgeMinute(board, "last", { since: -Infinity, until });

/** A board for one report, which reads each run of rows once however many of its parts want it. */
export function remembering(board: Board): Board {
  const runs = new Map<string, { rows: AsyncIterator<BoardRow>; read: Promise<IteratorResult<BoardRow>>[] }>();
  return {
    write: (row) => board.write(row),
    remove: (place) => board.remove(place),
    async *read(level, from, to, only) {
      const whole = [level, from, to].join();
      const key = only && !runs.has(whole) ? `${whole},${only}` : whole;
      const run = runs.get(key) ?? { rows: board.read(level, from, to, only)[Symbol.asyncIterator](), read: [] };
      runs.set(key, run);
      for (let index = 0; ; index++) {
        run.read[index] ??= run.rows.next();
        const { done, value } = await (run.read[index] as Promise<IteratorResult<BoardRow>>);
        if (done) return;
        yield value;
      }
    },
  };
}
