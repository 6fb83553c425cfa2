// Takes expired posts out of the post store. Their documents are removed whole, since the cut-off keeps them out.
import { DELETED, EXPIRED } from "../../pipeline/counting/version.ts";
import type { Ports } from "../../ports/index.ts";
import type { PostDocument } from "../../ports/post-store.ts";
import { isInExpiredMinute } from "../../storage/bookkeeping/cut-off.ts";
import { slices } from "../../util/iterables.ts";
import { noteExpiredResults } from "./service-results.ts";

export const DOCUMENTS_AT_ONCE = 5000;

/** Whether its post has expired, and no Counter that stays still counts it. A delete must go on holding. */
export function isExpiredDocument({ version, post, revisions }: PostDocument, before: string): boolean {
  if (version === DELETED || version === EXPIRED) return version === EXPIRED;
  return isInExpiredMinute(post ? post.created_at : revisions.findLast(({ facts }) => facts)?.facts?.at, before);
}

/** Removes those of these keys' documents that `goes`. */
export async function removeDocuments(
  ports: Ports,
  keys: readonly string[],
  goes: (document: PostDocument) => boolean,
): Promise<void> {
  for (let pending of slices([...new Set(keys)], DOCUMENTS_AT_ONCE)) {
    while (pending.length > 0) {
      const found = [...(await ports.posts.read(pending)).values()].filter(({ document }) => goes(document));
      await noteExpiredResults(
        found.flatMap(({ document: { key, post } }) => (post ? { key, post } : [])),
        ports,
      );
      const tagged = found.map(({ document, etag }) => ({ key: document.key, etag: etag as string }));
      pending = tagged.length > 0 ? await ports.posts.remove(tagged) : [];
    }
  }
}

/** Goes through the whole store, for the posts that the archive does not lead to, as when a blob is damaged. */
export async function sweepDocuments(ports: Ports, before: string): Promise<void> {
  const goes = (document: PostDocument): boolean => isExpiredDocument(document, before);
  for await (const page of ports.posts.scan()) {
    const keys = page.filter(goes).map(({ key }) => key);
    await removeDocuments(ports, keys, goes);
  }
}
