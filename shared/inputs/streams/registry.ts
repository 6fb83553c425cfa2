import type { LiveSource, SourceOptions } from "./source.ts";

/** The options of `stream` that only some sources take. */
export const SOURCE_OPTIONS = ["track", "once", "table", "key", "profiles", "expand"] as const;
export type SourceOption = (typeof SOURCE_OPTIONS)[number];

export interface SourceEntry {
  takes: readonly SourceOption[];
  /** Set if it has no default server. */
  needsUrl?: true;
  /** Options for it, as `stream --help` shows them. */
  examples: readonly string[];
  /** Imported only when it is used, so that no other command waits for its client library. */
  load(): Promise<(options: SourceOptions) => LiveSource<unknown>>;
}

/** Every live source, by its name on the command line. */
export const LIVE_SOURCES: Record<string, SourceEntry> = {
  bluesky: {
    takes: ["track", "profiles"],
    examples: ["--serve", '--track "world cup,fifa" --lang en,es'],
    load: async () => (await import("./bluesky.ts")).bluesky,
  },
  mastodon: {
    takes: ["track", "once"],
    needsUrl: true,
    examples: ["--url https://social.example --track birds"],
    load: async () => (await import("./mastodon.ts")).mastodon,
  },
  x: {
    takes: ["track", "expand"],
    examples: ['--track "xbox lang:en -is:retweet" --expand authors --azure'],
    load: async () => (await import("./x.ts")).x,
  },
  mysql: {
    takes: ["once", "table", "key"],
    needsUrl: true,
    examples: ["--url mysql://reader@localhost/twittercapture --table harbour_tweets --once"],
    load: async () => (await import("./mysql.ts")).mysql,
  },
};
