import { Refusal } from "../../inputs/streams/http.ts";
import { type LiveSource, Silence } from "../../inputs/streams/source.ts";
import type { Ports } from "../../ports/index.ts";
import { backOff } from "../../util/back-off.ts";
import { InputError, messageOf, UnavailableError } from "../../util/errors.ts";
import { Feed, type FeedOptions } from "./feed.ts";

/** A connection that lasted this long was sound, so back-off starts again from its first step. */
const SOUND = 60_000;
const TRIES_FOR_ONE_PASS = 4;

/** `fetch` keeps the reason in `cause`, and a name with several addresses has one reason for each. */
function reasonOf(error: unknown): string {
  if (error instanceof AggregateError) return reasonOf(error.errors[0]);
  return error instanceof Error && error.cause ? reasonOf(error.cause) : messageOf(error);
}

function usualBackOff(error: unknown, failures: number, now: number): number {
  if (!(error instanceof Refusal)) return backOff(250, failures, 30_000);
  return error.wait(now) ?? backOff(error.status === 429 ? 5000 : 1000, failures, 300_000);
}

async function stayConnected<Position>(
  source: LiveSource<Position>,
  feed: Feed<Position>,
  once: boolean,
  signal: AbortSignal,
): Promise<void> {
  const { clock } = feed;
  for (let failures = 1; !signal.aborted; failures++) {
    const [began, from] = [clock.now(), JSON.stringify(feed.position)];
    try {
      return await source.read(feed, signal);
    } catch (error) {
      if (signal.aborted) return;
      if (error instanceof InputError) throw error;
      if (clock.now() - began > SOUND || JSON.stringify(feed.position) !== from) failures = 1;
      if (once && failures >= TRIES_FOR_ONE_PASS) {
        throw new UnavailableError(`${source.name} could not be read: ${reasonOf(error)}.`, { cause: error });
      }
      const wait = (source.backOff ?? usualBackOff)(error, failures, clock.now());
      feed.disconnected(reasonOf(error), wait, error instanceof Silence);
      await clock.sleep(wait, signal);
    }
  }
}

/** Follows a source until `stop` aborts or its single pass is done. Gives the number of records archived. */
export async function followSource<Position>(
  source: LiveSource<Position>,
  options: FeedOptions & { once?: boolean },
  ports: Ports,
  stop: AbortSignal,
): Promise<number> {
  const feed = new Feed(source, options, ports);
  await feed.resume();
  const ended = new AbortController();
  const reading = AbortSignal.any([stop, ended.signal]);
  const reported = new AbortController();
  const reporting = options.reporter?.run(() => ({ heardAt: feed.heardAt, records: feed.archived }), reported.signal);
  const outcomes = await Promise.allSettled([
    feed.run(stop).finally(() => ended.abort()),
    stayConnected(source, feed, options.once === true, reading).finally(() => feed.close()),
    source.alongside?.(feed, reading),
  ]);
  const failure = outcomes.find((outcome) => outcome.status === "rejected");
  options.reporter?.set(failure ? "failed" : "stopped", failure && feed.withoutSecret(messageOf(failure.reason)));
  reported.abort();
  await reporting;
  if (failure) throw failure.reason;
  return feed.archived;
}
