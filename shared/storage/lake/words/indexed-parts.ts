// The word indexes of the parts that a job reads. Their posts are numbered one after another, as `index_row`.
import { type FileHandle, open } from "node:fs/promises";
import type { BlobEntry, Blobs } from "../../../ports/blobs.ts";
import { codeOf } from "../../../util/errors.ts";
import { sum } from "../../../util/numbers.ts";
import type { LakeFile } from "../files.ts";
import { isInDateFolder } from "../layout.ts";
import { LakeChanged, type Listing } from "../listing.ts";
import { HEADER_BYTES, indexFileOf, isIntact, PartIndex, postsInIndex, Scratch, WORD_INDEXES } from "./format.ts";

export interface IndexedPart {
  /** The name of the Parquet file. */
  name: string;
  /** The index. */
  file: LakeFile;
  /** Set once its checksum has been found right. */
  isChecked?: boolean;
  /** The `index_row` of its first post. */
  first: number;
  posts: number;
  /** Set once a search has needed a word that the index leaves out. Its posts then have their `unindexed_text`. */
  needsTexts?: true;
}

/** An `index_row` is an INTEGER. */
const MOST_ROWS = 2 ** 31 - 1;
/** Of the files' bytes. */
const MOST = 0.9;

async function withFile<Result>(path: string, use: (file: FileHandle) => Promise<Result>): Promise<Result> {
  const file = await open(path).catch((error: unknown) => {
    throw codeOf(error) === "ENOENT" ? new LakeChanged() : error;
  });
  return use(file).finally(() => file.close());
}

const readInto = (buffer: ArrayBuffer, path: string, bytes: number): Promise<ArrayBuffer> =>
  withFile(path, async (file) => {
    if ((await file.read(new Uint8Array(buffer), 0, bytes, 0)).bytesRead < bytes) throw new LakeChanged();
    return buffer;
  });

/** The indexes that have failed their checksum, which later jobs do without. */
const damaged = new Set<string>();
const stampOf = ({ name, etag }: BlobEntry): string => `${name} ${etag}`;

function check(part: IndexedPart, buffer: ArrayBuffer): boolean {
  const { file } = part;
  part.isChecked ||= isIntact(file.name, new Uint8Array(buffer, 0, file.size));
  if (!part.isChecked) damaged.add(stampOf(file));
  return part.isChecked;
}

/** Lends each index in turn, while the next is being read. A damaged one has the job start again without it. */
export async function eachIndex(
  parts: readonly IndexedPart[],
  visit: (index: PartIndex, part: IndexedPart) => void | Promise<void>,
): Promise<void> {
  const largest = parts.reduce((most, { file }) => Math.max(most, file.size), 0);
  const buffers = [new ArrayBuffer(largest), new ArrayBuffer(largest)];
  function start(at: number): Promise<ArrayBuffer> | undefined {
    const part = parts[at];
    const reading = part && readInto(buffers[at % 2] as ArrayBuffer, part.file.path, part.file.size);
    // Its failure is thrown when its turn comes.
    reading?.catch(() => undefined);
    return reading;
  }
  const scratch = new Scratch();
  let next = start(0);
  let areIntact = true;
  for (const [at, part] of parts.entries()) {
    const buffer = (await next) as ArrayBuffer;
    next = start(at + 1);
    // The rest are still checked, so that one new start is enough for them all.
    if (!check(part, buffer)) areIntact = false;
    if (areIntact) await visit(new PartIndex(buffer, scratch), part);
  }
  if (!areIntact) throw new LakeChanged();
}

/**
 * Once this is opened, `revisions` has more columns. `index_row` is -1 for a post that is in no index, and
 * `unindexed_text`, `unindexed_topics` and `unindexed_cursed_topics` are NULL for one that is, so that they are not read.
 */
export class IndexedParts {
  readonly parts: IndexedPart[] = [];
  isOpen = false;
  readonly #seen = new Set<string>();
  readonly #followers: ((parts: readonly IndexedPart[]) => Promise<void>)[] = [];
  readonly #blobs: Blobs;
  readonly #listing: Listing;
  readonly #defineViews: () => Promise<void>;

  constructor(blobs: Blobs, listing: Listing, defineViews: () => Promise<void>) {
    this.#blobs = blobs;
    this.#listing = listing;
    this.#defineViews = defineViews;
  }

  /** Known without opening. */
  get mayHaveAny(): boolean {
    return this.#listing.wordIndexes.length > 0;
  }

  get rows(): number {
    const last = this.parts.at(-1);
    return last ? last.first + last.posts : 0;
  }

  get spareMostTexts(): boolean {
    const { posts, segments } = this.#listing;
    const names = new Set(this.parts.flatMap(({ name, needsTexts }) => (needsTexts ? [] : name)));
    const indexed = posts.filter(({ name }) => names.has(name));
    return sum(indexed.map(({ size }) => size)) >= MOST * sum([...posts, ...segments].map(({ size }) => size));
  }

  async open(): Promise<this> {
    if (this.isOpen) return this;
    this.isOpen = true;
    await this.followListing();
    await this.#defineViews();
    return this;
  }

  /** Runs `search` on the parts, now and whenever the lake is widened to more of them. */
  async follow(search: (parts: readonly IndexedPart[]) => Promise<void>): Promise<void> {
    this.#followers.push(search);
    await search(this.parts);
    if (this.parts.some(({ needsTexts }) => needsTexts)) await this.#defineViews();
  }

  /** Fetches the indexes of the parts that have joined the listing. One that is empty or damaged is passed over. */
  async followListing(): Promise<void> {
    const { posts, allPosts, wordIndexes } = this.#listing;
    // A row that is on its way out of a date folder is in two files.
    if (!this.isOpen || allPosts.some(isInDateFolder)) return;
    const entries = new Map(
      wordIndexes.filter((entry) => !damaged.has(stampOf(entry))).map((entry) => [entry.name, entry]),
    );
    const wanted = posts.flatMap((part) => {
      const entry = entries.get(indexFileOf(part));
      return entry && entry.size >= HEADER_BYTES && !this.#seen.has(part.name) ? { part, entry } : [];
    });
    if (wanted.length === 0) return;
    const paths = await this.#blobs.localPaths(
      WORD_INDEXES,
      wanted.map(({ entry }) => entry),
      wordIndexes,
    );
    if (!paths) throw new LakeChanged();
    const known = this.parts.length;
    for (const [at, { part, entry }] of wanted.entries()) {
      const path = paths[at] as string;
      const count = postsInIndex(await readInto(new ArrayBuffer(HEADER_BYTES), path, HEADER_BYTES), entry.size);
      this.#seen.add(part.name);
      if (count && this.rows + count <= MOST_ROWS)
        this.parts.push({ name: part.name, file: { ...entry, path }, first: this.rows, posts: count });
    }
    for (const search of this.#followers) await search(this.parts.slice(known));
  }
}
