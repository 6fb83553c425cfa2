import { revisionOf } from "../../pipeline/counting/history.ts";
import { accountIfInKey } from "../../pipeline/counting/upsert.ts";
import type { Ports } from "../../ports/index.ts";
import type { PostDocument, PostStore, Tagged } from "../../ports/post-store.ts";
import { digest } from "../../util/digest.ts";
import { slices } from "../../util/iterables.ts";
import { withHistoriesPruned } from "../upkeep/prune.ts";

/** How long to wait for `[store]` to be empty, once its stage is awake. */
const PATIENCE_MILLISECONDS = 10_000;
const DOCUMENTS_AT_ONCE = 500;
const KEYS_IN_MEMORY = 100_000;

/** The keys of posts that have left the archive, and whose traces are still to leave the post store. */
const ERASED_KEYS = "erased-keys";

export async function noteErasedKeys({ keyValues }: Ports, keys: readonly string[]): Promise<void> {
  // An empty list still says that there is free space to clear.
  for (const slice of keys.length > 0 ? slices(keys, DOCUMENTS_AT_ONCE) : [keys])
    await keyValues.put(ERASED_KEYS, digest(slice.join()), slice);
}

/** The posts that these rows of `ERASED_KEYS` name. */
async function* documentsOf({ keyValues, posts }: Ports, rows: readonly string[]): AsyncIterable<PostDocument[]> {
  for (const row of rows) {
    const keys = (await keyValues.get<string[]>(ERASED_KEYS, row))?.value ?? [];
    yield [...(await posts.read(keys)).values()].map(({ document }) => document);
  }
}

async function clearRevisions(
  posts: PostStore,
  revisionsOf: ReadonlyMap<string, number>,
  keys: readonly string[],
): Promise<void> {
  for (let pending = keys; pending.length > 0; ) {
    const found = [...(await posts.read(pending)).values()].filter(({ document }) => !document.post);
    pending = await posts.write(
      found.map(({ document, etag }): Tagged => {
        const clearable = (revisionsOf.get(document.key) ?? 0) - (document.dropped ?? 0);
        const revisions = document.revisions.map((revision, index) =>
          index < clearable ? { idempotencyKey: revision.idempotencyKey } : revision,
        );
        const account = accountIfInKey(document.key, document.account);
        return { document: { ...document, account, revisions }, etag };
      }),
    );
  }
}

async function clearOnceStoreIsEmpty(
  { bus, clock, posts }: Ports,
  revisionsOf: ReadonlyMap<string, number>,
): Promise<boolean> {
  if (revisionsOf.size === 0) return true;

  const patience = PATIENCE_MILLISECONDS + (bus.wakeMilliseconds ?? 0);
  for (let waited = 0; ; ) {
    const { waiting = 0, dead = 0 } = (await bus.depths()).find(({ queue }) => queue === "store") ?? {};
    if (dead > 0 || waited >= patience) return false;
    if (waiting === 0) break;
    const pause = waited < PATIENCE_MILLISECONDS ? 100 : 1000;
    await clock.sleep(pause);
    waited += pause;
  }
  for (const keys of slices([...revisionsOf.keys()], DOCUMENTS_AT_ONCE)) await clearRevisions(posts, revisionsOf, keys);
  return true;
}

/**
 * Takes the words and names out of the history of every post that is no longer shown, and says whether it could.
 * A message in `[store]` may be half applied, and needs that history to finish, so none may be left there.
 * The cells of a row that was filtered out are no history: a later load may show its post, and needs them.
 */
export async function eraseHistories(
  ports: Ports,
  pages: AsyncIterable<PostDocument[]> = ports.posts.scan(),
): Promise<boolean> {
  const revisionsOf = new Map<string, number>();
  for await (const page of pages) {
    for (const document of page) {
      const { key, post, account, revisions } = document;
      if (!post && (account !== accountIfInKey(key, account) || revisions.some(({ facts }) => facts)))
        revisionsOf.set(key, revisionOf(document));
    }
    if (revisionsOf.size < KEYS_IN_MEMORY) continue;
    if (!(await clearOnceStoreIsEmpty(ports, revisionsOf))) return false;
    revisionsOf.clear();
  }
  return clearOnceStoreIsEmpty(ports, revisionsOf);
}

/**
 * Erases deleted posts' histories, and then the free space where their text was. Says whether the histories are gone.
 * Unless `thorough`, it looks only at the posts that have left the archive, and does nothing if there are none.
 */
export async function eraseFromPostStore(ports: Ports, thorough: boolean): Promise<boolean> {
  const { keyValues, posts } = ports;
  const noted: string[] = [];
  for await (const { key } of keyValues.list(ERASED_KEYS)) noted.push(key);
  if (!thorough && noted.length === 0) return true;
  const isErased = await eraseHistories(ports, thorough ? withHistoriesPruned(ports) : documentsOf(ports, noted));
  await posts.scrub?.();
  if (isErased) for (const key of noted) await keyValues.delete(ERASED_KEYS, key);
  return isErased;
}
