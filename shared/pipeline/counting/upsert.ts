import { type Facts, factsOf, minuteOf } from "../../model/board/facts.ts";
import { COLUMN_LIST } from "../../model/columns.ts";
import type { Horizon } from "../../model/eras.ts";
import type { Item } from "../../model/messages.ts";
import type { EnrichedPost, Post } from "../../model/post.ts";
import { deletableAccountOf } from "../../platforms/registry.ts";
import type { PostDocument, PostStore, Revision, Tagged } from "../../ports/post-store.ts";
import { withoutBannedCopies } from "../../storage/bookkeeping/bans.ts";
import { revisionOf, withRevision } from "./history.ts";
import { type Copy, copyOf, mergeCopies } from "./merge-copies.ts";
import { DELETED, isSameEdit, RECHECK } from "./version.ts";

const LAKE_ONLY_COLUMNS = COLUMN_LIST.filter(({ slot }) => slot === null).map(({ name }) => name);

function withoutLakeOnlyColumns(post: EnrichedPost): PostDocument["post"] {
  const kept: Partial<EnrichedPost> = { ...post };
  for (const name of LAKE_ONLY_COLUMNS) kept[name] = undefined;
  return kept as PostDocument["post"];
}

export interface Change {
  /** Counts the post's revisions from 1. */
  revision: number;
  before?: Facts;
  after?: Facts;
  copy?: true;
  /** The run that made the revision before, if that was the post's first. */
  firstRun?: string;
}

export interface UpsertResult {
  /** Left out where the store already held an equal or higher version. */
  change?: Change;
  /** Whether the post is deleted by now, by this upsert or by another. */
  deleted: boolean;
  /** Set if a delete arrived before any copy of the post: the run that brought the delete. */
  blockedByRun?: string;
  /** The post that the change stored: the item's own, or its merge with the stored copy. Unset if such a merge has been revised since. */
  stored?: EnrichedPost;
}

/** Gives a post from the post store the word lists that are kept only in the lake. */
export type AddWordLists = (post: NonNullable<PostDocument["post"]>) => Promise<EnrichedPost>;

interface Maker extends Pick<Revision, "idempotencyKey" | "run"> {
  /** The documents that it writes drop their revisions from behind this. */
  settled?: Horizon;
}

function resultOf(document: PostDocument, idempotencyKey: string): UpsertResult {
  const { revisions, version, dropped = 0 } = document;
  const index = revisions.findIndex((revision) => revision.idempotencyKey === idempotencyKey);
  const own = revisions[index];
  const deleted = version === DELETED;
  if (!own) return { deleted, blockedByRun: deleted && revisionOf(document) === 1 ? revisions[0]?.run : undefined };
  const revision = dropped + index + 1;
  const before = own.sameFacts ? own : revisions[index - 1];
  // The revision before is dropped only once this change has been passed on, so only a worker that is very late gets here.
  if (!before && revision > 1) return { deleted };
  const firstRun = revision === 2 ? before?.run : undefined;
  return { change: { revision, before: before?.facts, after: own.facts, copy: own.copy, firstRun }, deleted };
}

function reviseDocument(
  key: string,
  old: PostDocument | undefined,
  { version, layers, extra }: Copy,
  post: EnrichedPost | undefined,
  { idempotencyKey, run, settled }: Maker,
  merged: Revision["merged"],
  shardOf: (minute: string) => string,
): PostDocument {
  const revision: Revision = { idempotencyKey, run: old ? undefined : run, merged };
  if (!post) return { key, version, account: old?.account, layers, extra, ...withRevision(old, revision, settled) };

  const before = old?.revisions.at(-1)?.facts;
  const minute = minuteOf(post.created_at);
  // A post stays in its shard, so that it is later subtracted from the same Counter that it was added to.
  revision.facts = factsOf(post, before && minuteOf(before.at) === minute ? before.shard : shardOf(minute));
  if (old && before && isSameEdit(old.version, version)) revision.copy = true;
  const kept = withoutLakeOnlyColumns(post);
  const { revisions, dropped } = withRevision(old, revision, settled);
  return { key, version, account: deletableAccountOf(post), post: kept, layers, revisions, dropped };
}

