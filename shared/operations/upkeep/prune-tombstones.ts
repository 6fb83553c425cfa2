import { eraOf } from "../../model/eras.ts";
import type { Ports } from "../../ports/index.ts";
import { readEras } from "../../storage/bookkeeping/eras.ts";
import { eraOfSegment, isRepeat, readLakeEras, writeLakeEras } from "../../storage/lake/eras.ts";
import { listFolder, numberOfFile, TOMBSTONES } from "../../storage/lake/layout.ts";
import { SEGMENTS } from "../../storage/lake/segments.ts";
import { HOUR } from "../../util/durations.ts";

/** A power cut can undo the database's last moments and leave the lake as it is. It must not reopen a folded era. */
const CLOSED_AT_LEAST = HOUR;

async function isAllFolded(era: number, { blobs, keyValues }: Ports): Promise<boolean> {
  const { settled } = await readEras(keyValues);
  if (!settled || settled.era < era || settled.except?.some((key) => eraOf(key) <= era)) return false;
  return (await listFolder(blobs, SEGMENTS)).every((segment) => (eraOfSegment(segment) ?? 0) > era);
}

/**
 * Deletes the files of tombstones that have nothing left to hide, and closes the others. Segments that came too late to
 * count go too. The caller holds the lease.
 */
export async function pruneTombstones(ports: Ports): Promise<void> {
  const { blobs, clock, keyValues } = ports;
  let { folded, closed } = await readLakeEras(blobs);
  for (const segment of folded === undefined ? [] : await blobs.list(SEGMENTS))
    if (isRepeat(segment, { folded })) await blobs.delete(segment.name);

  const files = await listFolder(blobs, TOMBSTONES);
  const isOpen = (file: { name: string }): boolean => numberOfFile(file) > (closed?.lastFile ?? -1);
  if (closed) {
    if (clock.now() - closed.at < CLOSED_AT_LEAST || !(await isAllFolded(closed.era, ports))) return;
    folded = closed.era;
    await writeLakeEras(blobs, { folded, closed });
    for (const file of files) if (!isOpen(file)) await blobs.delete(file.name);
  }
  const numbers = files.filter(isOpen).map(numberOfFile);
  if (!closed && numbers.length === 0) return;
  const { current: era } = await readEras(keyValues);
  closed = numbers.length > 0 ? { lastFile: Math.max(...numbers), era, at: clock.now() } : undefined;
  await writeLakeEras(blobs, { folded, closed });
}
