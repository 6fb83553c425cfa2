import type { Post } from "../model/post.ts";
import { lowerCase } from "../util/lower-case.ts";
import { labels } from "./fields.ts";

export type TagsAndLinks = Pick<Post, "hashtags" | "mentions" | "urls">;

/** Undoes the three escapes that Twitter makes, once: `&amp;lt;` becomes `&lt;`. */
export const decodeEntities = (text: string): string =>
  text.includes("&")
    ? text.replace(/&(amp|lt|gt);/g, (_, name) => (name === "amp" ? "&" : name === "lt" ? "<" : ">"))
    : text;

/** Each list is made distinct. Hashtags and handles are the same in any letter case, so they are kept in lower case. */
export const tagsAndLinks = (
  hashtags: readonly unknown[],
  mentions: readonly unknown[],
  urls: readonly unknown[],
): TagsAndLinks => ({
  hashtags: labels(hashtags, lowerCase),
  mentions: labels(mentions, lowerCase),
  urls: labels(urls),
});

const LINK = /https?:\/\/[^\s<>"“”]+/giu;
// Each looks behind only once it has found its sign, which is much quicker than doing so at every character.
const HASHTAG = /[#＃](?<![\p{L}\p{N}_&].|\p{L}\p{M}.)(?!\p{M})(?:[\p{L}\p{N}_\u200c\u30fb]|(?!\ufe0f)\p{M})+…?/gu;
const MENTION = /[@＠](?<![\w@＠/].)\w+(?:@[a-z\d-]+(?:\.[a-z\d-]+)+|(?:\.[a-z\d-]+)*\.bsky\.social)?…?/gi;

function withoutPunctuation(link: string): string {
  const trailing = link.includes("(") ? ".,;:!?'’]" : ".,;:!?'’])";
  let end = link.length;
  while (trailing.includes(link.charAt(end - 1))) end--;
  return link.slice(0, end);
}

const isWhole = (found: string): boolean => !found.endsWith("…");

/** For a record that lists none. One that runs into an ellipsis may have been cut, and is left out. */
export function tagsAndLinksIn(text: string): TagsAndLinks {
  const links = text.includes("://") ? text.match(LINK) : null;
  const words = links ? text.replace(LINK, " ") : text;
  const all = (pattern: RegExp): string[] =>
    (words.match(pattern) ?? []).filter(isWhole).map((found) => found.slice(1));
  return tagsAndLinks(
    all(HASHTAG).filter((tag) => /\p{L}/u.test(tag)),
    all(MENTION),
    (links ?? []).filter(isWhole).map(withoutPunctuation),
  );
}

/** Takes apart `RT @name: text`, for records that carry no original. `truncated` says that Twitter cut the text. */
export function splitRepost(text: string): { author: string; text: string; truncated: boolean } | undefined {
  const prefix = /^RT @(\w{1,20}): ?/.exec(text);
  if (!prefix) return undefined;
  const truncated = text.endsWith("…") || (text.endsWith("...") && text.length >= 135);
  return { author: prefix[1] ?? "", text: text.slice(prefix[0].length), truncated };
}
