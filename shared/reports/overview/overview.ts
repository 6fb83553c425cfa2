import { isDeepStrictEqual } from "node:util";
import { countsByName, MEASURES, measuresSql, type NamedCounts } from "../../model/board/measures.ts";
import type { BoardRow } from "../../model/board/row.ts";
import { type Breakdown, LISTS, type ListName } from "../../model/board/tally.ts";
import type { Ports } from "../../ports/index.ts";
import type { TimeRange } from "../../storage/lake/layout.ts";
import type { Lake } from "../../storage/lake/reader.ts";
import { UsageError } from "../../util/errors.ts";
import { rowsCovering, summed } from "../board.ts";
import { type Filter, type FilterText, parseFilter, selectingPart } from "../filter.ts";
import type { Zone } from "../periods.ts";
import { wilsonInterval } from "../samples.ts";
import { selectionOf } from "../selection.ts";
import { type Summary, summarise } from "../summary.ts";
import { baselineFor } from "./baseline.ts";
import { toColumns } from "./columns.ts";
import { type Interval, iso, type Span } from "./intervals.ts";
import { type Leaders, leadersInLake, leadersOnBoard } from "./lists.ts";
import { intervalOf, type RangeText, resolveRange, wholeMinutes, zoneOf } from "./range.ts";
import { chooseSeries, readOutages } from "./series.ts";
import { remembering, written } from "./spans.ts";
import { trendingWindow } from "./trending-window.ts";

export interface Group extends NamedCounts {
  name: string;
  /** The 95% lower bound of `ownVulgar / ownChecked`. */
  vulgarAtLeast: number;
}

export interface Overview extends Summary {
  /** Selects exactly the posts that were counted. With no lake, its range is widened to whole minutes. */
  filter: FilterText;
  totals: NamedCounts;
  moods: Group[];
  countries: Group[];
  regions: Group[];
  lists: Partial<Record<ListName, Leaders>>;
  /** The last part of the range: see `trendingWindow`. */
  trending?: { since: string; until: string; posts: number; hashtags?: Leaders };
}

export type LakeReader = <Result>(range: TimeRange, job: (lake: Lake) => Promise<Result>) => Promise<Result>;

type Sources = Pick<Ports, "board" | "keyValues" | "clock">;
type Counted = Omit<Overview, "filter">;

interface Request {
  range: Partial<Span>;
  interval?: Interval;
  zone: Zone;
  window?: Span;
}

const groupOf = (name: string, counts: NamedCounts): Group => ({
  name,
  ...counts,
  vulgarAtLeast: wilsonInterval(counts.ownVulgar, counts.ownChecked).low,
});

const totalsOf = (rows: readonly BoardRow[]): NamedCounts => countsByName(summed(rows, "totals").totals);

const listIn = (rows: readonly BoardRow[], name: ListName): Leaders | undefined =>
  leadersOnBoard(
    rows.flatMap(({ tally }) => tally.lists[name] ?? []),
    name,
  );

async function countOnBoard(sources: Sources, { range, interval: asked, zone, window }: Request): Promise<Counted> {
  const { board, keyValues, clock } = sources;
  const [rows, before, { buckets, ...scale }, outages, latest] = await Promise.all([
    rowsCovering(board, written(range)),
    baselineFor(sources, range, zone),
    chooseSeries(board, range, asked, zone),
    readOutages(keyValues),
    window ? rowsCovering(board, written(window)) : [],
  ]);
  let undated = 0;
  for await (const row of board.read("undated")) undated += countsByName(row.tally.totals).posts;
  const previous = before && totalsOf(await rowsCovering(board, written(before), "totals"));
  const { totals, breakdowns } = summed(rows, "breakdowns");
  const groups = (breakdown: Breakdown): Group[] =>
    (breakdowns[breakdown] ?? []).map(([name, counts]) => groupOf(name, countsByName(counts)));
  return {
    range: written(range),
    totals: countsByName(totals),
    previous: previous?.posts ? previous : undefined,
    undated,
    timeline: { ...scale, columns: toColumns(buckets, { ...scale, zone, range, outages, now: clock.now() }) },
    moods: groups("moods"),
    countries: groups("countries"),
    regions: groups("regions"),
    lists: Object.fromEntries(LISTS.map((name) => [name, listIn(rows, name)])),
    trending: window && {
      since: iso(window.since),
      until: iso(window.until),
      posts: totalsOf(latest).posts,
      hashtags: listIn(latest, "hashtags"),
    },
  };
}

