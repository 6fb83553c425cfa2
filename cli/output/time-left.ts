import { HOUR, MINUTE } from "../../shared/util/durations.ts";
import { plural } from "../../shared/util/numbers.ts";

/** Before this, the pace is too unsure to go by. */
const SETTLING_MS = 3000;

function roughly(milliseconds: number): string {
  if (milliseconds < 55_000) return plural(Math.max(5, 5 * Math.round(milliseconds / 5000)), "second");
  if (milliseconds < 90 * MINUTE) return plural(Math.round(milliseconds / MINUTE), "minute");
  return plural(Math.round((2 * milliseconds) / HOUR) / 2, "hour");
}

/** Gives ", about 4 minutes left", at the pace since its first call, or nothing while that cannot be told. */
export function timeLeftEstimator(): (done: number, total?: number) => string {
  let first: { at: number; done: number } | undefined;
  return (done, total) => {
    first ??= { at: Date.now(), done };
    const elapsed = Date.now() - first.at;
    if (!total || done >= total || done <= first.done || elapsed < SETTLING_MS) return "";
    return `, about ${roughly(((total - done) * elapsed) / (done - first.done))} left`;
  };
}
