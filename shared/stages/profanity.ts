import { wordingAnalyser } from "../analysis/wording.ts";
import { answersFor } from "../answers/look-up.ts";
import { QUESTIONS } from "../answers/questions.ts";
import { attempt, failed } from "../findings.ts";
import type { Batch, Item, JoinedPost } from "../messages.ts";
import type { Ports } from "../ports/index.ts";
import { type EnrichedPost, withFindings } from "../post.ts";
import { loadSettings } from "../settings.ts";

export async function profanity(batch: Batch<JoinedPost>, ports: Ports): Promise<void> {
  const { bus, blobs } = ports;
  const links = () => batch.items.flatMap(({ post }) => (post ? QUESTIONS.urls(post) : []));
  const endOf = await answersFor("urls", links, ports);
  const analyser = wordingAnalyser(await loadSettings(blobs));
  const findNames = batch.entities && (await import("../analysis/text/names.ts")).findNames;
  function enrich(post: JoinedPost): EnrichedPost {
    const enriched = withFindings(post, post, post, analyser.analyse(post.text, post.lang));
    if (endOf) enriched.urls = [...new Set(post.urls.map((url) => endOf(url) ?? url))];
    if (findNames && post.lang === "en") enriched.entities = findNames(enriched.clean_text);
    return enriched;
  }
  const items: Item<EnrichedPost>[] = [];
  const setAside = [...(batch.setAside ?? [])];
  for (const item of batch.items) {
    const { post } = item;
    if (!post) {
      items.push({ ...item, post });
      continue;
    }
    const enriched = attempt(() => enrich(post));
    if (failed(enriched)) setAside.push({ key: item.key, cause: `Its text could not be analysed: ${enriched.failed}` });
    else items.push({ ...item, post: enriched as EnrichedPost });
  }
  await bus.send("store", [{ ...batch, items, setAside: setAside.length > 0 ? setAside : undefined }]);
}
