import type { Batch, BlobJob } from "../../model/messages.ts";
import { QUEUES } from "../../model/queues.ts";
import { RUN_ID_LENGTH } from "../../model/run-ids.ts";
import { decode } from "../../model/wire.ts";
import type { DeadLetter } from "../../ports/bus.ts";
import type { Ports } from "../../ports/index.ts";
import type { KeyValueStore } from "../../ports/key-values.ts";
import { filesIn, MANIFESTS, type Manifest } from "../../storage/archive/manifests.ts";
import { blobIdOf } from "../../storage/archive/raw.ts";
import { readReceipt } from "../../storage/bookkeeping/receipts.ts";
import { type Rejected, rejectedRecords } from "../../storage/bookkeeping/rejects.ts";
import { unlessThrown } from "../../util/errors.ts";

const LISTED = { deadLetters: 50, rejected: 200 };

export interface DescribedLetter {
  /** As `dead-letters` names it. */
  id: string;
  cause: string;
  /** The file or stream that its posts came from. A message of counts has none. */
  file?: string;
  /** The first of its lines in that file, for a chunk that has not been cut into batches. */
  line?: number;
  posts?: number;
}

/** The first dead letters and rejected records. `dead-letters` lists them all. */
export interface Faults {
  deadLetters: DescribedLetter[];
  rejected: Rejected[];
}

async function filesOf(keyValues: KeyValueStore, blob: string): Promise<string> {
  return filesIn((await keyValues.get<Manifest>(MANIFESTS, blobIdOf(blob)))?.value ?? {}) || blob;
}

/** The fields that say where a message's posts are from, on whichever queue. A dead letter may lack any of them. */
type Traceable = Partial<Batch<unknown> & Pick<BlobJob, "origin"> & { batch: Batch<unknown>; keys: string[] }>;

async function describeLetter(
  { queue, id, cause, body }: DeadLetter,
  keyValues: KeyValueStore,
): Promise<DescribedLetter> {
  // A message on [posts] is a raw record, which could have any fields.
  const decoded = queue === "posts" ? undefined : unlessThrown(() => decode<Traceable | string | null>(body));
  const message: Traceable = typeof decoded === "string" ? { blob: decoded } : (decoded?.batch ?? decoded ?? {});
  const receipt = typeof message.id === "string" && (await readReceipt(keyValues, message.id.slice(0, RUN_ID_LENGTH)));
  const blob = message.blob ?? (receipt && "blob" in receipt ? receipt.blob : undefined);
  return {
    id: `${queue}/${id}`,
    cause,
    file: typeof blob === "string" ? await filesOf(keyValues, blob) : undefined,
    line: [message.origin?.lines].flat()[0],
    posts: (message.items ?? message.keys)?.length,
  };
}

export async function faults({ bus, keyValues }: Ports): Promise<Faults> {
  const found: Faults = { deadLetters: [], rejected: [] };
  const depths = await bus.depths();
  for (const queue of QUEUES.filter((name) => depths.some((depth) => depth.queue === name && depth.dead > 0))) {
    for await (const letter of bus.deadLetters(queue)) {
      if (found.deadLetters.length === LISTED.deadLetters) break;
      found.deadLetters.push(await describeLetter(letter, keyValues));
    }
  }
  for await (const reject of rejectedRecords(keyValues)) {
    const file = reject.post ? await filesOf(keyValues, reject.blob) : reject.file;
    if (found.rejected.push({ ...reject, file }) === LISTED.rejected) break;
  }
  return found;
}
