import type { QueueName } from "../../../model/queues.ts";
import {
  type Check,
  check,
  type Finding,
  failed,
  failureOf,
  hasFailed,
  ok,
  skipped,
} from "../../../operations/doctor/check.ts";
import { examineExpiry } from "../../../operations/doctor/expiry.ts";
import { examineDeadLetters, examineUpkeep } from "../../../operations/doctor/work.ts";
import { STAGE_NAMES, STAGES } from "../../../pipeline/topology.ts";
import { type Clock, systemClock } from "../../../ports/clock.ts";
import type { Ports } from "../../../ports/index.ts";
import { messageOf } from "../../../util/errors.ts";
import { needPackages } from "../../../util/optional-packages.ts";
import { SERVICES } from "../access.ts";
import { azureClients, type Clients } from "../clients.ts";
import {
  type AzureConfig,
  commandLineConfig,
  type Environment,
  hasAddresses,
  outputsFileOf,
  SAVE_OUTPUTS,
} from "../config.ts";
import { PATIENCE } from "../patience.ts";
import { azurePorts } from "../ports.ts";
import { AZURE_SDKS } from "../sdks.ts";
import { ServiceBus } from "../service-bus.ts";
import { examineDashboard } from "./dashboard.ts";
import { type Deployment, describeDeployment } from "./deployment.ts";
import { examineMoodTopic, examineQueues, examineRole, examineSignIn, listQueues } from "./operator.ts";
import { ProbeRun } from "./probe-run.ts";
import { watchTimers } from "./timers.ts";
import { awaitedIn, type Evidence, FUNCTION_COUNT, judgeApp } from "./verdicts.ts";

export interface DoctorOptions {
  /** How long the functions may take to answer. */
  seconds: number;
  signal: AbortSignal;
  onProgress(awaited: readonly string[], total: number): void;
  env?: Environment;
  clock?: Clock;
}

interface Session extends DoctorOptions {
  ports: Ports;
  bus: ServiceBus;
  deployment: Deployment;
}

const POLL_MILLISECONDS = 2000;
/** Looking into the queues downloads their messages. */
const POLLS_A_PEEK = 5;

async function probeApp(session: Session, queues: readonly QueueName[]): Promise<Check[]> {
  const { ports, bus, deployment, seconds, signal, onProgress } = session;
  const { clock } = ports;
  const deadline = clock.now() + seconds * 1000;
  const readTimers = await watchTimers(ports);
  const run = new ProbeRun(
    ports,
    bus,
    STAGE_NAMES.filter((stage) => queues.includes(STAGES[stage].queue)),
  );
  try {
    await run.send(deadline);
    for (let polls = 0; ; polls++) {
      await clock.sleep(POLL_MILLISECONDS, signal);
      signal.throwIfAborted();
      const isLast = clock.now() >= deadline;
      await run.look(isLast || polls % POLLS_A_PEEK === 0);
      const { answers, whereabouts } = run;
      const evidence: Evidence = {
        answers,
        whereabouts,
        heartbeats: await readTimers(Object.values(answers)[0]?.app.build),
      };
      const awaited = awaitedIn(evidence);
      if (isLast || awaited.length === 0) return judgeApp({ ...evidence, deployment, seconds });
      onProgress(awaited, FUNCTION_COUNT);
    }
  } finally {
    // The next probe clears whatever an outage leaves.
    await run.clear().catch(() => undefined);
  }
}

async function* checkServices(session: Session, config: AzureConfig, clients: Clients): AsyncIterable<Check> {
  const { ports, bus, deployment, seconds, signal } = session;
  const roles = await Promise.all(
    SERVICES.map((service) => check(`your role: ${service}`, () => examineRole(service, ports, clients, deployment))),
  );
  yield* roles;
  const can = (service: string): boolean => !roles.some((role) => role.name.endsWith(service) && hasFailed(role));
  let queues: QueueName[] = [];
  if (can("Service Bus")) {
    const found = await check("queues", async () => {
      queues = await listQueues(clients);
      return examineQueues(queues, deployment);
    });
    yield found;
    if (config.routeByMood) yield await check("mood topic", () => examineMoodTopic(bus, deployment));
    if (!hasFailed(found)) yield await check("dead letters", async () => examineDeadLetters(await ports.bus.depths()));
  }
  if (can("Table Storage")) yield await check("upkeep", () => examineUpkeep(ports.keyValues));
  if (can("Table Storage") && can("Blob Storage")) yield await check("expiry", () => examineExpiry(ports));
  if (queues.length > 0 && can("Table Storage") && can("Blob Storage")) {
    yield* await probeApp(session, queues).catch((error: unknown): Check[] => {
      signal.throwIfAborted();
      return [{ name: "app", ...failureOf(error), mayPass: true }];
    });
  } else yield { name: "app", ...skipped("A probe needs the queues, Blob Storage and Table Storage.") };
  const patience = Math.min(seconds, PATIENCE.asleep / 1000);
  yield { name: "function dashboard", ...(await examineDashboard(deployment, patience, signal)) };
}

function examineOutputs(env: Environment): Finding {
  try {
    const { name } = commandLineConfig(env);
    return ok(`The addresses of ${name} come from ${hasAddresses(env) ? "the environment" : outputsFileOf(env)}.`);
  } catch (error) {
    return failed(
      messageOf(error).replace(/ Save (it|them)\b.*/s, ""),
      { advice: "If nothing is deployed yet, in a checkout", command: "npm run deploy -- --region REGION" },
      { advice: "Or save a deployment's outputs", command: SAVE_OUTPUTS },
    );
  }
}

/** Checks a deployment, from this machine's packages to each function. It does not migrate the collection. */
export async function* checkDeployment(options: DoctorOptions): AsyncIterable<Check> {
  const { env = process.env, clock = systemClock } = options;
  const sdks = await check("SDKs", () => {
    needPackages("--azure", AZURE_SDKS);
    return ok("They are installed.");
  });
  const outputs = await check("outputs", () => examineOutputs(env));
  yield* [sdks, outputs];
  if (hasFailed(sdks) || hasFailed(outputs)) return;

  const config = commandLineConfig(env);
  const clients = azureClients(config);
  const ports = azurePorts(config, { signal: () => Promise.reject(new Error("doctor signals no entity.")) }, clock);
  try {
    const { operator, ...signIn } = await examineSignIn(config, clients);
    yield { name: "sign-in", ...signIn };
    if (hasFailed(signIn)) return;
    const deployment = { ...describeDeployment(config, env), ...(operator && { operator }) };
    yield* checkServices({ ...options, ports, bus: new ServiceBus(clients.bus), deployment }, config, clients);
  } finally {
    await Promise.all([clients.close(), ports.close()]);
  }
}
