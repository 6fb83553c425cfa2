// A table's cells may quote a post without an id that could be banned. Erasing them also takes away the name that showed
// whose they were, and a coded export may bring the text back without it. So the cells' place in their row is banned.
import type { Post } from "../../model/post.ts";
import type { PostIdentity, PostReading } from "../../platforms/reading.ts";
import { eraseFromPost } from "../../platforms/table/erase.ts";
import type { PostStore, Tagged } from "../../ports/post-store.ts";
import { cellsBan, isBanned, plainHandle, withoutBannedCopies } from "../../storage/bookkeeping/bans.ts";
import type { StoredPost } from "./request.ts";

/** Many people write the same short text, so one shorter than this does not show which post is quoted. */
const TELLING_LENGTH = 30;

type Original = Pick<Post, "id" | "text" | "author">;

function isCopyOf({ id, text, author }: Original, copy: PostIdentity): boolean {
  if (author && copy.author) return plainHandle(author) === plainHandle(copy.author);
  return copy.cells?.id === id || text.length >= TELLING_LENGTH;
}

/** Bans for the cells of rows, shown or filtered out, that copy a post which `bans` covers, or which is among `forgotten`. */
export async function bansOnTableCopies(
  store: PostStore,
  bans: ReadonlySet<string>,
  forgotten: readonly StoredPost[],
): Promise<string[]> {
  const withText = new Map<string | undefined, Original[]>();
  for (const { post } of forgotten) {
    const text = post.text.trim();
    if (post.kind !== "repost" && !withText.get(text)?.push(post)) withText.set(text, [post]);
  }
  const found: string[] = [];
  function look(copy: PostIdentity): false {
    const { id, cells } = copy;
    if (id !== undefined || !cells) return false;
    if (isBanned(bans, copy, undefined) || withText.get(cells.text)?.some((post) => isCopyOf(post, copy)))
      found.push(cellsBan(cells.place));
    return false;
  }
  for await (const page of store.scan()) {
    for (const { key, post, extra = post?.extra } of page) if (extra) eraseFromPost({ ...post, extra, key }, look);
  }
  return found;
}

/** A post that has been hidden keeps its rows' cells, but not whom it quotes. These rows from the archive tell that. */
export async function eraseCopiesInHiddenPosts(
  store: PostStore,
  bans: ReadonlySet<string>,
  rows: readonly PostReading[],
): Promise<void> {
  const holders = new Map(rows.flatMap(({ key, post }) => (withoutBannedCopies(bans, post, key) ? [[key, post]] : [])));
  for (let pending = [...holders.keys()]; pending.length > 0; ) {
    const writes = [...(await store.read(pending))].flatMap(([key, { document, etag }]): Tagged[] => {
      const left = document.extra && withoutBannedCopies(bans, { ...holders.get(key), extra: document.extra }, key);
      return left && left.extra !== document.extra ? [{ document: { ...document, extra: left.extra }, etag }] : [];
    });
    pending = writes.length > 0 ? await store.write(writes) : [];
  }
}
