import type { Chunk } from "../../model/chunk.ts";
import type { ReadOptions } from "../../model/read-options.ts";
import { codeOf, InputError, messageOf } from "../../util/errors.ts";

/** Is told what a person could choose from, to correct how a file is read. */
export interface ChoiceWatcher {
  onSheets(names: string[]): void;
  /** Is given the columns of a table in which none was found to hold the text. */
  onNoText(names: readonly string[]): void;
}

export type FileOptions = ReadOptions & { encoding?: string; sheet?: string; watcher?: ChoiceWatcher };

export type Bytes = AsyncIterable<Buffer>;

/** A file, or a file inside an archive. */
export interface Member {
  name: string;
  bytes: Bytes;
  /** Whether the user asked for this very file, and did not just have it in a folder or an archive. */
  named: boolean;
  /** How many containers are around it. */
  depth: number;
  /** Set while `bytes` are those of a regular file, which a zip reader can seek in. */
  disk?: { path: string; onRead(count: number): void };
  /** Set if it came from the zip of an X account's archive. */
  account?: Account;
}

/** What the other files of an X account's archive add to its tweets. */
export interface Account {
  owner?: Owner;
  /** The whole text of a long post. */
  noteFor(tweet: Buffer): object | undefined;
}

export interface Owner {
  username: string;
  accountId?: string;
}

export type Piece = { type: "chunk"; chunk: Chunk } | { type: "warning"; message: string };

export const warning = (message: string) => ({ type: "warning", message }) as const;

/** A file that holds something else. It is an error when named, and only skipped in a folder or an archive. */
export class NotPostsError extends InputError {}

/** The end of a file is missing. What came before it is sound, so this ends as a warning. */
export class CutShortError extends InputError {
  constructor(name: string) {
    super(`${name} is cut short. Every whole record before the cut was read.`);
  }
}

export const damaged = (name: string, cause: unknown): InputError =>
  new InputError(`${name} is damaged, and could not be read to its end: ${messageOf(cause)}.`, { cause });

/** Names for a message: on one line, and not too many. */
export function listed(names: readonly string[]): string {
  const all = names.join(", ");
  return (all.length > 300 ? `${all.slice(0, 300)}…` : all).replace(/\p{Cc}/gu, " ");
}

export const isHidden = (name: string): boolean =>
  /^\.(?!\.?$)/.test(name) || name === "__MACOSX" || name === "_bookkeeping";

export const memberOf = (archive: Member, path: string, bytes: Bytes): Member => ({
  name: `${archive.name}/${path.replace(/^\.\//, "")}`,
  bytes,
  named: false,
  depth: archive.depth + 1,
});

const REASONS = new Map([
  ["ENOENT", "does not exist"],
  ["ENOTDIR", "does not exist"],
  ["EACCES", "cannot be read: permission denied"],
]);

export const unreadable = (name: string, error: unknown): InputError =>
  new InputError(`${name} ${REASONS.get(codeOf(error) ?? "") ?? `cannot be read: ${messageOf(error)}`}.`, {
    cause: error,
  });

/** The first `count` bytes, and the whole stream again. A failure within them waits for its place in the stream. */
export async function peek(source: Bytes, count: number): Promise<{ head: Buffer; bytes: Bytes }> {
  const rest = source[Symbol.asyncIterator]();
  const blocks: Buffer[] = [];
  let size = 0;
  let failure: unknown;
  try {
    while (size < count) {
      const next = await rest.next();
      if (next.done) break;
      blocks.push(next.value);
      size += next.value.length;
    }
  } catch (error) {
    failure = error;
  }
  if (failure && size === 0) throw failure;
  async function* bytes(): AsyncGenerator<Buffer> {
    yield* blocks.splice(0);
    if (failure) throw failure;
    yield* { [Symbol.asyncIterator]: () => rest };
  }
  return { head: Buffer.concat(blocks, Math.min(size, count)), bytes: bytes() };
}
