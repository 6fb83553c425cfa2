import type { InvocationContext } from "@azure/functions";
import df from "durable-functions";
import { usesTransformer } from "../../../analysers/transformers/mood-choice.ts";
import * as models from "../../../operations/doctor/models.ts";
import { servicesOf } from "../../../operations/doctor/settings.ts";
import { STAGES, type StageName } from "../../../pipeline/topology.ts";
import type { Ports } from "../../../ports/index.ts";
import { updateValue } from "../../../ports/key-values.ts";
import type { ServiceName } from "../../../ports/services.ts";
import { DEFAULT_LANGUAGES } from "../../../storage/archive/manifests.ts";
import { loadSettings } from "../../../storage/settings.ts";
import { messageOf } from "../../../util/errors.ts";
import { ACCESS } from "../access.ts";
import {
  type Answer,
  NEXT,
  PROBE_OPERATION,
  PROBES,
  type ProbedFunction,
  type ProbeRow,
  probeBlobOf,
  probeBody,
  thisVersion,
} from "../probe.ts";
import { ensureMigrated, portsOf } from "./app-ports.ts";

type Trials = Record<string, (ports: Ports) => Promise<unknown>>;

const LONGEST_ERROR = 500;

/** Opens the service if the settings choose it, and calls nothing. */
async function tryKey(service: ServiceName, setting: string, { blobs, services }: Ports): Promise<void> {
  if (!servicesOf(await loadSettings(blobs)).includes(service)) return;
  await services[service]();
  // The host passes on a reference that it could not follow as it is.
  if (process.env[setting]?.startsWith("@Microsoft.KeyVault("))
    throw new Error(`The app could not read ${setting} from its key vault.`);
}

async function tryMood({ blobs }: Ports): Promise<void> {
  const settings = await loadSettings(blobs);
  if (usesTransformer(settings))
    throw new Error("The settings take mood from a transformer, which a function app cannot run.");
  await models.tryMoodModels(Array.isArray(settings.languages) ? settings.languages : DEFAULT_LANGUAGES);
}

/** A stage loads only its own models, since it keeps them for as long as its instance lives. */
const TRIALS: Partial<Record<ProbedFunction, Trials>> = {
  archive: { "Blob Storage": ACCESS["Blob Storage"] },
  language: { models: models.tryLanguageModel },
  sentiment: { models: tryMood, languageKey: (ports) => tryKey("sentiment", "TATTLETALE_LANGUAGE_KEY", ports) },
  geocode: { models: models.tryPlaces, mapsKey: (ports) => tryKey("places", "TATTLETALE_MAPS_KEY", ports) },
  profanity: { models: models.tryWords },
  store: ACCESS,
  // On behalf of `upkeep`, which loads it only when a fold is due.
  publish: { DuckDB: models.tryDuckDB },
};

const isStage = (name: ProbedFunction): name is StageName => name in STAGES;

function handOn(id: string, next: ProbedFunction, context: InvocationContext): Promise<void> {
  // A bus sends bytes as they are, whatever the queue.
  if (isStage(next)) return portsOf(context).bus.send(STAGES[next].queue as "posts", [probeBody(id)]);
  return df.getClient(context).signalEntity(new df.EntityId(next, PROBE_OPERATION), PROBE_OPERATION, { id });
}

function trialsOf(id: string, name: ProbedFunction, context: InvocationContext): Trials {
  return {
    ...(isStage(name) && { code: STAGES[name].load, format: ensureMigrated }),
    ...TRIALS[name],
    ...Object.fromEntries(NEXT[name].map((next) => [next, () => handOn(id, next, context)])),
  };
}

/** Whether the probe still waits for this function. It comes from the command and from the function before. */
async function isAwaited(id: string, name: ProbedFunction, { keyValues, blobs }: Ports): Promise<boolean> {
  try {
    const row = await keyValues.get<ProbeRow>(PROBES, id);
    return row !== undefined && !row.value.answers[name];
  } catch {
    return (await blobs.get(probeBlobOf(id, "open"))) !== undefined && !(await blobs.get(probeBlobOf(id, name)));
  }
}

async function record(id: string, name: ProbedFunction, answer: Answer, { keyValues, blobs }: Ports): Promise<void> {
  try {
    await updateValue<ProbeRow>(
      keyValues,
      PROBES,
      id,
      (row) => row && { ...row, answers: { ...row.answers, [name]: answer } },
    );
  } catch (error) {
    const tried = [...answer.tried, { part: "Table Storage", error: messageOf(error) }];
    if (await blobs.get(probeBlobOf(id, "open")))
      await blobs.put(probeBlobOf(id, name), Buffer.from(JSON.stringify({ ...answer, tried })));
  }
}

/** Throws only if it can reach neither the table nor the blobs. What else fails is part of the answer. */
export async function answerProbe(id: string, name: ProbedFunction, context: InvocationContext): Promise<void> {
  const ports = portsOf(context);
  if (!(await isAwaited(id, name, ports))) return;
  const tried = await Promise.all(
    Object.entries(trialsOf(id, name, context)).map(async ([part, attempt]) => {
      try {
        await attempt(ports);
        return { part };
      } catch (error) {
        return { part, error: messageOf(error).slice(0, LONGEST_ERROR) };
      }
    }),
  );
  await record(id, name, { app: thisVersion(), tried }, ports);
}
