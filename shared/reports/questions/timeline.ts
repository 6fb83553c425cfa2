import { weightedMeasuresSql } from "../../model/board/measures.ts";
import type { Lake } from "../../storage/lake/reader.ts";
import type { Row } from "../../storage/lake/values.ts";
import { InputError } from "../../util/errors.ts";
import { conditionFor } from "../conditions.ts";
import { coverageOf } from "../coverage.ts";
import { dominanceColumns, holdBuckets, noteDominance, type Origin, originsFor } from "../dominance.ts";
import { type Field, findField, nameOfGroup } from "../fields.ts";
import type { Filter } from "../filter.ts";
import { leadingGroups, membersOf, noteUngrouped, type PostsToGroup, postsToGroup } from "../groups/grouped-posts.ts";
import { groupLargest } from "../groups/largest-groups.ts";
import { CORRECTED_COLUMN, type Correction, correctGroups, tallyColumns } from "../learning/corrected-shares.ts";
import { learntLabelOf } from "../learning/learnt-label.ts";
import { figure, moreRowsNote, type Note } from "../notes.ts";
import { LENGTHS } from "../overview/intervals.ts";
import { parseCount } from "../parse.ts";
import { type Period, type PeriodUnit, parseZone, periodsBetween } from "../periods.ts";
import { noteMissingAmong, postsToReread, type SelectedPosts } from "../selected-posts.ts";
import type { Selection } from "../selection.ts";
import { MOODS } from "../shares.ts";
import {
  MEAN_SCORE,
  MOOD_COLUMNS,
  MOOD_NOTE,
  nameColumn,
  POSTS_COLUMN,
  RATE,
  RATE_NOTE,
  SWEARING_COLUMNS,
} from "./measures.ts";
import { type AnswerColumn, defineQuestion, oneOf } from "./question.ts";

const UNITS: readonly PeriodUnit[] = ["minute", "hour", "day", "month"];
const MOST_PERIODS = 100_000;
const MOST_NAMED = 8;
/** Lines that cross each other need fewer points to be readable. */
const READABLE_PERIODS = { whole: 200, split: 100 };

const MEASURES: AnswerColumn[] = [POSTS_COLUMN, ...MOOD_COLUMNS, ...SWEARING_COLUMNS];

const iso = (at: number): string => new Date(at).toISOString();

/** The filter's range where it gives one, and otherwise that of the posts. */
async function rangeOf(
  lake: Lake,
  filter: Filter,
  { table, parameters }: SelectedPosts,
): Promise<[from: number, to: number]> {
  const [span] = await lake.rows<{ first: string | null; last: string | null }>(
    `SELECT min(created_at) AS first, max(created_at) AS last FROM ${table}`,
    parameters,
  );
  return [
    Date.parse(filter.since ?? span?.first ?? ""),
    filter.until ? Date.parse(filter.until) : Date.parse(span?.last ?? "") + 1,
  ];
}

function refuseTooMany(from: number, to: number, unit: PeriodUnit): void {
  const count = Math.ceil((to - from) / LENGTHS[unit]);
  if (count <= MOST_PERIODS) return;
  throw new InputError(
    (option) =>
      `From ${iso(from).slice(0, 10)} to ${iso(to).slice(0, 10)} there are ${figure(count)} ${unit}s, and a timeline has ` +
      `at most ${figure(MOST_PERIODS)}: narrow it with ${option("since")} and ${option("until")}` +
      (unit === "month" ? "." : `, or use a longer ${option("by")}.`),
  );
}

function refuseTooManyRows(periods: number, groups: number): void {
  if (groups < 2 || periods * groups <= MOST_PERIODS) return;
  throw new InputError(
    (option) =>
      `${figure(groups)} groups in ${figure(periods)} periods make over ${figure(MOST_PERIODS)} rows: ` +
      `ask for fewer ${option("groups")}, or use a longer ${option("by")}.`,
  );
}

/** Bisecting more runs than this takes longer to plan than a small collection takes to read. */
const MOST_RUNS = 8;

/** As `periodNumber`, if dividing by the periods' mean length is never out by more than one, as with months. */
function byMeanLength(periods: readonly Period[]): string | undefined {
  const edges = [...periods.map(({ start }) => start), (periods.at(-1) as Period).end];
  const [first, last] = [edges[0], edges.at(-1)] as [number, number];
  const mean = Math.ceil((last - first) / periods.length);
  if (edges.some((edge, at) => Math.abs(edge - first - at * mean) >= mean)) return undefined;
  const guess = `((moment - (${first})) // ${mean})`;
  const isBefore = (edge: 1 | 2): string => `(moment < ('[${edges}]'::BIGINT[])[${guess} + ${edge}])::INTEGER`;
  return `${guess} + 1 - ${isBefore(1)} - ${isBefore(2)}`;
}

