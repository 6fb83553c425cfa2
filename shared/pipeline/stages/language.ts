import type { BlobJob, Messages } from "../../model/messages.ts";
import type { Ports } from "../../ports/index.ts";
import { holdsExpired } from "../../storage/archive/blob-times.ts";
import { writeKeyIndex } from "../../storage/archive/key-index.ts";
import { MANIFESTS, type Manifest, markRead } from "../../storage/archive/manifests.ts";
import { blobIdOf, readRawBlob, splitLines } from "../../storage/archive/raw.ts";
import { readBans } from "../../storage/bookkeeping/bans.ts";
import { LATE_ARRIVALS, readCutOff } from "../../storage/bookkeeping/cut-off.ts";
import { noteLimits } from "../../storage/bookkeeping/limits.ts";
import { type BlobReceipt, noCounts, readReceipt, writeReceipt } from "../../storage/bookkeeping/receipts.ts";
import { recordRejects } from "../../storage/bookkeeping/rejects.ts";
import { appendHandles } from "../../storage/lake/handle-files.ts";
import { cutBatches } from "../counting/batches.ts";
import { parseBlob } from "../counting/parse-blob.ts";
import { replayOneBlob } from "../replay-blob.ts";

/** Trying again would not help, so the run goes on and counts the whole blob as one rejected record. */
async function rejectDamagedBlob(job: BlobJob, { clock, keyValues }: Ports): Promise<void> {
  const cause = `the raw blob ${job.blob} is cut short or corrupt; load the original file again`;
  await recordRejects(keyValues, job, [{ position: 0, cause }]);
  const counts = { ...noCounts(), records: 1, rejected: 1 };
  const receipt: BlobReceipt = { at: clock.now(), blob: job.blob, counts, leftOut: [], batches: [] };
  await writeReceipt(keyValues, job.run, receipt);
  await markRead(keyValues, { ...job, wholeReplay: undefined });
}

export async function parseAndFilter(job: Messages["language"], ports: Ports): Promise<void> {
  if (typeof job === "string") return replayOneBlob(job, ports);
  const { blobs, bus, clock, keyValues } = ports;

  const manifest = await keyValues.get<Manifest>(MANIFESTS, blobIdOf(job.blob));
  const keptFrom = (await readCutOff(keyValues))?.before;
  const parse = (lines: Buffer[] | undefined) => lines && parseBlob(lines, job, manifest?.value.sources, keptFrom);
  const parsed =
    blobs.shelf?.use(job.run, (content) => parse(splitLines(content))) ?? parse(await readRawBlob(blobs, job.blob));
  if (!parsed) {
    // A second delivery can come after `compact` has merged the blob into another.
    if (await readReceipt(keyValues, job.run)) return;
    if (await blobs.get(job.blob)) return rejectDamagedBlob(job, ports);
    throw new Error(`The raw blob ${job.blob} is missing.`);
  }

  if (parsed.handles.size > 0)
    await appendHandles(blobs, [...parsed.handles.values()], (await readBans(keyValues)).all);
  const { ofPosts, ofRemovals } = cutBatches(parsed, job, bus.batchLimit);
  await bus.send(
    "geocode",
    ofPosts.map(({ batch, hints }) => ({ id: batch.id, keys: batch.items.map(({ key }) => key), hints })),
  );
  await bus.send(
    "sentiment",
    ofPosts.map(({ batch }) => batch),
  );
  await bus.send("store", ofRemovals);

  await writeKeyIndex(blobs, job.blob, parsed.index);
  await recordRejects(keyValues, job, parsed.rejects);
  await noteLimits(keyValues, parsed.limits);
  const receipt: BlobReceipt = {
    at: clock.now(),
    blob: job.blob,
    counts: parsed.counts,
    leftOut: [...parsed.leftOut],
    files:
      job.origins && parsed.files.map(({ counts, leftOut }, origin) => [origin, { counts, leftOut: [...leftOut] }]),
    batches: [...ofPosts.map(({ batch }) => batch), ...ofRemovals].map(({ id }) => id),
  };
  await writeReceipt(keyValues, job.run, receipt);
  const { times } = parsed.recordTimes;
  await markRead(keyValues, job, times);
  // Read again: expiry writes its cut-off and then looks at the blobs' times, so one of the two notices the other.
  if (holdsExpired(times, (await readCutOff(keyValues))?.before)) await keyValues.put(...LATE_ARRIVALS, true);
}
