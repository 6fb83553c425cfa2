import type { EntityContext, EntityHandler } from "durable-functions";
import type { Outgoing } from "../../../model/messages.ts";
import type { EntityName } from "../../../model/queues.ts";
import { withCurrentNames } from "../../../model/stored-names.ts";
import { runStageOn } from "../../../pipeline/stages/run.ts";
import { systemClock } from "../../../ports/clock.ts";
import type { Entity } from "../../../ports/entities.ts";
import { messageOf, UnavailableError } from "../../../util/errors.ts";
import { TIDY } from "../entity-blobs.ts";
import { PROBE_OPERATION } from "../probe.ts";
import { isMigrated, portsOf } from "./app-ports.ts";
import { blobOfState, type Kept, keepState, loadState, type Saved, tidy } from "./entity-state.ts";
import { answer } from "./probes.ts";
import { type Carried, readSignal, TRICKLE_STEP } from "./signals.ts";

type Context = EntityContext<Kept>;

/** One invocation, which the library gives a batch of operations, one by one. The host saves the state at its end. */
interface Run {
  committed: Kept | undefined;
  isTidyDue?: true;
  /** Trying a service again for every operation could outlast the function's time-out, which drops the whole batch. */
  isBoardDown?: true;
  areBlobsDown?: true;
}

const runs = new WeakMap<Context, Run>();

const FLUSH = "flush";

/** An entity cannot delay a signal, so it waits before it sends one. */
const PAUSE_MILLISECONDS = 5000;

/** Each board row that a Counter sends replaces the last, so only the newest need wait, and an outage does not grow its state. */
function withoutOutdated(outbox: readonly Outgoing[]): Outgoing[] {
  const newest = outbox.findLastIndex(({ queue }) => queue === "publish");
  return outbox.filter(({ queue }, index) => queue !== "publish" || index === newest);
}

/** A trickle's Counter writes its own row, which spares a run of `publish`. Says whether it did. */
async function publishHere({ queue, message }: Outgoing, context: Context, run: Run): Promise<boolean> {
  if (queue !== "publish" || context.df.operationName !== TRICKLE_STEP || run.isBoardDown) return false;
  const ports = portsOf(context);
  try {
    if (!(await isMigrated(ports))) return false;
    await runStageOn("publish", message, ports);
    return true;
  } catch (error) {
    run.isBoardDown = true;
    context.warn(`A tally goes by the queue: ${messageOf(error)}`);
    return false;
  }
}

/** Returns what is still to send. */
async function flush(outbox: readonly Outgoing[], context: Context, run: Run): Promise<Outgoing[]> {
  for (const [index, outgoing] of outbox.entries()) {
    if (await publishHere(outgoing, context, run)) continue;
    try {
      await portsOf(context).bus.send(outgoing.queue, [outgoing.message]);
    } catch (error) {
      context.warn(`Waiting to send to ${outgoing.queue}: ${messageOf(error)}`);
      await systemClock.sleep(PAUSE_MILLISECONDS);
      context.df.signalEntity(context.df.entityId, FLUSH);
      return outbox.slice(index);
    }
  }
  return [];
}

async function operate<State, Message>(step: Entity<State, Message>, context: Context, run: Run): Promise<void> {
  const { df } = context;
  const { blobs } = portsOf(context);
  const entity = { name: df.entityName, key: df.entityKey };
  if (df.operationName === PROBE_OPERATION)
    return answer((df.getInput() as { id: string }).id, entity.name as EntityName, context);
  const old = df.getState();
  if (df.operationName === TIDY) {
    if (old && run.committed) df.setState(await tidy(run.committed, old, entity, blobs));
    return;
  }

  let saved: Saved<State> = await loadState(old, blobs);
  let ticket: string | undefined;
  if (df.operationName === FLUSH) saved = { ...saved, outbox: await flush(saved.outbox, context, run) };
  else {
    const signal = await readSignal<Message>(df.getInput() as Carried, blobs);
    if (!signal) return;
    ticket = signal.ticket;
    const { state, send } = step(saved.state, withCurrentNames(signal.message), df.entityKey);
    const isHeldUp = saved.outbox.length > 0;
    saved = { state, outbox: isHeldUp ? withoutOutdated([...saved.outbox, ...send]) : await flush(send, context, run) };
  }
  const kept = await keepState(saved, { old, ticket, entity }, blobs);
  df.setState(kept);

  if (run.isTidyDue || !(ticket || blobOfState(old) || blobOfState(kept))) return;
  run.isTidyDue = true;
  df.signalEntity(df.entityId, TIDY);
}

/**
 * The host never retries an operation that throws. So a send that fails is kept in the state, and an operation that
 * cannot reach its blobs is signalled again.
 */
export function entityFunction<State, Message>(step: Entity<State, Message>): EntityHandler<Kept> {
  return async (context) => {
    const { df } = context;
    const run = runs.get(context) ?? { committed: df.getState() };
    runs.set(context, run);
    try {
      if (!run.areBlobsDown) return await operate(step, context, run);
    } catch (error) {
      if (!(error instanceof UnavailableError)) {
        // The library would report it as `{}`.
        context.error(`An operation of ${df.entityName} ${df.entityKey} was lost: ${messageOf(error)}`);
        throw error;
      }
      run.areBlobsDown = true;
      context.warn(`Waiting: ${error.message}`);
      await systemClock.sleep(PAUSE_MILLISECONDS);
    }
    df.signalEntity(df.entityId, df.operationName as string, df.getInput());
  };
}
