import type { VNode } from "preact";
import type { Pulse } from "../../shared/adapters/http/pulse.ts";
import type { Health } from "../../shared/reports/health/health.ts";
import type { Fetched } from "../api.ts";
import { duration, moment } from "../format.ts";
import { zoneName } from "../zone.ts";
import { briefly, isInTrouble } from "./sources.tsx";
import { useHealth } from "./use-health.ts";

const LIVE_MILLISECONDS = 150_000;

/** Posts also come from producers that report nothing, so only a stream that has just ended speaks against it. */
const mayBeLive = ({ sources, now }: Health): boolean =>
  sources.some(({ connection }) => connection === "connected") ||
  sources.every(({ connection, since }) => connection === "stopped" && now - since > LIVE_MILLISECONDS);

/** The masthead's few words on whether the figures are up to date. */
export function Freshness({ pulse: { data, error } }: { pulse: Fetched<Pulse> }): VNode | null {
  const health = useHealth();
  const troubled = health.data?.sources.find(isInTrouble);
  const trouble =
    error || health.error ? "Not updating" : health.data?.outages.length ? "Paused" : troubled && briefly(troubled);
  if (trouble) return <span class="about freshness lost">{trouble}</span>;
  if (!data?.newest) return null;
  const age = (time: string): number => Date.parse(data.now) - Date.parse(time);
  const live = age(data.newest) < LIVE_MILLISECONDS && health.data !== undefined && mayBeLive(health.data);
  return (
    <span class={`about freshness${live ? " live" : ""}`}>
      {live ? "Live" : `Newest post ${moment(data.newest)} ${zoneName()}`}
      {!live && data.loadedAt && <span> · loaded {duration(age(data.loadedAt))} ago</span>}
    </span>
  );
}
