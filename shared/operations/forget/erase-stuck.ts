import { pastAllOf } from "../../model/board/periods.ts";
import type { BoardRow } from "../../model/board/row.ts";
import { TallySum } from "../../model/board/tally.ts";
import type { Batch, Item, Messages, Signal } from "../../model/messages.ts";
import type { Post } from "../../model/post.ts";
import { QUEUES, type QueueName } from "../../model/queues.ts";
import { decode, encode } from "../../model/wire.ts";
import { eraseFromBatch } from "../../pipeline/counting/batches.ts";
import { isBlank } from "../../pipeline/counting/parse-blob.ts";
import { DELETED } from "../../pipeline/counting/version.ts";
import { asLines } from "../../pipeline/stages/archive.ts";
import { idempotencyKeyOf } from "../../pipeline/stages/store.ts";
import { eraseFromRecord } from "../../platforms/erase.ts";
import type { Holdings } from "../../platforms/table/erase.ts";
import type { DeadLetter } from "../../ports/bus.ts";
import type { Ports } from "../../ports/index.ts";
import { DEFAULT_LANGUAGES } from "../../storage/archive/manifests.ts";
import { readRawBlob } from "../../storage/archive/raw.ts";
import { isBanned, readBans, withoutBannedCopies } from "../../storage/bookkeeping/bans.ts";
import { unfinishedBatches } from "../../storage/bookkeeping/receipts.ts";
import { collect } from "../../util/iterables.ts";
import { optionsOf, postsOf } from "./erase-raw.ts";

// A batch that is stuck lies in a dead letter, and maybe in its Join. Forgotten posts are taken out of both.

/** How to take posts out of each kind of dead letter. Each method gives what is left. */
export interface Scrubber {
  /** The posts whose place hints must go. */
  keys: ReadonlySet<string>;
  /** Nothing, if the raw record stays as it is. */
  record(line: string): string | undefined;
  batch<B extends Batch<Post>>(batch: B, queue: QueueName): B;
  row(row: BoardRow): Promise<BoardRow>;
  signal?(signal: Signal): Signal;
}

interface BlobErasure {
  erase: string[];
  redact: Record<string, Holdings>;
}

/** A stuck post may never have been stored, so it is looked for in its raw blob. */
async function erasureOf(ports: Ports, blob: string, bans: ReadonlySet<string>): Promise<BlobErasure> {
  const options = await optionsOf(ports, blob);
  const posts = ((await readRawBlob(ports.blobs, blob)) ?? []).flatMap((line) => postsOf(line, options));
  const stored = await ports.posts.read([...new Set(posts.map(({ key }) => key))]);
  const erasure: BlobErasure = { erase: [], redact: {} };
  for (const { key, post } of posts) {
    const left = withoutBannedCopies(bans, post, key);
    if (isBanned(bans, post, key) || stored.get(key)?.document.version === DELETED) erasure.erase.push(key);
    else if (left) erasure.redact[key] = left;
  }
  return erasure;
}

function scrubbedRecords(body: Uint8Array, scrubber: Scrubber): Uint8Array | undefined {
  const lines = asLines(body).toString().split("\n");
  const erased = lines.map((line) => (isBlank(line) ? undefined : scrubber.record(line)));
  return erased.some(Boolean) ? Buffer.from(lines.map((line, index) => erased[index] ?? line).join("\n")) : undefined;
}

/** A tally that a newer one has replaced will never be written, so it can lose its lists of names. */
async function scrubbedTally(row: BoardRow, { board }: Ports): Promise<BoardRow> {
  const published = await collect(board.read(row.level, row.period, pastAllOf(row.period)));
  const isOutdated = published.some(({ shard, version }) => shard === row.shard && version > row.version);
  return isOutdated ? { ...row, tally: new TallySum().exact() } : row;
}

