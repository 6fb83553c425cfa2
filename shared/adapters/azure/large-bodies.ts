import { randomUUID } from "node:crypto";
import pMap from "p-map";
import { ENTITY_NAMES, type EntityName, QUEUES, type QueueName } from "../../model/queues.ts";
import type { Blobs } from "../../ports/blobs.ts";
import type { Clock } from "../../ports/clock.ts";
import { UnavailableError } from "../../util/errors.ts";

/** A message holds 256 KB with its headers. A larger body than this waits in a blob, and the bus carries a ticket. */
export const LARGEST_BODY = 192 * 1024;

const FOLDER = "messages/";
const TICKET = "tattletale-body/1 ";
const TICKET_LENGTH = 128;
const NAMED_BLOB = new RegExp(`^${TICKET}(${FOLDER}[a-z]+/[0-9a-f-]{36})$`);

/** A send that takes longer counts as failed, so a blob that no message has named for this long is an orphan. */
const SEND_MILLISECONDS = 60_000;

/** The blob that a body stands for, if it is a ticket. */
function blobOf(body: Uint8Array): string | undefined {
  return body.length > TICKET_LENGTH ? undefined : NAMED_BLOB.exec(Buffer.from(body).toString())?.[1];
}

/** Undefined if the blob has gone: that message was handled already, or its sender has sent it again. */
export async function resolveBody(body: Uint8Array, blobs: Blobs): Promise<Uint8Array | undefined> {
  const name = blobOf(body);
  return name ? blobs.get(name) : body;
}

export async function discardBody(body: Uint8Array, blobs: Blobs): Promise<void> {
  const name = blobOf(body);
  if (name) await blobs.delete(name);
}

/** For a trigger: gives `handle` the real bodies, and deletes their blobs once it has succeeded. */
export async function withBodies(
  received: readonly Uint8Array[],
  blobs: Blobs,
  handle: (bodies: Uint8Array[]) => Promise<void>,
): Promise<void> {
  const resolved = await pMap(received, (body) => resolveBody(body, blobs), { concurrency: 8 });
  const bodies = resolved.filter((body) => body !== undefined);
  if (bodies.length > 0) await handle(bodies);
  await pMap(received, (body) => discardBody(body, blobs), { concurrency: 8 });
}

/** Sends one large body through a blob of its own. */
export async function sendThroughBlob(
  to: QueueName | EntityName,
  body: Uint8Array,
  send: (ticket: Buffer) => Promise<void>,
  { blobs, clock }: { blobs: Blobs; clock: Clock },
): Promise<void> {
  const name = `${FOLDER}${to}/${randomUUID()}`;
  const start = clock.now();
  await blobs.put(name, body);
  try {
    await send(Buffer.from(`${TICKET}${name}`));
    if (clock.now() - start > SEND_MILLISECONDS) throw new UnavailableError(`Sending to ${to} took too long.`);
  } catch (error) {
    // Even if the ticket did arrive, the caller will send the body again.
    await blobs.delete(name).catch(() => undefined);
    throw error;
  }
}

const LOOKS_FOR_NO_SIGNALS = 20;

/** A waiting signal cannot be read, so its blob is known to be an orphan only at a moment when none waits. */
async function signalsRunOut(waitingSignals: () => Promise<number>, clock: Clock): Promise<boolean> {
  for (let looks = 1; (await waitingSignals()) > 0; looks++) {
    if (looks === LOOKS_FOR_NO_SIGNALS) return false;
    await clock.sleep(500);
  }
  return true;
}

/** Deletes the blobs that a crash left without a message. `waiting` gives the bodies in a queue, dead or alive. */
export async function removeOrphans(
  waiting: (queue: QueueName) => AsyncIterable<Uint8Array>,
  { blobs, clock, waitingSignals }: { blobs: Blobs; clock: Clock; waitingSignals(): Promise<number> },
): Promise<void> {
  const stored = async (): Promise<string[]> => (await blobs.list(FOLDER)).map(({ name }) => name);
  const unnamed = async (names: readonly string[]): Promise<string[]> => {
    const left = new Set(names);
    for (const queue of QUEUES.filter((queue) => names.some((name) => name.startsWith(`${FOLDER}${queue}/`)))) {
      for await (const body of waiting(queue)) left.delete(blobOf(body) ?? "");
    }
    const ofSignals = names.filter((name) => ENTITY_NAMES.some((entity) => name.startsWith(`${FOLDER}${entity}/`)));
    if (ofSignals.length > 0 && !(await signalsRunOut(waitingSignals, clock)))
      for (const name of ofSignals) left.delete(name);
    return left.size > 0 ? (await stored()).filter((name) => left.has(name)) : [];
  };
  const suspects = await unnamed(await stored());
  if (suspects.length === 0) return;
  await clock.sleep(SEND_MILLISECONDS);
  for (const name of await unnamed(suspects)) await blobs.delete(name);
}
