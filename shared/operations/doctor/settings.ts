import { isNamedIn } from "../../analysers/analyser.ts";
import { ANALYSERS } from "../../analysers/registry.ts";
import { moodModelsFor } from "../../analysers/transformers/mood-choice.ts";
import type { Settings } from "../../model/settings.ts";
import type { ServiceName } from "../../ports/services.ts";
import { DEFAULT_LANGUAGES } from "../../storage/archive/manifests.ts";
import { listed } from "../../util/lists.ts";
import { type Finding, ok, warning } from "./check.ts";

/** Opening one of these checks its key and address, and calls nothing. */
export const servicesOf = (settings: Settings): ServiceName[] =>
  ANALYSERS.flatMap((analyser) => (analyser.service && isNamedIn(settings, analyser) ? analyser.service.name : []));

/** Runs each transformer that the settings choose, if it is on this machine already. */
export async function examineTransformers(settings: Settings): Promise<Finding> {
  const [{ NotDownloadedError }, { findModel }, { loadMoodModel }] = await Promise.all([
    import("../../analysers/transformers/hub.ts"),
    import("../../analysers/transformers/model-files.ts"),
    import("../../analysers/transformers/mood.ts"),
  ]);
  const models = moodModelsFor(settings, settings.languages ?? DEFAULT_LANGUAGES);
  const absent: string[] = [];
  for (const model of models) {
    try {
      await findModel(model, { isOffline: true });
      await (await loadMoodModel(model)).moodOf("What a wonderful day");
    } catch (error) {
      if (!(error instanceof NotDownloadedError)) throw error;
      absent.push(model);
    }
  }
  return absent.length > 0
    ? warning(`Not downloaded yet, so the next load needs the network: ${listed(absent)}.`)
    : ok(`Loaded and tried: ${listed(models) || "none is needed"}.`);
}
