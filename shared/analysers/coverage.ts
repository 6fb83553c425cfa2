// Which languages can be read, as the registry has it.
import { ANALYSERS } from "./registry.ts";

/** What an analyser of any stage says of itself. */
export interface Entry {
  name: string;
  task: string;
  languages?: readonly string[];
  swearLanguages?: readonly string[];
  provider?: string;
  isChosen?: unknown;
  service?: object;
}

/** The languages whose posts get a mood with no setting, key or download. */
export const moodLanguages = (entries: readonly Entry[] = ANALYSERS): string[] =>
  entries.flatMap(({ task, languages = [], provider, isChosen }) =>
    task === "sentiment" && !provider && !isChosen ? languages : [],
  );

export const swearLanguages = (entries: readonly Entry[] = ANALYSERS): string[] =>
  entries.flatMap((entry) => entry.swearLanguages ?? []);
