import type { Origin, PackedOrigin } from "../../model/chunk.ts";
import type { Batch, BlobJob } from "../../model/messages.ts";
import { type KeyValueStore, startingWith, updateValue } from "../../ports/key-values.ts";
import { collect } from "../../util/iterables.ts";
import { blobIdOf } from "../archive/raw.ts";

export const REJECTS = "rejects";
const CAUSE_LENGTH = 400;
const CAUSES_A_BLOB = 500;

export interface Reject {
  /** The record's line in its blob, from 0. */
  position: number;
  cause: string;
}

interface RejectsRow {
  blob: string;
  origin?: Origin;
  origins?: PackedOrigin[];
  lines?: [cause: string, positions: number[]][];
  posts?: [cause: string, key: string][];
}

export interface Rejected {
  /** Where it came from, or the blob if that is not known. */
  file: string;
  line?: number;
  /** The key of a post that an analyser could not take. */
  post?: string;
  cause: string;
  blob: string;
}

/** Keeps a blob's rejects, in place of those of its last reading. */
export async function recordRejects(keyValues: KeyValueStore, job: BlobJob, rejects: readonly Reject[]): Promise<void> {
  const id = blobIdOf(job.blob);
  const old = await collect(keyValues.list<RejectsRow>(REJECTS, startingWith(id)));
  for (const { key } of old) {
    const isCurrent = key === id ? rejects.length > 0 : key.startsWith(`${id}:${job.run}`);
    if (!isCurrent) await keyValues.delete(REJECTS, key);
  }
  if (rejects.length === 0) return;

  const byCause = new Map<string, number[]>();
  for (const reject of rejects) {
    let cause = reject.cause.slice(0, CAUSE_LENGTH);
    if (!byCause.has(cause) && byCause.size >= CAUSES_A_BLOB) cause = "it could not be read, like many records near it";
    if (!byCause.has(cause)) byCause.set(cause, []);
    byCause.get(cause)?.push(reject.position);
  }
  const { origin, origins } = job.origin || job.origins ? job : (old.find(({ key }) => key === id)?.value ?? {});
  await keyValues.put(REJECTS, id, { blob: job.blob, origin, origins, lines: [...byCause] } satisfies RejectsRow);
}

/** For a pack's lines that have moved to another. `to` is exclusive. */
export async function dropRejectsOfLines(
  keyValues: KeyValueStore,
  blob: string,
  ranges: readonly { from: number; to: number }[],
): Promise<void> {
  const stays = (position: number): boolean => !ranges.some(({ from, to }) => position >= from && position < to);
  await updateValue<RejectsRow>(
    keyValues,
    REJECTS,
    blobIdOf(blob),
    (old) => old && { ...old, lines: old.lines?.map(([cause, positions]) => [cause, positions.filter(stays)]) },
  );
}

export async function clearRejects(keyValues: KeyValueStore, blob: string): Promise<void> {
  for (const { key } of await collect(keyValues.list(REJECTS, startingWith(blobIdOf(blob)))))
    await keyValues.delete(REJECTS, key);
}

export async function recordSetAside(
  keyValues: KeyValueStore,
  { id, blob, setAside = [] }: Batch<unknown>,
): Promise<void> {
  if (setAside.length === 0) return;
  const posts = setAside.map(({ key, cause }): [string, string] => [cause.slice(0, CAUSE_LENGTH), key]);
  await keyValues.put(REJECTS, `${blobIdOf(blob)}:${id}`, { blob, posts } satisfies RejectsRow);
}

/** Forgets that these posts of a blob were set aside. */
export async function dropSetAside(keyValues: KeyValueStore, blob: string, keys: ReadonlySet<string>): Promise<void> {
  for await (const { key, value } of keyValues.list<RejectsRow>(REJECTS, startingWith(`${blobIdOf(blob)}:`))) {
    const posts = value.posts?.filter(([, post]) => !keys.has(post)) ?? [];
    await (posts.length > 0 ? keyValues.put(REJECTS, key, { ...value, posts }) : keyValues.delete(REJECTS, key));
  }
}

function lineOf(position: number, lines: Origin["lines"] = 1): number | undefined {
  return typeof lines === "number" ? lines + position : lines[position];
}

/** The rejected records of one blob, or of all. */
export async function* rejectedRecords(keyValues: KeyValueStore, ofBlob?: string): AsyncIterable<Rejected> {
  for await (const { value } of keyValues.list<RejectsRow>(
    REJECTS,
    ofBlob ? startingWith(blobIdOf(ofBlob)) : undefined,
  )) {
    const { blob, origins, lines = [], posts = [] } = value;
    const records = lines.flatMap(([cause, positions]) => positions.map((position) => ({ position, cause })));
    for (const { position, cause } of records.sort((a, b) => a.position - b.position)) {
      const packed = origins?.findLast(({ from }) => from <= position);
      const origin = packed ?? value.origin;
      yield { file: origin?.file ?? blob, line: lineOf(position - (packed?.from ?? 0), origin?.lines), cause, blob };
    }
    for (const [cause, post] of posts) yield { file: blob, post, cause, blob };
  }
}

export async function blobsWithRejects(keyValues: KeyValueStore): Promise<Set<string>> {
  return new Set((await collect(keyValues.list<RejectsRow>(REJECTS))).map(({ value }) => value.blob));
}
