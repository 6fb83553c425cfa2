import type { ComponentChildren, VNode } from "preact";
import { counted } from "../format.ts";
import { hasLake, pageAt, param } from "../view.ts";
import { Message } from "./command.tsx";
import { briefly, isInTrouble, storyOf } from "./sources.tsx";
import { useHealth } from "./use-health.ts";

/** Only the title is announced, since the rest may count seconds. */
const Warning = ({ title, children }: { title: string; children: ComponentChildren }): VNode => (
  <p class="notice warning">
    <b role="status">{title}</b> {children}
  </p>
);

/** Above every page: whatever makes its figures short or stale, why, and what to do. */
export function Warnings({ showsSources }: { showsSources: boolean }): VNode | null {
  const { data, error } = useHealth();
  if (error) {
    return (
      <Warning title="This page is not updating.">
        <Message>{error}</Message>
      </Warning>
    );
  }
  if (!data) return null;
  const { outages, sources, deadLetters, waiting, retention, now } = data;
  return (
    <>
      {outages.map((cause) => (
        <Warning key={cause} title={`The pipeline is paused${waiting > 0 ? ", so figures may be short" : ""}.`}>
          <Message>{cause}</Message> Nothing is lost, and it keeps trying.
          {hasLake && /\b[A-Z]+_[A-Z_]+\b/.test(cause) && " After changing a variable, start the command again."}
        </Warning>
      ))}
      {showsSources &&
        sources.filter(isInTrouble).map((source) => (
          <Warning key={`${source.name} ${source.startedAt}`} title={`${briefly(source)}.`}>
            {storyOf(source, now)}
          </Warning>
        ))}
      {deadLetters > 0 && param("page") !== "pipeline" && (
        <Warning title="These figures may be short.">
          {counted(deadLetters, "message")} of posts or counts could not be handled. Nothing is lost:{" "}
          <a href={pageAt("pipeline")}>see the cause and the remedy</a>.
        </Warning>
      )}
      {retention?.warning && (
        <Warning title="Older posts are still here.">
          <Message>{retention.warning}</Message>
        </Warning>
      )}
      {retention?.before && (
        <p class="notice">
          Posts from before {retention.before.slice(0, 16).replace("T00:00", "").replace("T", " ")} (UTC) have expired
          {retention.retainDays && `: this collection keeps posts for ${counted(retention.retainDays, "day")}`}.
        </p>
      )}
    </>
  );
}
