// What a probe's answers, and its silences, say about the app.
import { type Check, type Finding, type Fix, failed, ok, skipped, warning } from "../../../operations/doctor/check.ts";
import { TIMERS } from "../../../operations/timers.ts";
import { STAGES, type StageName } from "../../../pipeline/topology.ts";
import { listed } from "../../../util/lists.ts";
import { plural } from "../../../util/numbers.ts";
import { SERVICES } from "../access.ts";
import { isRefusal } from "../failures.ts";
import { type Answer, type AppVersion, NEXT, type ProbedFunction, type TimerName, thisVersion } from "../probe.ts";
import type { Deployment } from "./deployment.ts";
import { enableFunction, enableQueue, grantApp, readErrors, redeploy, restartApp, startApp } from "./fixes.ts";
import type { ProbeRun } from "./probe-run.ts";
import { type Heartbeats, TIMER_NAMES } from "./timers.ts";

export interface Evidence extends Pick<ProbeRun, "answers" | "whereabouts"> {
  heartbeats: Heartbeats;
}

interface Case extends Evidence {
  deployment: Deployment;
  /** How long the command waited. */
  seconds: number;
}

const PROBED = Object.keys(NEXT) as ProbedFunction[];
export const FUNCTION_COUNT: number = PROBED.length + TIMER_NAMES.length;

const isStage = (name: string): name is StageName => name in STAGES;
const senderTo = (entity: ProbedFunction): ProbedFunction =>
  PROBED.find((name) => NEXT[name].includes(entity)) as ProbedFunction;
const forNow = (finding: Finding): Finding => ({ ...finding, mayPass: true });

const triesOf = ({ answers }: Evidence, part: string): Answer["tried"] =>
  Object.values(answers).flatMap(({ tried }) => tried.filter((attempt) => attempt.part === part));
const errorIn = (evidence: Evidence, part: string): string | undefined =>
  triesOf(evidence, part).find(({ error }) => error)?.error;

const versionsSeen = ({ answers, heartbeats }: Evidence): AppVersion[] =>
  [...Object.values(answers), ...Object.values(heartbeats)].map(({ app }) => app);

/** Only an app that knows no probe takes one without answering. */
const isOldApp = (evidence: Evidence): boolean =>
  versionsSeen(evidence).length === 0 && [...evidence.whereabouts.values()].some(({ is }) => is === "gone");

function isAwaited(name: ProbedFunction, evidence: Evidence): boolean {
  if (evidence.answers[name]) return false;
  if (isStage(name)) return evidence.whereabouts.get(name)?.is === "waiting";
  return evidence.answers[senderTo(name)] ? !errorIn(evidence, name) : isAwaited(senderTo(name), evidence);
}

/** The functions that may still answer. A timer cannot, if the app has no table to write to. */
export function awaitedIn(evidence: Evidence): string[] {
  if (isOldApp(evidence)) return [];
  const timers = errorIn(evidence, "Table Storage") ? [] : TIMER_NAMES.filter((name) => !evidence.heartbeats[name]);
  return [...PROBED.filter((name) => isAwaited(name, evidence)), ...timers];
}

const nameOf = ({ version, build }: AppVersion): string => `${version} (build ${build})`;

function judgeVersion(evidence: Case): Finding {
  const own = thisVersion();
  const other = versionsSeen(evidence).find(({ build, version }) => build !== own.build || version !== own.version);
  if (!other) return ok(`It runs ${nameOf(own)}, as this program does.`);
  const detail = `It runs ${nameOf(other)}, and this program is ${nameOf(own)}`;
  const publish = redeploy(evidence.deployment, "To run this program's code there");
  if (other.format === own.format) return forNow(warning(`${detail}. They store data alike.`, publish));
  const fix = other.format < own.format ? publish : { advice: "Upgrade this program" };
  return forNow(failed(`${detail}. It stores format ${other.format}, and this program ${own.format}.`, fix));
}

function judgeFault({ part, error = "" }: Answer["tried"][number], deployment: Deployment): Finding {
  if (isRefusal(error))
    return forNow(
      failed(error.replace(/This account needs the role .*/, "The app lacks its role."), grantApp(deployment)),
    );
  if (error.includes("settings.json") || error.includes("The settings take"))
    return failed(error, { advice: "Store other settings", command: "tattletale replay --settings FILE" });
  if (part.endsWith("Key")) {
    if (!error.includes("key vault")) return failed(error, redeploy(deployment, "Give the key", `${part}=@KEY_FILE`));
    const reread = restartApp(deployment, "Once its role on the vault works, have it look again");
    return forNow(failed(error, reread, grantApp(deployment)));
  }
  if (["code", "models", "DuckDB"].includes(part))
    return failed(`Its package is at fault (${part}): ${error}`, redeploy(deployment, "Publish it again"));
  const queue = isStage(part) ? [enableQueue(deployment, STAGES[part].queue)] : [];
  return forNow(failed(error, redeploy(deployment, "If something is missing"), ...queue, readErrors(deployment)));
}

