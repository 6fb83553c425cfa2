import type { Input, Stage } from "../analysers/analyser.ts";
import { runAnalysers } from "../analysers/run.ts";
import type { Ports } from "../ports/index.ts";
import { loadSettings } from "../storage/settings.ts";
import { serviceCache } from "./service-cache.ts";

/** Runs a stage's analysers with the collection's settings and services. */
export async function analyseBatch<S extends Stage>(
  stage: S,
  posts: readonly (Input<S> | null | undefined)[],
  ports: Ports,
  entities?: boolean,
): ReturnType<typeof runAnalysers<S>> {
  return runAnalysers(stage, posts, {
    settings: await loadSettings(ports.blobs),
    services: serviceCache(ports),
    entities,
    stopping: ports.stopping,
  });
}
