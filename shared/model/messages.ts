import type { BoardRow } from "./board/row.ts";
import type { Tally } from "./board/tally.ts";
import type { Origin, PackedOrigin } from "./chunk.ts";
import type { Horizon } from "./eras.ts";
import type { EnrichedPost, Location, Mood, PlaceHints, Post } from "./post.ts";
import type { EntityName, QueueName } from "./queues.ts";
import type { ReadOptions } from "./read-options.ts";
import type { RowColumns } from "./row-columns.ts";

/** How many replays there have been, and how many of them read the whole archive. */
export interface ReplayCounts {
  fullReplayCount: number;
  replayCount: number;
}

export interface BlobJob extends ReplayCounts {
  blob: string;
  run: string;
  options: ReadOptions;
  /** The Counter shard that this blob's busy minutes go to. */
  shard: string;
  /** Left out in a replay, which reports a rejected record by its line in the blob. */
  origin?: Origin;
  /** In its place for a pack, whose receipts then have counts for each of these files. */
  origins?: PackedOrigin[];
  /** Set by a replay of the whole archive. It sends a stub for every filtered post, to hide any copy that is stored. */
  wholeReplay?: true;
  /** Options that the blob was read with before. The posts that they gave are replaced or retracted. */
  former?: ReadOptions[];
  /** For a table's rows: see `Manifest.load`. */
  load?: number;
  /** A small chunk of a live feed, which one run may take through every stage. */
  isTrickle?: true;
}

/** A post to store. Without `post` it hides the stored one: for good if it is a delete, or else (a stub) until a higher version comes. */
export interface Item<P> {
  key: string;
  version: string;
  post?: P;
  /** Set for a table's row. */
  columns?: RowColumns;
  /** On the stub of a row that was filtered out: its own cells, which still belong on a stored copy of the post. */
  extra?: string;
  /** On a delete whose post came earlier in the same blob. Only the delete is sent on, but the post still counts as stored. */
  overtakes?: true;
  /** From a pack: the place, in its job's `origins`, of the file whose counts it adds to. */
  origin?: number;
}

/** A post that made an analyser throw. It is counted as rejected, and its neighbours go on. */
export interface SetAside extends Pick<Item<unknown>, "origin"> {
  key: string;
  cause: string;
}

export interface Batch<P> {
  /** Hex, beginning with the run's id. */
  id: string;
  run: string;
  blob: string;
  shard: string;
  items: Item<P>[];
  setAside?: SetAside[];
  /** Whether to find names (`--entities`). */
  entities?: true;
  /** Bluesky accounts to delete, with all their posts. */
  deletedAccounts?: string[];
  /** Hashes of the people and posts that `forget` was given. */
  forgotten?: string[];
}

/** One post's result from the sentiment or geocode stage: null where the analyser has nothing to say, `failed` where it threw. */
export type Finding<Value> = Value | null | { failed: string };

export type Versions = Pick<EnrichedPost, "analysed_by">;

/** What each of the two parallel stages sends to the Join. `moods` and `places` are in the order of the batch's items. */
export type Half =
  | { half: "sentiment"; id: string; batch: Batch<Post>; moods: Finding<Partial<Mood> & Versions>[] }
  | { half: "geocode"; id: string; places: Finding<Location & Versions>[] };

export type JoinedPost = Post & Partial<Mood> & Location & Versions;

export interface StoreBatch extends Batch<EnrichedPost> {
  /** Set only where `forget` has rewritten a dead letter, which must keep the key that it was first tried with. */
  idempotencyKey?: string;
}

export interface Messages {
  posts: Uint8Array;
  /** A blob's name alone asks for a replay of that blob. */
  language: BlobJob | string;
  sentiment: Batch<Post>;
  /** `keys` let `forget` find a post's hints in a dead letter. */
  geocode: { id: string; keys: string[]; hints: (PlaceHints | null)[] };
  /** A command has no durable client on Azure, so its signals to entities come this way too. */
  merge: Half | { signal: Signal };
  profanity: Batch<JoinedPost>;
  store: StoreBatch;
  publish: BoardRow;
}

export interface EntityMessages {
  /** `erase` turns posts into deletes, and `drop` takes out those that have expired. */
  join:
    | Half
    | { drop: string[] }
    | { erase: string[]; redact?: Record<string, Pick<Post, "refers_to_author" | "extra">> };
  /** `settled` says which batches a Counter may forget. */
  counter:
    | { idempotencyKey: string; add: Tally; settled?: Horizon }
    | { settled: Horizon }
    | { reset: Tally; above: number };
}

export type Outgoing = { [Q in QueueName]: { queue: Q; message: Messages[Q] } }[QueueName];

export type Signal = { [E in EntityName]: { entity: E; key: string; message: EntityMessages[E] } }[EntityName] & {
  /** From a trickle's chunk: the entity may run `publish` itself. */
  isTrickle?: true;
};
