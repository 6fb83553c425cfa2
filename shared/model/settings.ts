import type { z as Zod } from "zod";
import { SWEAR_LANGUAGES, type SwearLanguage } from "./swear-languages.ts";

export const SETTINGS_BLOB = "settings.json";
const MOST_DAYS = 36_500;

/** `services` may name, for each task, a provider that one of the analysers has. */
export function settingsSchema(z: typeof Zod, analysers: readonly { task: string; provider?: string }[]) {
  const entry = z
    .string()
    .trim()
    .max(100)
    .regex(/[\p{L}\p{N}]/u, "needs a letter or a digit");
  const words = z.array(entry).max(100_000).optional();
  const changes = { add: words, allow: words, replace: words };
  const wordList = z.strictObject(changes).optional();
  const byLanguage = Object.fromEntries(SWEAR_LANGUAGES.map((lang) => [lang, wordList])) as Record<
    SwearLanguage,
    typeof wordList
  >;
  const days = { error: "needs a whole number of days, from 1 to 36500. Leave it out to keep posts for ever" };
  const model = z.string().trim().min(1).max(1000);
  const providersOf = (task: string): string[] =>
    analysers.flatMap((analyser) => (analyser.task === task && analyser.provider) || []);
  const tasks = analysers.flatMap(({ task, provider }) => (provider ? task : []));
  const services = Object.fromEntries(
    tasks.map((task) => [task, z.enum(["built-in", ...providersOf(task)]).optional()]),
  );
  return z.strictObject({
    version: z.literal(1).optional(),
    languages: z
      .union([z.literal("all"), z.array(z.string().regex(/^[a-z]{2,3}$/, "needs a code such as en")).min(1)])
      .optional(),
    retainDays: z.int(days).min(1, days).max(MOST_DAYS, days).optional(),
    swearWords: z.strictObject({ ...changes, ...byLanguage }).optional(),
    noiseWords: wordList,
    services: z.strictObject(services).optional(),
    sentimentModel: z
      .union([model, z.record(z.string().regex(/^([a-z]{2,3}|other)$/), model)], {
        error: 'needs a model\'s name or folder, or one for each language, as in { "en": …, "other": … }',
      })
      .optional(),
  });
}

export type Settings = Zod.infer<ReturnType<typeof settingsSchema>>;
