import type { VNode } from "preact";
import type { EntityName } from "../../shared/model/queues.ts";
import type { StageName } from "../../shared/pipeline/topology.ts";
import type { StageStatus, Status } from "../../shared/reports/status.ts";
import { useApi, useTicks } from "../api.ts";
import { counted, duration, exact, moment, period, short } from "../format.ts";
import { Command } from "../health/command.tsx";
import { FaultPanels } from "../health/faults.tsx";
import { isInTrouble, Sources } from "../health/sources.tsx";
import { useHealth } from "../health/use-health.ts";
import { Panel } from "../parts/panel.tsx";
import { Download, type Sheet, Table } from "../parts/table.tsx";
import { zoneName } from "../zone.ts";

const REFRESH_MILLISECONDS = 3000;

type Step = StageName | EntityName;

/** In the order of the flow. Steps that share a number run side by side. */
const STEPS: Record<Step, [order: number, job: string]> = {
  archive: [0, "Keeps raw posts as they came"],
  language: [1, "Reads, filters and cuts batches"],
  sentiment: [2, "Scores the mood"],
  geocode: [2, "Finds the place"],
  merge: [3, "Hands each half to its Join"],
  join: [4, "Waits for both halves"],
  profanity: [5, "Counts swearing, finds topics"],
  store: [6, "Writes the post store and lake"],
  counter: [7, "Tallies one minute each"],
  publish: [8, "Writes the board"],
};

function Node({ step, stage }: { step: Step; stage: StageStatus | undefined }): VNode {
  const state = !stage ? "entity" : stage.dead > 0 ? "stuck" : stage.waiting > 0 ? "busy" : "";
  return (
    <div class={`step ${state}`}>
      <h3>{step}</h3>
      <p class="about">{STEPS[step][1]}</p>
      {stage ? (
        <dl>
          <dt>waiting</dt>
          <dd title={`${counted(stage.waiting, "message")} on [${stage.queue}]`}>{short(stage.waiting)}</dd>
          <dt>per min</dt>
          <dd title={`${exact(stage.done)} in the last hour`}>{short(stage.perMinute)}</dd>
          <dt>dead</dt>
          <dd class={stage.dead > 0 ? "swearing" : ""}>{short(stage.dead)}</dd>
        </dl>
      ) : (
        <p class="about kind">durable entity</p>
      )}
    </div>
  );
}

function Diagram({ stages }: Status): VNode {
  const steps = Object.keys(STEPS) as Step[];
  const orders = [...new Set(steps.map((step) => STEPS[step][0]))];
  return (
    <ol class="flow">
      {orders.map((order) => (
        <li key={order}>
          {steps
            .filter((step) => STEPS[step][0] === order)
            .map((step) => (
              <Node key={step} step={step} stage={stages.find(({ stage }) => stage === step)} />
            ))}
        </li>
      ))}
    </ol>
  );
}

const total = ({ stages }: Status, figure: "waiting" | "dead" | "failed"): number =>
  stages.reduce((sum, stage) => sum + stage[figure], 0);

function Headline({ status }: { status: Status }): VNode {
  const [waiting, dead] = [total(status, "waiting") + status.waitingSignals, total(status, "dead")];
  const { data, error } = useHealth();
  if (!data || error) return <>Pipeline</>;
  if (data.outages.length > 0) return <>Paused{waiting > 0 && `, with ${counted(waiting, "message")} waiting`}.</>;
  const down = data.sources.filter(isInTrouble).map(({ name }) => name);
  if (down.length > 0) {
    return (
      <>
        Nothing is coming from <em>{down.join(", ")}</em>.
      </>
    );
  }
  if (dead > 0) {
    return (
      <>
        <em>{counted(dead, "message")}</em> could not be handled.
      </>
    );
  }
  if (waiting > 0) return <>At work, with {counted(waiting, "message")} waiting.</>;
  return <>{data.sources.some(({ connection }) => connection === "connecting") ? "Connecting." : "All caught up."}</>;
}

function Health({ status }: { status: Status }): VNode {
  const { waitingSignals, withoutReceipt, rejected, newestPostAt, lastStoredAt } = status;
  const when = (time: string | null): string => (time ? `${moment(time)} ${zoneName()}` : "None yet");
  const facts: [name: string, value: string, command?: string | false][] = [
    ["Dead letters", exact(total(status, "dead"))],
    ["Failed tries in the last hour", exact(total(status, "failed"))],
    ["Signals waiting for join and counter", exact(waitingSignals)],
    ["Batches sent and not yet stored", exact(withoutReceipt.count), withoutReceipt.count > 0 && "status"],
    ["Rejected records", exact(rejected)],
    // The board knows it only to ten seconds.
    ["Newest post", when(newestPostAt?.replace(/:\d\d\.\d+Z$/, ":00Z") ?? null)],
    ["Last stored", when(lastStoredAt)],
  ];
  return (
    <dl class="health">
      {facts.map(([name, value, command]) => (
        <div key={name}>
          <dt>
            {name} {command && <Command>{command}</Command>}
          </dt>
          <dd>{value}</dd>
        </div>
      ))}
    </dl>
  );
}

function missed({ gaps, withheld, limits }: Status): Sheet {
  const entries = [
    ...gaps.map(({ source, from, to, cause }) => ({
      at: from,
      cells: [period(from, to), source, duration(Date.parse(to) - Date.parse(from)), cause],
    })),
    ...withheld.map(({ source, at, count }) => ({
      at,
      cells: [moment(at), source, counted(count, "post"), "Withheld by the platform"],
    })),
    ...limits.map(({ day, atLeast }) => ({
      at: day,
      cells: [day, "archive", `at least ${counted(atLeast, "post")}`, "The platform's limit notices"],
    })),
  ];
  return {
    title: "What was missed",
    columns: [`When (${zoneName()})`, "Source", "Missed", "Cause"].map((name) => ({ name })),
    rows: entries.sort((a, b) => (a.at < b.at ? 1 : -1)).slice(0, 500),
  };
}

export function PipelinePage(): VNode {
  const answer = useApi<Status>("status", {}, useTicks(REFRESH_MILLISECONDS));
  const health = useHealth();
  return (
    <>
      <h1 class="headline">{answer.data && !answer.error ? <Headline status={answer.data} /> : "Pipeline"}</h1>
      <div class="grid halves">
        {Boolean(health.data?.sources.length) && (
          <Panel
            title="Sources"
            about="The streams that are running, and those that ended in the last day."
            size="fit"
            wide
            answer={{ ...answer, data: health.data, error: health.error }}
          >
            {(data) => <Sources {...data} />}
          </Panel>
        )}
        {answer.data && <FaultPanels dead={total(answer.data, "dead")} rejected={answer.data.rejected} />}
        <Panel
          title="Stages"
          about="Messages waiting on each stage's queue, handled a minute (over the last five), and dead-lettered. Past archive, a message is a file's chunk, a batch of posts or a tally."
          size="list"
          wide
          answer={answer}
        >
          {(status) => <Diagram {...status} />}
        </Panel>
        <Panel title="Health" size="list" answer={answer}>
          {(status) => <Health status={status} />}
        </Panel>
        <Panel
          title="What was missed"
          about="The newest gaps in live streams, and posts that a platform says it held back."
          size="list"
          answer={answer}
          empty={(status) => missed(status).rows.length === 0 && "No source has reported missing anything."}
        >
          {(status) => (
            <>
              <Table sheet={missed(status)} />
              <footer>
                <span />
                <Download sheet={missed(status)} />
              </footer>
            </>
          )}
        </Panel>
      </div>
    </>
  );
}
