import { unfinishedWork } from "../shared/operations/unfinished.ts";
import type { Collection } from "../shared/ports/index.ts";
import { retentionOf } from "../shared/reports/retention.ts";
import { plural } from "../shared/util/numbers.ts";
import { say } from "./output/terminal.ts";

export async function mentionUnfinishedWork({ ports }: Collection): Promise<void> {
  const { queued, deadLetters } = await unfinishedWork(ports);
  if (queued)
    say('Some work is still queued, so figures may change. If nothing is running, "tattletale compact" finishes it.');
  const warning = (await retentionOf(ports))?.warning;
  if (warning) say(warning);
  if (deadLetters > 0)
    say(
      `${plural(deadLetters, "message")} could not be processed, so figures may be short. See "tattletale dead-letters".`,
    );
}
