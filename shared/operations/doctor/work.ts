import { deadIn } from "../../pipeline/backlog.ts";
import type { QueueDepth } from "../../ports/bus.ts";
import type { KeyValueStore } from "../../ports/key-values.ts";
import { readUpkeepFailure } from "../../storage/bookkeeping/upkeep-failure.ts";
import { listed } from "../../util/lists.ts";
import { plural } from "../../util/numbers.ts";
import { type Finding, failed, ok } from "./check.ts";

export function examineDeadLetters(depths: readonly QueueDepth[]): Finding {
  const queues = depths.filter(({ dead }) => dead > 0).map(({ queue }) => `[${queue}]`);
  if (queues.length === 0) return ok("None.");
  return failed(
    `${plural(deadIn(depths), "message")} in ${listed(queues)} kept failing, so figures may be short.`,
    { advice: "See the causes", command: "tattletale dead-letters" },
    { advice: "Once they are mended", command: "tattletale dead-letters retry" },
  );
}

export async function examineUpkeep(keyValues: KeyValueStore): Promise<Finding> {
  const failure = await readUpkeepFailure(keyValues);
  if (!failure) return ok("No run is failing.");
  return failed(
    `It has been failing since ${failure.since.slice(0, 16)}Z, so deleted posts may not be erased. ${failure.cause}`,
    { advice: "Do its work on this machine", command: "tattletale compact" },
  );
}
