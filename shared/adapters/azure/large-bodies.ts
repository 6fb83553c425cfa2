import { randomUUID } from "node:crypto";
import pMap from "p-map";
import { QUEUES, type QueueName } from "../../model/queues.ts";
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
  queue: QueueName,
  body: Uint8Array,
  send: (ticket: Uint8Array) => Promise<void>,
  { blobs, clock }: { blobs: Blobs; clock: Clock },
): Promise<void> {
  const name = `${FOLDER}${queue}/${randomUUID()}`;
  const start = clock.now();
  await blobs.put(name, body);
  try {
    await send(Buffer.from(`${TICKET}${name}`));
    if (clock.now() - start > SEND_MILLISECONDS) throw new UnavailableError("Sending to Service Bus took too long.");
  } catch (error) {
    // Even if the ticket did arrive, the caller will send the body again.
    await blobs.delete(name).catch(() => undefined);
    throw error;
  }
}

/** Deletes the blobs that a crash left without a message. `waiting` gives the bodies in a queue, dead or alive. */
export async function removeOrphans(
  waiting: (queue: QueueName) => AsyncIterable<Uint8Array>,
  { blobs, clock }: { blobs: Blobs; clock: Clock },
): Promise<void> {
  const stored = async (): Promise<string[]> => (await blobs.list(FOLDER)).map(({ name }) => name);
  const unnamed = async (names: readonly string[]): Promise<string[]> => {
    const left = new Set(names);
    for (const queue of QUEUES.filter((queue) => names.some((name) => name.startsWith(`${FOLDER}${queue}/`)))) {
      for await (const body of waiting(queue)) left.delete(blobOf(body) ?? "");
    }
    return left.size > 0 ? (await stored()).filter((name) => left.has(name)) : [];
  };
  const suspects = await unnamed(await stored());
  if (suspects.length === 0) return;
  await clock.sleep(SEND_MILLISECONDS);
  for (const name of await unnamed(suspects)) await blobs.delete(name);
}