function judgeAnswer(name: ProbedFunction, { tried }: Answer, deployment: Deployment): Finding {
  const fault = tried.find(({ part, error }) => error && !SERVICES.some((service) => service === part));
  if (!fault) return ok(NEXT[name].length > 0 ? `Passed the probe to ${listed(NEXT[name])}.` : "The probe ended here.");
  const finding = judgeFault(fault, deployment);
  return fault.part in NEXT
    ? { ...finding, detail: `It could not pass the probe to ${fault.part}. ${finding.detail}` }
    : finding;
}

const silence = (name: string, detail: string, { deployment }: Case, ...fixes: Fix[]): Finding =>
  forNow(failed(detail, enableFunction(deployment, name), ...fixes, readErrors(deployment)));

function judgeSilentStage(name: StageName, evidence: Case): Finding {
  const { deployment, seconds } = evidence;
  const { queue } = STAGES[name];
  const probe = evidence.whereabouts.get(name);
  const publish = redeploy(deployment, "Publish the app again");
  switch (probe?.is) {
    case undefined:
      return skipped(`Its queue [${queue}] is missing.`);
    case "unsent":
      return failed(`The probe could not be sent to [${queue}]. ${probe.error}`, enableQueue(deployment, queue));
    case "dead":
      return forNow(
        failed(`It took the probe from [${queue}], and failed at every try.`, readErrors(deployment), publish),
      );
    case "gone":
      return forNow(
        failed("An instance of an older version took the probe.", restartApp(deployment, "End the old instances")),
      );
    case "waiting":
      if (probe.isMoving)
        return warning(`It is working, and the probe is still behind the backlog in [${queue}].`, {
          advice: "Watch the backlog",
          command: "tattletale status",
        });
      return silence(
        name,
        `The probe is stuck in [${queue}] after ${plural(seconds, "second")}. Waking may take two minutes.`,
        evidence,
        enableQueue(deployment, queue),
      );
  }
}

function judgeProbed(name: ProbedFunction, evidence: Case): Finding {
  const { answers, deployment, seconds } = evidence;
  const answer = answers[name];
  if (answer) return judgeAnswer(name, answer, deployment);
  if (isStage(name)) return judgeSilentStage(name, evidence);
  const sender = senderTo(name);
  if (!answers[sender] || errorIn(evidence, name)) return skipped(`Only ${sender} can pass it the probe.`);
  const detail = `The probe is stuck in the task hub after ${plural(seconds, "second")}: ${sender} signalled this entity, which has not run.`;
  const restart = restartApp(deployment, "A dead instance hides its signals for five minutes. If it lasts longer");
  return silence(name, detail, evidence, restart);
}

function judgeTimer(name: TimerName, evidence: Case): Finding {
  const heartbeat = evidence.heartbeats[name];
  const period = `every ${plural(TIMERS[name].everySeconds, "second")}`;
  if (heartbeat?.error)
    return judgeFault({ part: name, error: `Its last run failed: ${heartbeat.error}` }, evidence.deployment);
  if (heartbeat) return ok(`It runs ${period}.`);
  if (errorIn(evidence, "Table Storage")) return skipped("It reports through Table Storage.");
  return silence(
    name,
    `It should run ${period}, and has not in the ${plural(evidence.seconds, "second")} of this check.`,
    evidence,
  );
}

function judgeRoles(evidence: Case): Check[] {
  return SERVICES.map((part) => {
    const name = `the app's role: ${part}`;
    const error = errorIn(evidence, part);
    if (error) return { name, ...judgeFault({ part, error }, evidence.deployment) };
    return {
      name,
      ...(triesOf(evidence, part).length > 0 ? ok("It works.") : skipped("The function store tries it.")),
    };
  });
}

/** The fault that explains every function's silence, if there is one. */
function judgeSilentApp(evidence: Case): Finding | undefined {
  const { deployment, seconds, whereabouts } = evidence;
  if (isOldApp(evidence)) {
    const detail =
      "It is an old version, such as 0.1.0, which drops a probe. Publish this one before you run other commands.";
    return forNow(failed(detail, redeploy(deployment, "Update it")));
  }
  const isStuckEverywhere = [...whereabouts.values()].every(({ is }) => is === "waiting");
  if (versionsSeen(evidence).length > 0 || !isStuckEverywhere) return undefined;
  return forNow(
    failed(
      `No function has answered in ${plural(seconds, "second")}, and the probe is stuck in every queue. The app is not published, is stopped, or lacks its roles on storage or Service Bus.`,
      redeploy(deployment, "Publish it, and assign its roles"),
      startApp(deployment),
      readErrors(deployment),
    ),
  );
}

export function judgeApp(evidence: Case): Check[] {
  const silent = judgeSilentApp(evidence);
  if (silent) return [{ name: "app", ...silent }];
  const version = versionsSeen(evidence).length > 0 ? judgeVersion(evidence) : skipped("No function gave its version.");
  return [
    { name: "app", ...version },
    ...judgeRoles(evidence),
    ...PROBED.map((name) => ({ name: `function ${name}`, ...judgeProbed(name, evidence) })),
    ...TIMER_NAMES.map((name) => ({ name: `function ${name}`, ...judgeTimer(name, evidence) })),
  ];
}
