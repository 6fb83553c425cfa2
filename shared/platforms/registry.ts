import type { Post } from "../model/post.ts";
import type { Source } from "../model/sources.ts";
import { bluesky } from "./bluesky/platform.ts";
import { rememberingLast } from "./fields.ts";
import { mastodon } from "./mastodon/platform.ts";
import { instagram, threads } from "./meta/platforms.ts";
import type { Platform } from "./platform.ts";
import { reddit } from "./reddit/platform.ts";
import { table } from "./table/platform.ts";
import { telegram } from "./telegram/platform.ts";
import { tiktok } from "./tiktok/platform.ts";
import { twitter } from "./twitter/platform.ts";
import { youtube } from "./youtube/platform.ts";

/** They are asked in this order. Mastodon's links can be on any host, so it follows those that have a host of their own. */
export const PLATFORMS: Record<Source, Platform> = {
  twitter,
  bluesky,
  reddit,
  youtube,
  telegram,
  tiktok,
  instagram,
  threads,
  mastodon,
  table,
};

const ENTRIES = Object.entries(PLATFORMS) as [Source, Platform][];

/** The first answer that a platform gives. */
export function askPlatforms<Answer>(
  ask: (platform: Platform) => Answer | undefined,
): { source: Source; answer: Answer } | undefined {
  for (const [source, platform] of ENTRIES) {
    const answer = ask(platform);
    if (answer !== undefined) return { source, answer };
  }
  return undefined;
}

export const splitKey = rememberingLast((key: string): Readonly<{ source: Source; localKey: string }> | undefined => {
  const [, source = "", localKey = ""] = /^(\w+):(\S{1,512})$/.exec(key) ?? [];
  return Object.hasOwn(PLATFORMS, source) ? { source: source as Source, localKey } : undefined;
});

/** When a post was made, if its key tells. */
export function timeOfKey(key: string): number | undefined {
  const parts = splitKey(key);
  return parts && PLATFORMS[parts.source].timeOfKey?.(parts.localKey);
}

/** The account whose deletion would delete this post. */
export const deletableAccountOf = ({ source, author_id }: Post): string | undefined =>
  PLATFORMS[source].deletesAccounts && author_id;