/** SQL for the index in `periods` of the one that holds `moment`. */
function periodNumber(periods: readonly Period[]): string {
  // Consecutive periods of equal length form a run, within which a post's period is found by division. There are few
  // runs, since lengths differ only between months and when the clocks change, so the SQL finds the run by bisection.
  const runs: [start: number, length: number, first: number][] = [];
  for (const [number, { start, end }] of periods.entries()) {
    if (runs.at(-1)?.[1] !== end - start) runs.push([start, end - start, number]);
  }
  const numberIn = (among: typeof runs): string => {
    const half = among.length >> 1;
    const [start, length, first] = among[half] as (typeof runs)[number];
    if (half === 0) return `${first} + (moment - (${start})) // ${length}`;
    return `if(moment < ${start}, ${numberIn(among.slice(0, half))}, ${numberIn(among.slice(half))})`;
  };
  if (runs.length === 0) return "0";
  return (runs.length > MOST_RUNS && byMeanLength(periods)) || numberIn(runs);
}

/**
 * The posts of the periods. `place` is the index of a post's row, and the rows go by period and then by group, the
 * largest first. Unless the table `hasOthers`, which are undated or earlier, the groups are found without reading times.
 */
async function placePosts(
  lake: Lake,
  selection: Selection,
  { table, parameters, shortcut }: PostsToGroup,
  periods: readonly Period[],
  hasOthers: boolean,
  split: { field: Field; groups: number } | undefined,
): Promise<SelectedPosts & { groups?: string[]; notes: Note[]; correction?: Correction }> {
  const isWithin = hasOthers ? `created_at >= make_timestamptz(${periods[0]?.start ?? "NULL"}::BIGINT * 1000)` : "true";
  const inPeriods = (name: string): string => `(SELECT (${periodNumber(periods)})::INTEGER AS ${name}, *
    FROM (SELECT epoch_us(created_at) // 1000 AS moment, * FROM ${table} WHERE ${isWithin}))`;
  if (!split) return { table: inPeriods("place"), parameters, notes: [] };
  const { field, groups } = split;
  const grouped = await groupLargest(lake, field, { table: inPeriods("period"), parameters, shortcut }, groups + 1);
  const leaders = await leadingGroups(lake, grouped, "posts", groups + 1);
  const shown = leaders.slice(0, groups);
  const members = await membersOf(lake, grouped, shown);
  const learnt = learntLabelOf(field);
  const correction =
    learnt &&
    (await correctGroups(lake, learnt, {
      from: `FROM ${inPeriods("place")}`,
      parameters,
      chosenBy: selection.where,
      unit: "period",
    }));
  const notes = [...field.notes, ...(correction?.notes ?? []), ...(await noteUngrouped(lake, grouped))];
  if (leaders.length > groups) {
    const remedy = { option: "groups", effect: "gives more" };
    notes.push({ kind: "left-out", text: `Only the ${groups} largest groups are shown.`, values: { groups }, remedy });
  }
  return {
    table: `(SELECT * REPLACE (period * ${shown.length} + place AS place) FROM ${members.table})`,
    parameters: members.parameters,
    groups: shown.map(({ spellings }) => spellings[0] as string),
    notes,
    correction,
  };
}

/** Each row's measures by its `place`, and the `buckets` for `noteDominance`, from one reading of the posts. */
async function measure(lake: Lake, posts: SelectedPosts, origins: readonly Origin[]) {
  const buckets = await holdBuckets(lake, posts, origins, {
    kinds: { row: [], alike: ["sentiment", "swear_count"] },
    aggregates: [MEAN_SCORE],
  });
  const counts = weightedMeasuresSql("alike", "posts", ...MOODS, "checked", "vulgar", "swears");
  const totals = await lake.rows(
    `FROM (SELECT place, mean_score FROM ${buckets} WHERE kind = 'row') JOIN (
      SELECT place, ${counts}, ${RATE}
      FROM (SELECT place, sentiment, swear_count, posts AS alike FROM ${buckets} WHERE kind = 'alike') GROUP BY place) USING (place)`,
  );
  return { measured: new Map(totals.map((row) => [row.place, row])), buckets };
}

function notePartial(periods: readonly Period[], coverage: readonly number[], unit: PeriodUnit): Note[] {
  const partial = periods.flatMap(({ label }, at) => {
    const covered = coverage[at] ?? 1;
    return covered > 0 && covered < 1 ? `${label} (${covered < 0.01 ? "under 1" : Math.floor(100 * covered)}%)` : [];
  });
  const uncollected = coverage.filter((covered) => covered === 0).length;
  const more = partial.length > MOST_NAMED ? `, and ${figure(partial.length - MOST_NAMED)} more` : "";
  const text = [
    partial.length > 0 &&
      `Only part of these ${unit}s was collected or selected, so their counts are low: ${partial.slice(0, MOST_NAMED).join(", ")}${more}.`,
    uncollected > 0 &&
      `Nothing seems to have been collected in ${figure(uncollected)} of the ${unit}s, so a zero there does not mean silence.`,
  ]
    .filter(Boolean)
    .join(" ");
  return text ? [{ kind: "caution", text, values: { partial: partial.length, uncollected } }] : [];
}