/** The copy without what it holds of banned posts and profiles, or nothing if it holds none. */
export function redactCopy(key: string, copy: Copy | undefined, bans: ReadonlySet<string>): Copy | undefined {
  const left = copy && withoutBannedCopies(bans, copy.post ?? { extra: copy.extra }, key);
  return left && (copy.post ? { ...copy, post: { ...copy.post, ...left } } : { ...copy, extra: left.extra });
}

/**
 * Stores what each item adds to what is there, and returns the results in the items' order. Their keys are distinct.
 * Asked again with the same `maker`, it gives the same changes, so a caller that crashed can finish passing them on.
 */
export async function upsertPosts(
  store: PostStore,
  maker: Maker,
  items: readonly Item<EnrichedPost>[],
  shardOf: (minute: string) => string,
  addWordLists: AddWordLists,
  bans: ReadonlySet<string>,
): Promise<UpsertResult[]> {
  const { idempotencyKey } = maker;
  const results = new Map<string, UpsertResult>();
  let pending = items;
  while (pending.length > 0) {
    const found = await store.read(pending.map((item) => item.key));
    const writes: Tagged[] = [];
    for (const item of pending) {
      const old = found.get(item.key);
      let document = old?.document;
      const own = document?.revisions.find((revision) => revision.idempotencyKey === idempotencyKey);
      const given = copyOf(item);
      let copy: Copy | undefined;
      if (!own && item.version === RECHECK) copy = redactCopy(item.key, document, bans);
      else if (!own) {
        copy = mergeCopies(item.key, document, given);
        copy = redactCopy(item.key, copy, bans) ?? copy;
      }
      let stored = item.post;
      if (copy) {
        const merged = copy !== given || undefined;
        if (merged) stored = copy.post && (await addWordLists(copy.post));
        document = reviseDocument(item.key, document, copy, stored, maker, merged, shardOf);
        writes.push({ document, etag: old?.etag });
      } else if (own?.merged) {
        const post = own === document?.revisions.at(-1) ? document.post : undefined;
        stored = post && (await addWordLists(post));
      }
      const result: UpsertResult = document ? resultOf(document, idempotencyKey) : { deleted: false };
      result.stored = stored;
      results.set(item.key, result);
    }
    const conflicts = new Set(writes.length > 0 ? await store.write(writes) : []);
    pending = pending.filter((item) => conflicts.has(item.key));
  }
  return items.map((item) => results.get(item.key) as UpsertResult);
}

/** A deleted post keeps its account where its key spells that out anyway, so that it can expire with the account's ban. */
export const accountIfInKey = (key: string, account: string | undefined): string | undefined =>
  account && key.includes(account) ? account : undefined;

/**
 * Marks as deleted the keys of those of `posts` that are not shown, so that no upsert can store them later. No count
 * changes, so it does no harm if two deliveries of one message block different keys.
 */
export async function blockKeys(store: PostStore, posts: readonly { key: string; post: Post }[]): Promise<void> {
  const accounts = new Map(posts.map(({ key, post }) => [key, accountIfInKey(key, deletableAccountOf(post))]));
  for (let pending = [...accounts.keys()]; pending.length > 0; ) {
    const found = await store.read(pending);
    const writes = pending.flatMap((key): Tagged[] => {
      const { document, etag } = found.get(key) ?? {};
      if (document?.post || document?.version === DELETED) return [];
      const history = withRevision(document, { idempotencyKey: "ban" });
      return [{ document: { key, version: DELETED, account: accounts.get(key), ...history }, etag }];
    });
    pending = writes.length > 0 ? await store.write(writes) : [];
  }
}
