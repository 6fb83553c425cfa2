import { failed, joinVersions } from "../../model/findings.ts";
import type { Item, Messages } from "../../model/messages.ts";
import { type EnrichedPost, withFindings } from "../../model/post.ts";
import type { Ports } from "../../ports/index.ts";
import { analyseBatch } from "../analyse.ts";

export async function analyseText(batch: Messages["profanity"], ports: Ports): Promise<void> {
  const posts = batch.items.map(({ post }) => post);
  const findings = await analyseBatch("profanity", posts, ports, batch.entities);
  const items: Item<EnrichedPost>[] = [];
  const setAside = [...(batch.setAside ?? [])];
  for (const [at, item] of batch.items.entries()) {
    const { key, post } = item;
    const found = findings[at];
    if (!post) items.push({ ...item, post });
    else if (failed(found))
      setAside.push({ key, origin: item.origin, cause: `Its text could not be analysed: ${found.failed}` });
    else {
      const enriched = withFindings(post, post, post, found ?? {}) as EnrichedPost;
      enriched.urls = found?.urls ?? post.urls;
      enriched.analysed_by = joinVersions(post.analysed_by, found?.analysed_by);
      items.push({ ...item, post: enriched });
    }
  }
  await ports.bus.send("store", [{ ...batch, items, setAside: setAside.length > 0 ? setAside : undefined }]);
}
