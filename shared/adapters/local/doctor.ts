import { existsSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import Sqlite from "better-sqlite3";
import { MOOD_LANGUAGES } from "../../analysers/sentiment/languages.ts";
import { usesTransformer } from "../../analysers/transformers/mood-choice.ts";
import { SETTINGS_BLOB, type Settings } from "../../model/settings.ts";
import {
  type Check,
  check,
  type Finding,
  failed,
  hasFailed,
  ok,
  skipped,
  warning,
} from "../../operations/doctor/check.ts";
import { examineExpiry } from "../../operations/doctor/expiry.ts";
import * as models from "../../operations/doctor/models.ts";
import { examineTransformers, servicesOf } from "../../operations/doctor/settings.ts";
import { examineDeadLetters, examineUpkeep } from "../../operations/doctor/work.ts";
import { FORMAT } from "../../operations/migrations.ts";
import { unfinishedWork } from "../../operations/unfinished.ts";
import { systemClock } from "../../ports/clock.ts";
import { parseSettings } from "../../storage/settings.ts";
import { messageOf } from "../../util/errors.ts";
import { outsideServices } from "../services/index.ts";
import { accessWithoutWriting, examineDatabase, readFormat } from "./doctor-database.ts";
import { examineDisk } from "./doctor-disk.ts";
import { checkFolder, DATABASE_FILE, hasDatabase } from "./folder.ts";
import { openLocalPorts } from "./ports.ts";

const trial = (name: string, attempt: () => Promise<void>, detail: string): Promise<Check> =>
  check(name, () => attempt().then(() => ok(detail)));

/** A native module stops working when Node or the system changes under it. */
const nativeTrial = (name: string, attempt: () => Promise<void>): Promise<Check> =>
  check(name, () =>
    attempt().then(
      () => ok("Loads and answers."),
      (error: unknown) =>
        failed(messageOf(error), { advice: "Install Tattletale's packages again. In a checkout", command: "npm ci" }),
    ),
  );

async function* checkInstall(): AsyncIterable<Check> {
  const moods = [...MOOD_LANGUAGES.keys()];
  yield await trial("language model", models.tryLanguageModel, "Loads and answers.");
  yield await trial("mood models", () => models.tryMoodModels(moods), `All ${moods.length} load and answer.`);
  yield await trial(
    "places",
    () => models.tryPlaces().then(models.tryOutlines),
    "The atlas and the maps load and answer.",
  );
  yield await trial(
    "words and names",
    () => models.tryWords().then(models.tryNames),
    "The lists and the tagger load and answer.",
  );
  yield await nativeTrial("SQLite", async () => void new Sqlite(":memory:").close());
  yield await nativeTrial("DuckDB", models.tryDuckDB);
}

async function* checkSettings(folder: string): AsyncIterable<Check> {
  const file = join(folder, SETTINGS_BLOB);
  let settings: Settings = {};
  yield await check("settings", async () => {
    if (!existsSync(file)) return ok("The defaults.");
    settings = parseSettings(readFileSync(file), file);
    for (const name of servicesOf(settings)) await outsideServices(systemClock)[name]();
    return ok(`${file} is valid.`);
  });
  if (usesTransformer(settings)) yield await check("transformer", () => examineTransformers(settings));
}

async function checkContents(folder: string, isThorough: boolean): Promise<Check[]> {
  const ports = openLocalPorts(folder, systemClock, accessWithoutWriting(folder));
  // Imported inside a check, since it loads DuckDB.
  const files = () => import("../../operations/doctor/files.ts");
  try {
    return [
      await check("archive", async () => (await files()).examineArchive(ports, isThorough)),
      await check("lake", async () => (await files()).examineLake(ports, isThorough)),
      await check("dead letters", async () => examineDeadLetters(await ports.bus.depths())),
      await check("unfinished work", async () =>
        (await unfinishedWork(ports)).queued
          ? warning("Some work is queued, so figures may change.", {
              advice: "If no command is running, finish it",
              command: "tattletale compact",
            })
          : ok("None."),
      ),
      await check("upkeep", () => examineUpkeep(ports.keyValues)),
      await check("expiry", () => examineExpiry(ports)),
    ];
  } finally {
    ports.close();
  }
}

function examineFormat(folder: string): Finding {
  checkFolder(folder, true);
  if (!hasDatabase(folder)) return ok(`There is none in ${folder} yet. The first load makes it.`);
  const format = readFormat(folder);
  if (format === FORMAT) return ok(`${folder}, in format ${format}.`);
  return warning(`${folder} is in format ${format}, so only its database is checked.`, {
    advice: `Any other command brings it to format ${FORMAT}, after which older versions refuse it`,
    command: "tattletale status",
  });
}

async function checkCollection(folder: string, isThorough: boolean): Promise<Check[]> {
  const format = await check("collection", () => examineFormat(folder));
  if (hasFailed(format) || !hasDatabase(folder)) return [format];
  const database = await check("database", () => examineDatabase(folder, isThorough));
  const canOpen = format.status === "ok" && !hasFailed(database);
  return [format, database, ...(canOpen ? await checkContents(folder, isThorough) : [])];
}

/** A database that had no other user is read without a lock, so a command that starts meanwhile can make it look damaged. */
async function checkCollectionAtRest(folder: string, isThorough: boolean): Promise<Check[]> {
  const stateOf = (): string =>
    accessWithoutWriting(folder) === "read" || !existsSync(join(folder, DATABASE_FILE))
      ? "locked or absent"
      : String(statSync(join(folder, DATABASE_FILE)).mtimeMs);
  const before = stateOf();
  const checks = await checkCollection(folder, isThorough);
  if (before === "locked or absent" || before === stateOf()) return checks;
  const doubt = skipped("Another command began to use the collection during the check. Try again.");
  return checks.map((found) => (hasFailed(found) ? { name: found.name, ...doubt } : found));
}

/** Checks this install and the collection in `folder`, if there is one. It creates and changes nothing. */
export async function* checkFolderAndInstall(folder: string, isThorough: boolean): AsyncIterable<Check> {
  yield await check("disk", () => examineDisk(folder));
  yield* checkInstall();
  yield* checkSettings(folder);
  yield* await checkCollectionAtRest(folder, isThorough);
}
