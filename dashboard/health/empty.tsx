import type { VNode } from "preact";
import type { Arrival, Arrivals } from "../../shared/reports/health/arrivals.ts";
import { useApi, useTicks } from "../api.ts";
import { counted, exact, languageName } from "../format.ts";
import { DropZone } from "../pages/load/drop.tsx";
import { hasLake, pageAt } from "../view.ts";
import { Command } from "./command.tsx";
import { isInTrouble, Sources } from "./sources.tsx";
import { type PageHealth, useHealth } from "./use-health.ts";

const SHOWN_LANGUAGES = 3;

function fateOf({ counts, leftOut }: Arrival): string {
  if (!counts) return "its load is under way, or was interrupted.";
  const inOtherLanguages = leftOut.reduce((sum, [, posts]) => sum + posts, 0);
  const commonest = leftOut.toSorted((a, b) => b[1] - a[1]).slice(0, SHOWN_LANGUAGES);
  const languages = commonest.map(([lang, posts]) => `${lang ? languageName(lang) : "no language"} ${exact(posts)}`);
  const fates: [number, string][] = [
    [inOtherLanguages, `left out by the language filter (${languages.join(", ")})`],
    [counts.rejected, "rejected"],
    [counts.notices, "deletes or other notices"],
    [counts.expired ?? 0, "older than the cut-off"],
    [counts.filtered - inOtherLanguages - (counts.expired ?? 0), "already deleted"],
    [counts.stored + counts.duplicates, "stored, but not counted now"],
  ];
  const told = fates.flatMap(([count, fate]) => (count > 0 ? `${exact(count)} ${fate}` : []));
  return `of ${counted(counts.records, "record")}, ${told.join("; ")}.`;
}

const isFiltered = ({ leftOut }: Arrival): boolean => leftOut.length > 0;
/** Whether none of its records is on its way to being stored. */
const isAllDropped = ({ counts }: Arrival): boolean =>
  counts !== undefined && counts.filtered + counts.rejected + counts.notices === counts.records;
const isRejected = ({ counts }: Arrival): boolean => Boolean(counts?.rejected);

function headlineOf({ data }: PageHealth, { arrivals, hasArchive }: Arrivals): string {
  const { sources = [], outages = [], waiting = 0, deadLetters = 0 } = data ?? {};
  if (waiting > 0 && outages.length > 0) return "Posts have come, but the pipeline is paused.";
  if (deadLetters > 0) return "Posts have come, but could not be handled.";
  if (sources.some(isInTrouble)) return "No posts yet: a stream is not delivering.";
  if (arrivals.some(isFiltered) && arrivals.every(isAllDropped)) return "The language filter has left out every post.";
  if (waiting > 0) return "The first posts are on their way.";
  if (sources.some(({ connection }) => connection !== "stopped")) return "Waiting for the stream's first post.";
  if (data?.retention?.before) return "Any posts so far have expired.";
  if (arrivals.some(isRejected) && arrivals.every(isAllDropped)) return "No record could be read as a post.";
  return hasArchive ? "Records have come, but none is a post that counts." : "Nothing to tell yet.";
}

/** Stands in for every page of figures while the collection has no posts, and says why it has none. */
export function EmptyCollection(): VNode {
  const health = useHealth();
  const { data, error } = useApi<Arrivals>("arrivals", {}, useTicks(hasLake ? 2000 : 10_000));
  if (!(data || error) || !(health.data || health.error))
    return <div class="state waiting" role="status" aria-label="Loading" />;
  const { arrivals = [], hasArchive = false } = data ?? {};
  return (
    <div class="sheet">
      <h1 class="headline">{headlineOf(health, { arrivals, hasArchive })}</h1>
      {health.data && health.data.sources.length > 0 && <Sources {...health.data} />}
      {arrivals.map((arrival, at) => (
        <p key={at}>
          <b>
            <bdi>{arrival.file ?? "Lately"}</bdi>:
          </b>{" "}
          {fateOf(arrival)}
        </p>
      ))}
      {(arrivals.some(isFiltered) || (hasArchive && arrivals.length === 0 && health.data?.waiting === 0)) && (
        <p>
          Posts in other languages are kept in the archive. To bring them in, run <Command>replay --lang all</Command>
        </p>
      )}
      {arrivals.some(isRejected) && (
        <p>
          <a href={pageAt("pipeline")}>Pipeline gives each rejected record's line and cause.</a>
        </p>
      )}
      <DropZone />
      <div class="stack about">
        {hasLake && (
          <p>
            In a terminal, load a file or a folder with <Command>ingest FILE</Command>
          </p>
        )}
        <p>
          Or follow a live source with <Command>stream bluesky</Command>
        </p>
        <p>The page fills by itself as posts arrive.</p>
      </div>
    </div>
  );
}