async function trendingInLake(lake: Lake, filter: Filter, window: Span): Promise<Overview["trending"]> {
  const times = { since: iso(window.since), until: iso(window.until) };
  const selection = await selectionOf(lake, { ...filter, ...times });
  const [{ posts = 0 } = {}] = await lake.rows<{ posts?: number }>(
    `SELECT count(*) AS posts FROM revisions WHERE ${selection.where}`,
    selection.parameters,
  );
  return { ...times, posts, hashtags: await leadersInLake(lake, selection, "hashtags") };
}

async function countInLake(lake: Lake, sources: Sources, filter: Filter, request: Request): Promise<Counted> {
  const selection = await selectionOf(lake, filter);
  const rows = await lake.rows<NamedCounts & { breakdown: Breakdown | "all"; name: string | null }>(
    `SELECT CASE WHEN grouping(sentiment) = 0 THEN 'moods' WHEN grouping(region) = 0 THEN 'regions'
        WHEN grouping(country) = 0 THEN 'countries' ELSE 'all' END AS breakdown,
      if(grouping(region) = 0, country || '/' || region, coalesce(sentiment, country)) AS name, ${measuresSql(...MEASURES)}
    FROM revisions WHERE ${selection.where}
    GROUP BY GROUPING SETS ((), (sentiment), (country), (country, region)) ORDER BY name`,
    selection.parameters,
  );
  const groups = (wanted: Breakdown): Group[] =>
    rows.flatMap(({ breakdown, name, ...counts }) => (breakdown === wanted && name ? groupOf(name, counts) : []));
  const all = rows.find(({ breakdown }) => breakdown === "all");
  const lists: Overview["lists"] = {};
  for (const name of LISTS) lists[name] = await leadersInLake(lake, selection, name);
  return {
    ...(await summarise(lake, sources, filter, request.interval)),
    totals: countsByName(MEASURES.map((measure) => all?.[measure] ?? 0)),
    moods: groups("moods"),
    countries: groups("countries"),
    regions: groups("regions"),
    lists,
    trending: request.window && (await trendingInLake(lake, filter, request.window)),
  };
}

/** Counts again, in the lake, each list that the board could only estimate. */
async function withExactLists(
  counted: Counted,
  filter: Filter,
  { window }: Request,
  read: LakeReader,
): Promise<Counted> {
  const inexact = LISTS.filter((name) => counted.lists[name]?.error);
  const recount = counted.trending?.hashtags?.error ? window : undefined;
  if (inexact.length === 0 && !recount) return counted;
  return read(filter, async (lake) => {
    const [selection, lists] = [await selectionOf(lake, filter), { ...counted.lists }];
    for (const name of inexact) lists[name] = await leadersInLake(lake, selection, name);
    const trending = recount ? await trendingInLake(lake, filter, recount) : counted.trending;
    return { ...counted, lists, trending };
  });
}

/**
 * Everything on the Overview page. The board answers what it knows exactly, at the same cost at any volume.
 * The lake, if there is one to `read`, answers the rest: a filter, a range with seconds, and lists that the board has cut.
 */
export async function overview(ports: Sources, query: RangeText & FilterText, read?: LakeReader): Promise<Overview> {
  const sources = { board: remembering(ports.board), keyValues: ports.keyValues, clock: ports.clock };
  const [interval, zone, asked] = [intervalOf(query), zoneOf(query), await resolveRange(sources, query)];
  const range = read ? asked : wholeMinutes(asked);
  const text = selectingPart({ ...query, ...written(range) });
  const filter = parseFilter(text);
  const isFiltered = Object.keys(text).some((name) => !["since", "until", "tz"].includes(name));
  const request = { range, interval, zone, window: await trendingWindow(sources, range, zone) };
  if (!isFiltered && isDeepStrictEqual(range, wholeMinutes(range))) {
    const counted = await countOnBoard(sources, request);
    return { filter: text, ...(read ? await withExactLists(counted, filter, request, read) : counted) };
  }
  if (!read) throw new UsageError("A filter needs the lake, which `tattletale serve --azure` reads.");
  return { filter: text, ...(await read(filter, (lake) => countInLake(lake, sources, filter, request))) };
}
