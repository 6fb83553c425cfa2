import type { FunctionInput, InvocationContext } from "@azure/functions";
import df from "durable-functions";
import type { Blobs } from "../../../ports/blobs.ts";
import type { Signaller } from "../../../ports/entities.ts";
import type { Ports } from "../../../ports/index.ts";
import { eachAtOnce } from "../../../util/concurrency.ts";
import { messageOf, UnavailableError } from "../../../util/errors.ts";
import { type AzureSignal, type EntityAddress, LARGEST_INLINE, REMOVE, removeStates } from "../entity-blobs.ts";
import { resolveBody, sendThroughBlob } from "../large-bodies.ts";
import { instanceIdOf } from "../task-hub.ts";
import { type Compressed, compress, decompress } from "./compression.ts";

/** The binding that a function needs in order to signal. */
export const DURABLE_CLIENT: FunctionInput = df.input.durableClient();

const STEP = "step";
export const TRICKLE_STEP = "trickle-step";

const AT_ONCE = 16;

/** A signal's message as the host carries it: whole, or else as a ticket for a blob. */
export type Carried = Compressed | { format: 2; ticket: string };

/** Undefined if its blob has gone: that signal was applied already, or its sender has sent it again. */
export async function readSignal<Message>(
  carried: Carried,
  blobs: Blobs,
): Promise<{ message: Message; ticket?: string } | undefined> {
  if (carried.format !== 2) return { message: decompress(carried) };
  const body = await resolveBody(Buffer.from(carried.ticket), blobs);
  return body && { message: decompress(JSON.parse(Buffer.from(body).toString())), ticket: carried.ticket };
}

/** Signals through the durable client of one invocation. */
export function durableEntities(context: InvocationContext, ports: () => Pick<Ports, "blobs" | "clock">): Signaller {
  function send({ entity, key, message, isTrickle, operation }: AzureSignal): Promise<void> {
    const carry = (input: Carried): Promise<void> =>
      df
        .getClient(context)
        .signalEntity(new df.EntityId(entity, key), operation ?? (isTrickle ? TRICKLE_STEP : STEP), input)
        .catch((cause: unknown) => {
          throw new UnavailableError(`The ${entity} entity could not be signalled: ${messageOf(cause)}`, { cause });
        });
    const whole = compress(message);
    if (whole.gzip.length <= LARGEST_INLINE) return carry(whole);
    const body = Buffer.from(JSON.stringify(whole));
    return sendThroughBlob(entity, body, (ticket) => carry({ format: 2, ticket: String(ticket) }), ports());
  }
  /** An entity that deletes its own state keeps its rows in the host's tables. Only a purge takes those. */
  async function purge({ name, key }: EntityAddress): Promise<void> {
    await df
      .getClient(context)
      .purgeInstanceHistory(instanceIdOf(name, key))
      .catch((cause: unknown) => {
        throw new UnavailableError(`The ${name} entity could not be removed: ${messageOf(cause)}`, { cause });
      });
  }
  return {
    async signal(signals: readonly AzureSignal[]) {
      const isRemoval = ({ operation }: AzureSignal): boolean => operation === REMOVE;
      const removed = signals.filter(isRemoval).map(({ entity, key }) => ({ name: entity, key }));
      // The blobs go first, since nothing would lead to them afterwards.
      await removeStates(removed, ports().blobs);
      await eachAtOnce(removed, AT_ONCE, purge);
      await eachAtOnce(
        signals.filter((signal) => !isRemoval(signal)),
        AT_ONCE,
        send,
      );
    },
  };
}
