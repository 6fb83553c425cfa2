import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { checkDeploymentWithProgress, DEFAULT_TIMEOUT_SECONDS } from "../../cli/doctor.ts";
import { interruption } from "../../cli/interrupt.ts";
import { printCheck, withWholeCommands } from "../../cli/output/checks.ts";
import { print, say, suggestCommandsFor } from "../../cli/output/terminal.ts";
import { CLI_SETTINGS, ENDPOINTS, readOutputs } from "../../shared/adapters/azure/config.ts";
import { hasFailed } from "../../shared/operations/doctor/check.ts";
import { type Clock, systemClock } from "../../shared/ports/clock.ts";
import { MINUTE } from "../../shared/util/durations.ts";
import { InputError } from "../../shared/util/errors.ts";
import { collect } from "../../shared/util/iterables.ts";
import { listed } from "../../shared/util/lists.ts";
import { plural } from "../../shared/util/numbers.ts";
import { packageFile } from "../../shared/util/package-files.ts";
import { parseOptions } from "./options.ts";
import { parameterFileOf, TEMPLATE, withoutKeys } from "./parameters.ts";
import { describePlan, makePlan, type Plan } from "./plan.ts";
import { adviceOn } from "./refusals.ts";
import { AS_JSON, az, runTool } from "./tools.ts";

/** New roles may not work before `deadline`. */
interface Patience {
  clock: Clock;
  deadline: number;
}

const PAUSE_MILLISECONDS = 30_000;
/** The app uploads its package under its own new role, and a new app can take a while to be found. */
const TOO_SOON = /\b403\b|Forbidden|InaccessibleStorage|BlobUploadFailed|Can't find app|\b503\b|ServiceUnavailable/i;
/** `func` also fails if the app has its package and has not yet started, as when its roles are new. */
const NOT_STARTED = /Deployment was successful but the app appears to be unhealthy/i;

const groupArguments = ({ group, region }: Plan): string[] => [
  "group",
  "create",
  "--name",
  group,
  "--location",
  region,
];

// `@-` is stdin, so no value is ever on a command line or on the disk.
// biome-ignore format: one command
const templateArguments = ({ group }: Plan): string[] =>
  ["deployment", "group", "create", "--resource-group", group, "--name", "main", "--template-file", TEMPLATE, "--parameters", "@-"];

// biome-ignore format: one command
const publishArguments = (app: string, { account }: Plan): string[] =>
  ["azure", "functionapp", "publish", app, "--javascript", "--subscription", account.id];

async function buildPackage(): Promise<string> {
  const child = spawn(process.execPath, ["--import", "tsx", "scripts/package-azure.ts"], {
    cwd: packageFile(),
    stdio: ["ignore", 2, 2],
  });
  const [status] = await once(child, "close");
  if (status !== 0) throw new InputError("The package could not be built, so nothing on Azure has changed.");
  return packageFile("azure-package");
}

async function deployTemplate(plan: Plan): Promise<void> {
  const { group, region, earlier, parameters, outputsFile } = plan;
  const isNewGroup = earlier.location === undefined;
  if (isNewGroup) await az(...groupArguments(plan));
  say("Deploying the template. A new deployment takes several minutes.");
  const { isDone, stdout, stderr } = await runTool(
    "az",
    [...templateArguments(plan), "--query", "properties.outputs", ...AS_JSON],
    { input: parameterFileOf(parameters) },
  );
  if (!isDone) {
    const advice = adviceOn(stderr, { group, region, isNewGroup, hasApp: earlier.hasApp });
    throw new InputError(`${withoutKeys(stderr.trim(), parameters)}\n\n${advice}`);
  }
  // `az` may first say that it has installed Bicep.
  writeFileSync(outputsFile, stdout.slice(stdout.search(/^\{/m)));
  say(`Saved ${resolve(outputsFile)}.`);
}

async function publish(plan: Plan, folder: string, { clock, deadline }: Patience): Promise<void> {
  const app = readOutputs(plan.outputsFile)("appName") ?? "";
  for (;;) {
    say(`Publishing to ${app}.`);
    const { isDone, stdout, stderr } = await runTool("func", publishArguments(app, plan), {
      cwd: folder,
      isShown: true,
    });
    if (isDone) return;
    if (NOT_STARTED.test(stdout + stderr)) return say("The app is published, and has not started yet.");
    if (!TOO_SOON.test(stdout + stderr) || clock.now() >= deadline)
      throw new InputError(
        "The template is deployed, but publishing failed. Mend the cause above, and run this again.",
      );
    say("The app's new roles may not work yet. Trying again in 30 seconds.");
    await clock.sleep(PAUSE_MILLISECONDS);
  }
}

async function examine({ outputsFile }: Plan, { clock, deadline }: Patience): Promise<void> {
  suggestCommandsFor("--azure");
  // Addresses in the environment would come before the file, and may be another deployment's.
  const env = { ...process.env, ...(process.env[ENDPOINTS.busNamespace] && { [CLI_SETTINGS.outputs]: outputsFile }) };
  const signal = interruption();
  for (;;) {
    say('Running "tattletale doctor".');
    const checks = await collect(checkDeploymentWithProgress({ seconds: DEFAULT_TIMEOUT_SECONDS, signal, env, clock }));
    const pending = checks.filter(({ mayPass }) => mayPass);
    const failures = checks.filter(hasFailed);
    if (pending.length === 0 || clock.now() >= deadline) {
      for (const check of checks) printCheck(withWholeCommands(check));
      if (failures.length === 0) return;
      throw new InputError(
        `It is deployed, but ${plural(failures.length, "check")} failed. "tattletale doctor" checks again.`,
      );
    }
    say(
      `Not ready yet: ${listed(pending.map(({ name }) => name))}. New roles take minutes, so trying again in 30 seconds.`,
    );
    await clock.sleep(PAUSE_MILLISECONDS, signal);
    signal.throwIfAborted();
  }
}

function describeSteps(plan: Plan, folder: string | undefined): string {
  const steps = [
    ...(folder ? [] : ["npm run package:azure"]),
    ...(plan.earlier.location ? [] : [`az ${groupArguments(plan).join(" ")}`]),
    `az ${templateArguments(plan).join(" ")} --query properties.outputs > ${plan.outputsFile}`,
    `func ${publishArguments("APP", plan).join(" ")}`,
    "tattletale doctor --azure",
  ];
  return `Nothing has changed. Without --dry-run, this would run:\n${steps.map((step) => `  ${step}`).join("\n")}`;
}

/** Every step is safe to repeat, so a run that failed is mended by running it again. */
export async function deploy(args: readonly string[], clock: Clock = systemClock): Promise<void> {
  const options = parseOptions(args);
  if (options.package && !existsSync(join(options.package, "dist/functions")))
    throw new InputError(`${options.package} is not a package. "npm run package:azure" builds one.`);
  const plan = await makePlan(options);
  print(describePlan(plan));
  if (options.dryRun) return print(describeSteps(plan, options.package));
  const folder = options.package ?? (await buildPackage());
  await deployTemplate(plan);
  const patience = { clock, deadline: clock.now() + options.wait * MINUTE };
  await publish(plan, folder, patience);
  await examine(plan, patience);
  say('It is ready. Load some posts with "tattletale ingest FILE".');
}
