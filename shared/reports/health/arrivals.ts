import { isLiveRun } from "../../model/run-ids.ts";
import type { Ports } from "../../ports/index.ts";
import { MANIFESTS } from "../../storage/archive/manifests.ts";
import { listLoadedFiles } from "../../storage/bookkeeping/loaded-files.ts";
import { addCounts, noCounts, type RecordCounts, receiptsByRun } from "../../storage/bookkeeping/receipts.ts";

const LISTED_FILES = 5;

export interface Arrival {
  /** Left out for the records that streams and `collect` brought lately. */
  file?: string;
  /** Left out for a load that is under way, or was interrupted. */
  counts?: RecordCounts;
  /** Posts that the language filter left out; the empty name is for posts with no language. */
  leftOut: [lang: string, posts: number][];
}

/** What has come in and what became of it, which explains a collection with no posts. */
export interface Arrivals {
  arrivals: Arrival[];
  hasArchive: boolean;
}

async function withoutFile({ keyValues }: Ports, hasFiles: boolean): Promise<Arrival[]> {
  const counts = noCounts();
  const leftOut = new Map<string, number>();
  for await (const { run, receipts } of receiptsByRun(keyValues)) {
    // A receipt does not name its file, so a command's runs may be those of a file that is listed already.
    if (hasFiles && !isLiveRun(run)) continue;
    for (const receipt of receipts.values()) {
      addCounts(counts, receipt.counts);
      for (const [lang, posts] of "leftOut" in receipt ? receipt.leftOut : [])
        leftOut.set(lang, (leftOut.get(lang) ?? 0) + posts);
    }
  }
  return counts.records > 0 ? [{ counts, leftOut: [...leftOut] }] : [];
}

export async function arrivals(ports: Ports): Promise<Arrivals> {
  const files = (await listLoadedFiles(ports.keyValues))
    .slice(-LISTED_FILES)
    .map(({ name, counts, leftOut = [] }) => ({ file: name, counts, leftOut }));
  const all = [...files, ...(await withoutFile(ports, files.length > 0))];
  for await (const _ of ports.keyValues.list(MANIFESTS)) return { arrivals: all, hasArchive: true };
  return { arrivals: all, hasArchive: false };
}
