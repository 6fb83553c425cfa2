import { type Facts, minuteOf } from "../../model/board/facts.ts";
import type { BoardPlace } from "../../model/board/row.ts";
import { TallySum } from "../../model/board/tally.ts";
import type { Horizon } from "../../model/eras.ts";
import type { Signal } from "../../model/messages.ts";
import type { Change } from "./upsert.ts";

const NO_MINUTE = "000000000000";
const BUSY_POSTS = 50;

/** A Counter's key is its minute's twelve digits and then its shard. */
export const counterKey = (minute: string, shard: string): string => (minute.replace(/\D/g, "") || NO_MINUTE) + shard;

export function boardPlaceOf(key: string): BoardPlace {
  const shard = key.slice(NO_MINUTE.length);
  if (key.startsWith(NO_MINUTE)) return { level: "undated", period: "", shard };
  return { level: "minute", period: key.replace(/^(....)(..)(..)(..)(..).*/, "$1-$2-$3T$4:$5"), shard };
}

/**
 * A Counter's state is rewritten at every signal, so it must stay small. Undated posts, and a minute that fills
 * much of a batch, go to the batch's own shard, which few blobs share. So does all of a shuffled batch, whose minutes
 * come back in every other batch. Quiet minutes keep to one Counter each.
 */
export function chooseShards(times: readonly (string | undefined)[], batchShard: string): (minute: string) => string {
  const posts = new Map<string, number>();
  let returns = 0;
  let last = "";
  for (const minute of times.map(minuteOf)) {
    const seen = posts.get(minute) ?? 0;
    posts.set(minute, seen + 1);
    if (minute === "") continue;
    if (seen > 0 && minute !== last) returns++;
    last = minute;
  }
  const isShuffled = returns >= Math.max(BUSY_POSTS, times.length / 4);
  return (minute) => (isShuffled || minute === "" || (posts.get(minute) ?? 0) >= BUSY_POSTS ? batchShard : "0");
}

/** Tallies by Counter key. */
class CounterSums extends Map<string, TallySum> {
  #last?: { minute: string; shard: string; sum: TallySum };

  addPost(facts: Facts, sign: 1 | -1): void {
    const minute = minuteOf(facts.at);
    // Neighbouring posts mostly share a Counter.
    if (this.#last?.minute !== minute || this.#last.shard !== facts.shard) {
      const key = counterKey(minute, facts.shard);
      const sum = this.get(key) ?? new TallySum();
      this.set(key, sum);
      this.#last = { minute, shard: facts.shard, sum };
    }
    this.#last.sum.addPost(facts, sign);
  }
}

/**
 * One signal for each Counter that the changes touch, even if they add up to zero. The Counter must still record the
 * idempotency key: if `forget` erases one of the posts and the message then comes again, the sum is no longer zero.
 */
export function counterSignals(idempotencyKey: string, changes: readonly Change[], settled?: Horizon): Signal[] {
  const sums = new CounterSums();
  for (const { before, after } of changes) {
    if (before && after && JSON.stringify(before) === JSON.stringify(after)) continue;
    if (before) sums.addPost(before, -1);
    if (after) sums.addPost(after, 1);
  }
  return [...sums].map(([key, sum]) => ({
    entity: "counter",
    key,
    message: { idempotencyKey, add: sum.exact(), settled },
  }));
}
