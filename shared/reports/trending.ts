import type { TimeRange } from "../storage/lake/layout.ts";
import type { Lake } from "../storage/lake/reader.ts";
import { CLOCK_ERROR } from "../util/durations.ts";
import type { Filter } from "./filter.ts";
import type { Note } from "./notes.ts";
import { selectionOf } from "./selection.ts";

/** Times and lengths are in milliseconds. */
export interface TrendRequest {
  filter: Filter;
  window: number;
  /** The window's last moment. Left out, it is the time of the newest post. */
  at?: number;
  halfLife?: number;
}

export interface Trend {
  hashtag: string;
  count: number;
  /** With a half-life: the posts, each counting half as much for every half-life of its age. */
  score?: number;
}

export interface Trending {
  /** The window is `after < time <= until`. Left out when no post has a time. */
  window?: { after: string; until: string };
  trends: Trend[];
  /** On how the filter was understood, such as how many of the window's posts lack a label that it names. */
  notes: Note[];
}

/** Nothing for a time beyond the years that have four digits, which a window can reach. */
const written = (time: number): string | undefined => /^[1-9].*/.exec(new Date(time).toJSON())?.[0];

/** The times that a request can count. */
export function rangeOfTrending({ filter, window, at }: TrendRequest): TimeRange {
  if (at === undefined) return filter;
  return { since: written(at - window), until: written(at + 1) };
}

export async function trending(
  lake: Lake,
  { filter, window, at, halfLife }: TrendRequest,
  now: number,
): Promise<Trending> {
  const { where, parameters, notes } = await selectionOf(lake, filter);
  const posts = `(SELECT epoch_ms(created_at) AS moment, created_at, hashtags FROM revisions WHERE ${where})`;
  // Some platforms let the author set a post's time, and one post dated in the future must not carry the window off.
  const newest = `SELECT coalesce(max(moment) FILTER (moment <= $latest), max(moment)) AS moment FROM ${posts}`;
  const end = at ?? (await lake.rows(newest, { ...parameters, latest: now + CLOCK_ERROR }))[0]?.moment;
  if (typeof end !== "number") return { trends: [], notes };

  // Twelve digits, so that the order of adding never breaks a tie.
  const score = halfLife
    ? ", printf('%.11e', fsum(pow(0.5::DOUBLE, ($last - moment) / $halfLife)))::DOUBLE AS score"
    : "";
  const trends = await lake.rows<Trend>(
    `SELECT hashtag, count(*) AS count ${score}
    FROM (
      SELECT unnest(hashtags) AS hashtag, moment FROM ${posts}
      WHERE created_at > make_timestamptz(1000 * $after::BIGINT) AND created_at <= make_timestamptz(1000 * $last::BIGINT))
    GROUP BY hashtag ORDER BY ${halfLife ? "score" : "count"} DESC, max(moment) DESC, hashtag LIMIT ${filter.limit ?? 10}`,
    { ...parameters, after: end - window, last: end, halfLife: halfLife ?? null },
  );
  const inWindow = { ...filter, since: written(end - window + 1), until: written(end + 1) };
  return {
    window: { after: new Date(end - window).toISOString(), until: new Date(end).toISOString() },
    trends,
    notes: notes.length > 0 ? (await selectionOf(lake, inWindow)).notes : [],
  };
}