async function scrubbedMessage({ queue, body }: DeadLetter, scrubber: Scrubber): Promise<unknown> {
  const { keys } = scrubber;
  const erased = <B extends Batch<Post>>(batch: B): B => scrubber.batch(batch, queue);
  switch (queue) {
    case "sentiment":
    case "profanity":
      return erased(decode<Batch<Post>>(body));
    case "store": {
      const batch = decode<Messages["store"]>(body);
      const left = erased(batch);
      return left.items.some((item, index) => item !== batch.items[index])
        ? { ...left, idempotencyKey: idempotencyKeyOf(batch) }
        : batch;
    }
    case "geocode": {
      const message = decode<Messages["geocode"]>(body);
      return {
        ...message,
        keys: message.keys.map((key) => (keys.has(key) ? "" : key)),
        hints: message.hints.map((hints, index) => (keys.has(message.keys[index] ?? "") ? null : hints)),
      };
    }
    case "merge": {
      const message = decode<Messages["merge"]>(body);
      const inHalf = <Value extends object>(half: Value): Value =>
        "batch" in half ? { ...half, batch: erased(half.batch as Batch<Post>) } : half;
      if (!("signal" in message)) return inHalf(message);
      // A Join's signal that became a dead letter holds its half of the batch one level down.
      const signal = scrubber.signal?.(message.signal) ?? message.signal;
      return { signal: { ...signal, message: inHalf(signal.message) } };
    }
    case "publish":
      return scrubber.row(decode(body));
    default:
      return decode(body);
  }
}

/** Undefined if the letter holds nothing to erase. */
async function scrubbedBody(letter: DeadLetter, scrubber: Scrubber): Promise<Uint8Array | undefined> {
  // Whatever is not one of our messages is searched as raw text.
  const message = letter.queue === "posts" ? undefined : await scrubbedMessage(letter, scrubber).catch(() => undefined);
  if (message === undefined) return scrubbedRecords(letter.body, scrubber);
  return JSON.stringify(message) === JSON.stringify(decode(letter.body)) ? undefined : encode(message);
}

/** A dead letter can't be changed where it lies, so each one that must lose a post is retried without it. Says whether any was. */
export async function scrubDeadLetters({ bus }: Ports, scrubber: Scrubber): Promise<boolean> {
  let retried = false;
  for (const queue of QUEUES) {
    const scrubbed: DeadLetter[] = [];
    for await (const letter of bus.deadLetters(queue)) {
      const body = await scrubbedBody(letter, scrubber);
      if (body) scrubbed.push({ ...letter, body });
    }
    if (scrubbed.length > 0) await bus.retry(scrubbed);
    retried ||= scrubbed.length > 0;
  }
  return retried;
}

/** Takes forgotten posts out of Joins and dead letters, and says whether it has retried any of those. */
export async function eraseFromStuckBatches(ports: Ports): Promise<boolean> {
  const { entities, keyValues } = ports;
  const bans = (await readBans(keyValues)).requested;
  const byBlob = new Map<string, BlobErasure>();
  for (const { id, blob } of await unfinishedBatches(keyValues)) {
    if (!blob) continue;
    const message = byBlob.get(blob) ?? (await erasureOf(ports, blob, bans));
    byBlob.set(blob, message);
    if (message.erase.length + Object.keys(message.redact).length > 0)
      await entities.signal([{ entity: "join", key: id, message }]);
  }

  const keys = new Set([...byBlob.values()].flatMap(({ erase }) => erase));
  return scrubDeadLetters(ports, {
    keys,
    record: (line) => eraseFromRecord(line, { lang: DEFAULT_LANGUAGES }, (post) => isBanned(bans, post, post.key)),
    batch: (batch) =>
      eraseFromBatch(
        batch,
        ({ key, post }: Item<Post>) => keys.has(key) || isBanned(bans, post ?? {}, key),
        (post, key) => withoutBannedCopies(bans, post, key),
      ),
    row: (row) => scrubbedTally(row, ports),
  });
}

function isCounterSignal({ body }: DeadLetter): boolean {
  try {
    const message = decode<Messages["merge"]>(body);
    return "signal" in message && message.signal.entity === "counter";
  } catch {
    return false;
  }
}

/**
 * A Counter's signal holds the names and words that it counts, and can't be changed: a post's delete subtracts the
 * same ones. They go only when the signal has been added.
 */
export async function deadCounterSignals({ bus }: Ports): Promise<DeadLetter[]> {
  return (await collect(bus.deadLetters("merge"))).filter(isCounterSignal);
}
