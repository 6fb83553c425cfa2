import type { Facts } from "../model/board/facts.ts";
import type { ColumnsLike } from "../model/columns.ts";
import type { EnrichedPost } from "../model/post.ts";
import type { Layer } from "../model/row-columns.ts";

export interface Revision {
  /** Names the batch that made it, so that the same batch delivered again changes nothing. */
  idempotencyKey: string;
  /** Its run, by which a command tells whether its post or its delete came first in the input. */
  run?: string;
  /** What the Counters were told. Left out where the revision hides the post. */
  facts?: Facts;
  /** Set where the revision replaced another copy of the same edit. */
  copy?: true;
  /** Set where the post that it stored was put together from several copies. */
  merged?: true;
  /** Set where the revision before had the same facts, and so need not be kept. */
  sameFacts?: true;
}

export interface PostDocument {
  /** Any text: an adapter escapes or hashes it. */
  key: string;
  version: string;
  /** Set for platforms whose accounts can be deleted whole. */
  account?: string;
  /** Left out once the post is deleted or filtered out. The word lists are only in the lake. */
  post?: Omit<EnrichedPost, ColumnsLike<{ slot: null }>>;
  /** Which copy each part of the post came from, highest first. Left out where all is from one platform's record. */
  layers?: Layer[];
  /** The cells of tables' rows, for as long as there is no `post` to hold them. */
  extra?: string;
  /** Oldest first. `counting/history.ts` numbers them, and drops those that can no longer matter. */
  revisions: Revision[];
  /** How many revisions came before those that are kept. */
  dropped?: number;
}

export interface Tagged {
  document: PostDocument;
  /** As last read; left out to create. `scrub` may change it, so after a conflict read again. */
  etag?: string;
}

/** Documents with optimistic concurrency. `counting/upsert.ts` builds the counting rules on it. */
export interface PostStore {
  /** The documents that exist, by key. */
  read(keys: readonly string[]): Promise<Map<string, Tagged>>;
  /** Writes each document whose ETag still holds, and returns the keys of the others. Not atomic as a whole. */
  write(documents: readonly Tagged[]): Promise<string[]>;
  /** As `write`, but leaves no document. One that has gone already counts as changed. */
  remove(documents: readonly { key: string; etag: string }[]): Promise<string[]>;
  keysOfAccounts(accounts: readonly string[]): Promise<string[]>;
  /** Every document, in pages, in no promised order. One that is written or scrubbed meanwhile may come twice. */
  scan(): AsyncIterable<PostDocument[]>;
  /** Destroys what was overwritten or deleted, where it would otherwise stay readable in free space or a log. */
  scrub?(): Promise<void>;
}
