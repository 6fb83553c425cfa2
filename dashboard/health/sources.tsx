import type { VNode } from "preact";
import type { Connection, SourceState } from "../../shared/storage/bookkeeping/live-sources.ts";
import { capitalised, counted, duration, languageName } from "../format.ts";

const NAMES: Record<Connection, string> = {
  connecting: "Connecting",
  connected: "Connected",
  holding: "Holding back",
  retrying: "Not connected",
  stopped: "Stopped",
  failed: "Gave up",
  missing: "Not reporting",
};

export const isInTrouble = ({ connection }: SourceState): boolean =>
  !["connecting", "connected", "stopped"].includes(connection);

export const briefly = ({ name, connection }: SourceState): string => `${name}: ${NAMES[connection].toLowerCase()}`;

const sentence = (text = ""): string => capitalised(text).replace(/(?<![.?!])$/, ".");

/** What the connection is doing, why, and what to do about it. */
export function storyOf({ connection, since, cause, retryAt = 0, heardAt }: SourceState, now: number): string {
  const lasted = duration(now - since);
  switch (connection) {
    case "connecting":
      return `It has waited ${lasted} for the server.`;
    case "connected":
      return `Up for ${lasted}. ${heardAt ? `Last heard ${duration(now - heardAt)} ago.` : "Nothing has come yet."}`;
    case "holding":
      return `It has been unable to archive for ${lasted}. ${sentence(cause)}`;
    case "retrying":
      return `Down for ${lasted}: ${cause}. It ${retryAt > now + 1000 ? `tries again in ${duration(retryAt - now)}` : "is trying again"}. If this lasts, check the network and the stream's --url.`;
    case "stopped":
      return `It was stopped ${lasted} ago. Run its command again to resume.`;
    case "failed":
      return `It ended ${lasted} ago. ${sentence(cause)} Then run its command again.`;
    case "missing":
      return `Its command has not been heard from for ${lasted}: it was killed, is suspended, or cannot reach this collection. Run it again to resume.`;
  }
}

function follows({ track, languages }: SourceState): string {
  const kept = languages === "all" ? "every language" : languages.map(languageName).join(", ");
  return `Follows ${track.length > 0 ? track.map((phrase) => `“${phrase}”`).join(", ") : "all that it is sent"}, and keeps ${kept}.`;
}

export const Sources = ({ sources, now }: { sources: readonly SourceState[]; now: number }): VNode => (
  <ul class="entries" aria-label="Sources">
    {sources.map((source) => (
      <li key={`${source.name} ${source.startedAt}`}>
        <p>
          <b>{source.name}</b>{" "}
          <span class={`freshness ${isInTrouble(source) ? "lost" : source.connection === "connected" ? "live" : ""}`}>
            {NAMES[source.connection]}
          </span>
        </p>
        <p>{storyOf(source, now)}</p>
        <p class="about">
          {follows(source)} {counted(source.records, "record")} in this run.
        </p>
      </li>
    ))}
  </ul>
);
