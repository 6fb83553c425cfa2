import { outagesOfStages } from "../../pipeline/activity.ts";
import { deadIn, readBacklog } from "../../pipeline/backlog.ts";
import { STAGES } from "../../pipeline/topology.ts";
import type { Ports } from "../../ports/index.ts";
import { readSources, type SourceState } from "../../storage/bookkeeping/live-sources.ts";
import { loadSettings } from "../../storage/settings.ts";
import { messageOf } from "../../util/errors.ts";
import { type Retention, retentionOf } from "../retention.ts";

/** Whatever may make the figures short or stale right now. */
export interface Health {
  sources: SourceState[];
  /** The causes for which the pipeline cannot go on. */
  outages: string[];
  /** Messages on the queues, and signals to the entities. */
  waiting: number;
  deadLetters: number;
  retention: Retention | null;
  now: number;
}

/** `known` are outages that the caller has seen itself. A full disk, for one, leaves no trace in the collection. */
export async function health(ports: Ports, known: readonly string[] = []): Promise<Health> {
  const now = ports.clock.now();
  const [sources, { depths, waiting }, ofStages, ofSettings] = await Promise.all([
    readSources(ports.keyValues, now),
    readBacklog(ports),
    outagesOfStages(ports.keyValues, now),
    loadSettings(ports.blobs).then(() => [], messageOf),
  ]);
  const holdingWork = ofStages.flatMap(({ stage, cause }) =>
    depths.some((depth) => depth.queue === STAGES[stage].queue && depth.waiting > 0) ? cause : [],
  );
  return {
    sources,
    outages: [...new Set([ofSettings, holdingWork, known].flat())],
    waiting,
    deadLetters: deadIn(depths),
    retention: await retentionOf(ports),
    now,
  };
}
