import { readFile } from "node:fs/promises";
import type { Command } from "commander";
import { SETTINGS_BLOB, type Settings } from "../../shared/model/settings.ts";
import { applyRetention } from "../../shared/operations/expire/retention.ts";
import type { Ports } from "../../shared/ports/index.ts";
import { readCutOff } from "../../shared/storage/bookkeeping/cut-off.ts";
import { loadSettings, parseSettings } from "../../shared/storage/settings.ts";
import { InputError, messageOf } from "../../shared/util/errors.ts";
import { say } from "../output/terminal.ts";
import { announceErasure, askAboutRetention } from "../retention.ts";
import { loadMoodModels, withFullModelPaths } from "./mood-models.ts";

export const addSettingsOption = (command: Command): Command =>
  command.option("--settings <file>", "make this file the collection's settings first");

/**
 * Copies the `--settings` file, if given, into the collection. Either way, faulty settings and a model that cannot be
 * loaded are refused before anything is stored or queued.
 */
export async function useSettings(
  { settings: file, lang, azure }: { settings?: string; lang?: readonly string[] | "all"; azure?: boolean },
  ports: Ports,
): Promise<Settings> {
  const { blobs } = ports;
  async function checked(settings: Settings): Promise<Settings> {
    await loadMoodModels(settings, lang ?? settings.languages ?? ["en"], azure);
    return settings;
  }
  if (file === undefined) return checked(await loadSettings(blobs));

  const bytes = await readFile(file).catch((cause: unknown) => {
    throw new InputError(`The settings file ${file} could not be read (${messageOf(cause)}).`, { cause });
  });
  const given = parseSettings(bytes, file);
  const settings = await checked(withFullModelPaths(given, file));
  const { retainDays } = settings;
  const isConfirmed = await askAboutRetention(retainDays, ports, file);
  const former = (await readCutOff(ports.keyValues))?.retainDays;
  if (former !== undefined && retainDays === undefined) {
    say(
      `${file} replaces the collection's settings and has no retainDays, so posts no longer expire. To go on erasing them, add "retainDays": ${former} to it and give it again.`,
    );
  }
  await blobs.put(SETTINGS_BLOB, settings === given ? bytes : Buffer.from(`${JSON.stringify(settings, null, 2)}\n`));
  // The cut-off moves before the command's own posts come, so that none is stored only to be erased.
  announceErasure(await applyRetention(ports, retainDays, isConfirmed), ports);
  return settings;
}
