import type { FunctionInput, InvocationContext } from "@azure/functions";
import df from "durable-functions";
import type { Signal } from "../../../model/messages.ts";
import type { Signaller } from "../../../ports/entities.ts";
import { eachAtOnce } from "../../../util/concurrency.ts";
import { messageOf, UnavailableError } from "../../../util/errors.ts";
import { compress } from "./compression.ts";

/** The binding that a function needs in order to signal. */
export const DURABLE_CLIENT: FunctionInput = df.input.durableClient();

const AT_ONCE = 16;

/** Signals through the durable client of one invocation. */
export function durableEntities(context: InvocationContext): Signaller {
  return {
    async signal(signals: readonly Signal[]): Promise<void> {
      const client = df.getClient(context);
      const send = ({ entity, key, message }: Signal): Promise<void> =>
        client.signalEntity(new df.EntityId(entity, key), "step", compress(message)).catch((cause: unknown) => {
          throw new UnavailableError(`The ${entity} entity could not be signalled: ${messageOf(cause)}`, { cause });
        });
      await eachAtOnce(signals, AT_ONCE, send);
    },
  };
}
