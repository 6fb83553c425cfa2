// What a command does about the settings' mood models before it queues any work.
import { existsSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { moodModelsFor, usesTransformer, withModelsRenamed } from "../../shared/analysers/transformers/mood-choice.ts";
import type { Settings } from "../../shared/model/settings.ts";
import { InputError } from "../../shared/util/errors.ts";

/**
 * The settings with each model's folder as a full path, since later commands may run anywhere. A folder is looked for
 * beside the settings `file`, and then in the working directory.
 */
export const withFullModelPaths = (settings: Settings, file: string): Settings =>
  withModelsRenamed(settings, (model) => [resolve(dirname(file), model), resolve(model)].find(existsSync) ?? model);

/** Downloads and tries the models that posts in these languages will need, if the settings choose any. */
export async function loadMoodModels(
  settings: Settings,
  languages: readonly string[] | "all",
  isOnAzure = false,
): Promise<void> {
  if (!usesTransformer(settings)) return;
  if (isOnAzure) {
    throw new InputError(
      'The settings take mood from a transformer, which runs only on your own machine, and a function app has none. Choose "built-in" or "azure" for services.sentiment. To run a model here over the deployment\'s posts, use "tattletale classify --model NAME --as model_mood".',
    );
  }
  const { loadMoodModel } = await import("../../shared/analysers/transformers/mood.ts");
  for (const model of moodModelsFor(settings, languages)) await loadMoodModel(model);
}
