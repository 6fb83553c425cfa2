import type { EntityContext, EntityHandler } from "durable-functions";
import type { Outgoing } from "../../../model/messages.ts";
import { withCurrentNames } from "../../../model/stored-names.ts";
import { systemClock } from "../../../ports/clock.ts";
import type { Entity } from "../../../ports/entities.ts";
import { messageOf } from "../../../util/errors.ts";
import { portsOf } from "./app-ports.ts";
import { type Compressed, compress, decompress } from "./compression.ts";

interface Saved<State> {
  state?: State;
  /** What could not be sent. While it holds anything, one `flush` is on its way. */
  outbox: Outgoing[];
}

const FLUSH = "flush";

/** An entity cannot delay a signal, so it waits before it sends one. */
const PAUSE_MILLISECONDS = 5000;

/** Each board row that a Counter sends replaces the last, so only the newest need wait, and an outage does not grow its state. */
function withoutOutdated(outbox: readonly Outgoing[]): Outgoing[] {
  const newest = outbox.findLastIndex(({ queue }) => queue === "publish");
  return outbox.filter(({ queue }, index) => queue !== "publish" || index === newest);
}

/** Returns what is still to send. */
async function flush(outbox: readonly Outgoing[], context: EntityContext<Compressed>): Promise<Outgoing[]> {
  for (const [index, { queue, message }] of outbox.entries()) {
    try {
      await portsOf(context).bus.send(queue, [message]);
    } catch (error) {
      context.warn(`Waiting to send to ${queue}: ${messageOf(error)}`);
      await systemClock.sleep(PAUSE_MILLISECONDS);
      context.df.signalEntity(context.df.entityId, FLUSH);
      return outbox.slice(index);
    }
  }
  return [];
}

/** The host never retries an operation that throws, so a send that fails is kept in the state instead. */
export function entityFunction<State, Message>(step: Entity<State, Message>): EntityHandler<Compressed> {
  async function operate(context: EntityContext<Compressed>): Promise<void> {
    const { df } = context;
    const packed = df.getState();
    const { state, outbox }: Saved<State> = packed ? decompress(packed) : { outbox: [] };
    if (df.operationName === FLUSH) return df.setState(compress({ state, outbox: await flush(outbox, context) }));

    const next = step(state, withCurrentNames(decompress(df.getInput() as Compressed)), df.entityKey);
    // Trying again for every operation could outlast the function's time-out, which drops the whole batch.
    const unsent = outbox.length > 0 ? withoutOutdated([...outbox, ...next.send]) : await flush(next.send, context);
    df.setState(compress({ state: next.state, outbox: unsent }));
  }

  return (context) =>
    operate(context).catch((error: unknown) => {
      // The library would report it as `{}`.
      context.error(`An operation of ${context.df.entityName} ${context.df.entityKey} was lost: ${messageOf(error)}`);
      throw error;
    });
}