export const timeline = defineQuestion({
  label: "Timeline",
  summary: "posts, mood and swearing over time",
  title: "How do posts, mood and swearing change over time?",
  ownWords: false,
  limit: Infinity,
  options: {
    by: { label: "Grouped by", help: "the length of a period", ...oneOf(UNITS) },
    split: {
      label: "Split by",
      help: "a field or a column of your own, for a line for each of its largest groups",
      placeholder: "field",
      example: "hashtag",
      parse: (text) => text,
    },
    groups: {
      label: "Groups",
      help: "how many groups a split shows",
      placeholder: "number",
      default: "8",
      parse: parseCount,
    },
  },
  async answer(lake, { filter, selection, limit, by, gaps, ...asked }) {
    const tz = filter.tz ?? "UTC";
    const field = asked.split ? await findField(lake, asked.split, tz) : undefined;
    const origins = originsFor(filter.kind).filter((origin) => origin === "text" || field?.name !== "author");
    const learnt = field && learntLabelOf(field);
    const columns = [
      "created_at",
      "sentiment_score",
      dominanceColumns(origins),
      ...(learnt ? [tallyColumns(learnt)] : []),
    ];
    const all = await (field
      ? postsToGroup(lake, selection, field, columns)
      : postsToReread(lake, selection, columns.join()));
    const [first, to] = await rangeOf(lake, filter, all);
    const readable = READABLE_PERIODS[field ? "split" : "whole"];
    const unit = by ?? UNITS.find((each) => to - first <= readable * LENGTHS[each]) ?? "month";
    const from = Math.max(first, to - (limit + 1) * LENGTHS[unit]);
    if (from < to) refuseTooMany(from, to, unit);
    const periods = periodsBetween(from, to, unit, parseZone(tz, "tz")).slice(-limit);
    const cut = (periods[0]?.start ?? first) > first;
    const undated = await noteMissingAmong(lake, all, "created_at", "time");
    const hasOthers = cut || undated.length > 0 || periods.length === 0;
    const posts = await placePosts(lake, selection, all, periods, hasOthers, field && { field, groups: asked.groups });
    const groups = posts.groups ?? [undefined];
    refuseTooManyRows(periods.length, groups.length);
    const { measured, buckets } = await measure(lake, posts, origins);
    const selected = {
      start: filter.since ? Date.parse(filter.since) : -Infinity,
      end: filter.until ? Date.parse(filter.until) : Infinity,
    };
    const coverage = await coverageOf(lake, periods, selected, gaps);
    const points = periods.flatMap((period, at) =>
      groups.map((group) => ({ ...period, group, covered: coverage[at] ?? 1 })),
    );
    const dominance = await noteDominance(lake, selection, posts, {
      names: points.map(({ label, group }) => (field && group ? `${label}, ${nameOfGroup(field, group)}` : label)),
      shares: ["positive", "negative", "vulgar"],
      origins,
      buckets,
    });
    const rows = points.map(({ label, start, group, covered }, place): Row => {
      const row: Row = { period: label, start: iso(start), ...(group !== undefined && { group }) };
      for (const { key, type } of MEASURES) row[key] = measured.get(place)?.[key] ?? (type === "count" ? 0 : null);
      const marks = [
        covered < 1 && (covered > 0 || row.posts ? "partial" : "not collected"),
        dominance.rows.has(place) && "dominated",
      ];
      const corrected = posts.correction?.cellsOf(Math.floor(place / groups.length), group ?? "");
      return { ...row, ...corrected, partial: covered < 1, caution: marks.filter(Boolean).join(", ") || null };
    });
    return {
      columns: [
        { key: "period", title: `${unit.replace(/^./, (letter) => letter.toUpperCase())} (${tz})`, type: "text" },
        ...(field ? [{ ...nameColumn(field.name), key: "group", format: field.format }] : []),
        ...MEASURES,
        ...(rows.some(({ corrected_share }) => typeof corrected_share === "number") ? [CORRECTED_COLUMN] : []),
        ...(rows.some(({ caution }) => caution) ? [nameColumn("caution")] : []),
      ],
      rows,
      behind: points.map(({ start, end, group }) => ({
        since: iso(Math.max(start, first)),
        until: iso(Math.min(end, to)),
        where: field && group !== undefined ? [conditionFor(field.name, group)] : [],
      })),
      notes: [
        ...notePartial(periods, coverage, unit),
        ...dominance.notes,
        MOOD_NOTE,
        RATE_NOTE,
        ...undated,
        ...posts.notes,
        ...(cut ? [moreRowsNote("last", periods.length)] : []),
      ],
      chart: {
        type: "lines",
        category: "period",
        partial: "partial",
        ...(field
          ? { title: `Posts over time, by ${field.name}`, values: ["posts"], series: "group" }
          : { values: ["posts", "positive", "negative", "vulgar"] }),
      },
    };
  },
});
