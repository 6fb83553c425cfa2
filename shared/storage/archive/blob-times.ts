// When a raw blob's records expire. Its manifest keeps the range, so that expiry opens only the blobs that it must.
import type { Notice, Reading } from "../../platforms/reading.ts";
import { DAY } from "../../util/durations.ts";
import { arrivalDateOf } from "./raw.ts";

export interface BlobTimes {
  /** ISO times, left out if nothing in the blob expires by the cut-off. */
  oldest?: string;
  newest?: string;
  /** Some of its posts have no time, or an impossible one, and so go by the day of their arrival. */
  hasUndated?: true;
  /** It holds deletes from a platform. They outlast the cut-off, and only `retainDays` drops them. */
  hasDeletes?: true;
  /** It holds notices of Bluesky handles. */
  hasHandles?: true;
}

export const isPlatformDelete = ({ type }: Notice): boolean => type === "delete" || type === "delete-account";

/** Gives one blob's records their times. Nothing was written after it arrived, so that day stands in for a missing time. */
export class RecordTimes {
  /** The last moment of the day on which the blob arrived. */
  readonly arrival: string;
  readonly times: BlobTimes = {};
  /** A wrong time zone can put a post hours ahead, but no further than this. */
  readonly #latest: string;

  constructor(blob: string) {
    this.arrival = `${arrivalDateOf(blob) ?? "9999-01-01"}T23:59:59.999Z`;
    this.#latest = new Date(Date.parse(this.arrival) + DAY).toISOString();
  }

  isDated(time: string | undefined): time is string {
    return time !== undefined && time <= this.#latest;
  }

  ofPost(time: string | undefined): string {
    return this.isDated(time) ? time : this.arrival;
  }

  /** Nothing for a delete or a request to forget, which must go on holding. */
  of(reading: Reading): string | undefined {
    if (reading.kind === "post") return this.ofPost(reading.post.created_at);
    if (reading.kind === "rejected") return this.arrival;
    const { notice } = reading;
    if (notice.type === "forget" || isPlatformDelete(notice)) return undefined;
    // A handle that was seen at no known time has 0 or 1.
    const seenAt = notice.type === "identity" ? Math.max(...notice.handles.map(({ at }) => at)) : 0;
    return seenAt > 1 && seenAt < Date.parse(this.arrival) ? new Date(seenAt).toISOString() : this.arrival;
  }

  /** Takes the record into `times`, and gives its own. */
  add(reading: Reading): string | undefined {
    const { times } = this;
    const time = this.of(reading);
    if (reading.kind === "post" && time !== reading.post.created_at) times.hasUndated = true;
    if (reading.kind === "notice" && isPlatformDelete(reading.notice)) times.hasDeletes = true;
    if (reading.kind === "notice" && reading.notice.type === "identity") times.hasHandles = true;
    if (time === undefined) return undefined;
    if (times.oldest === undefined || time < times.oldest) times.oldest = time;
    if (times.newest === undefined || time > times.newest) times.newest = time;
    return time;
  }
}

export const holdsExpired = ({ oldest }: BlobTimes, before: string | undefined): boolean =>
  oldest !== undefined && before !== undefined && oldest < before;

/** The times of a blob that is merged from these. Nothing, if those of any are not known. */
export function mergedTimes(parts: readonly (BlobTimes | undefined)[]): BlobTimes | undefined {
  if (!parts.every((part) => part !== undefined)) return undefined;
  const ends = parts.flatMap(({ oldest, newest }) => (oldest && newest ? [oldest, newest] : [])).sort();
  return { ...Object.assign({}, ...parts), oldest: ends[0], newest: ends.at(-1) };
}
