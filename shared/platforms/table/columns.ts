// Which column holds what. Names are compared without case, spaces or punctuation, so `Tweet ID` is `tweet_id`.
// A row's key does not follow these lists (see `key-columns.ts`), so names may be added and moved freely.
import type { Source } from "../../model/sources.ts";
import { mastodonTable } from "../mastodon/table.ts";
import { instagramTable, threadsTable } from "../meta/table.ts";
import { redditTable } from "../reddit/table.ts";
import { telegramTable } from "../telegram/table.ts";
import { tiktokTable } from "../tiktok/table.ts";
import { downloaderTable, youtubeTable } from "../youtube/table.ts";
import { guessColumns, isWording } from "./wordings.ts";

export const names = (list: string): string[] => list.split(/\s+/).map(plainName);

export function plainName(name: string): string {
  return name
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]/gu, "");
}

/** The fields that `--map` can set. Each has the names that it is found under, the best first. */
const MAPPABLE = {
  text: names(`text full_text tweet_text tweet_content raw_content tweet body content post_text status_text
    original_tweet original_text sentiment_text rendered_content message post tweets comment_text comment texto texte
    testo tekst record.text`),
  id: names(`id_str tweet_id status_id comment_id id post_id uri ids text_id message_id item_id`),
  created_at: names(`timestamp_utc unix_timestamp created_utc created_at tweet_created_at tweet_created created
    timestamp datetime date_time tweet_time tweet_date post_date posted_at published_at publish_date tweet_at date
    local_time timestamp_ms fecha datum record.created_at`),
  author: names(`screen_name user_screen_name from_user_name from_user author.username user.username author_handle
    author.screen_name author.login user.login user_handle handle username author user account author_name autor auteur
    autore usuario`),
  author_id: names("author_id user_id_str from_user_id_str from_user_id user_id author.did user_did"),
  author_location: names("author_location user_location user_reported_location location tweet_location"),
  author_followers: names(`author_followers author.public_metrics.followers_count from_user_followercount
    user_followers user_followers_count followers_count follower_count followers`),
  url: names("url tweet_url status_url post_url permalink link"),
  lang: names("lang language tweet_language language_guess iso_language_code"),
  kind: names("kind tweet_type post_type reference_type"),
  refers_to: names("refers_to"),
  refers_to_author: names("refers_to_author"),
  thread_id: names("thread_id conversation_id_str conversation_id to_root_post_uri"),
  channel: names("channel subreddit channel_name"),
  likes: names("likes like_count likes_count public_metrics.like_count favorite_count favourites favorites"),
  reposts: names("reposts retweet_count retweets_count public_metrics.retweet_count repost_count retweets"),
  replies: names("replies reply_count replies_count public_metrics.reply_count"),
  hashtags: names("hashtags entities.hashtags"),
  urls: names("urls_expanded_url entities.urls urls links outlinks"),
  lat: names("lat latitude geo_lat coordinates.latitude geo_coordinates_0"),
  lon: names("lon lng long longitude geo_lng coordinates.longitude geo_coordinates_1"),
  country: names("place_country_code geo.country_code country_code"),
  place: names("place_full_name geo.full_name"),
};

/** Fields that only collectors' exports have. */
const COLLECTED = {
  /** The post store's key, in Tattletale's own exports. */
  key: names("key"),
  whole_text: names("extended_tweet.full_text full_text"),
  /** Read only where `text` is a cut copy of it. */
  second_text: [],
  /** A Reddit submission's two parts. */
  title: [],
  selftext: [],
  whole_urls: names("extended_tweet.entities.urls"),
  clock: names("time"),
  zone: [],
  truncated: names("truncated"),
  versions: names("edit_history_tweet_ids"),
  is_repost: names("is_retweet"),
  repost_id: names(`referenced_tweets.retweeted.id retweeted_id retweet_status_id retweeted_status.id_str
    retweeted_status.id retweeted_tweet_id retweet_tweetid retweet_id retweeted_tweet`),
  repost_author: names(`retweeted_username retweeted_user retweet_screen_name retweeted_status.user.screen_name
    retweeted_tweet.user.username`),
  repost_text: names(`retweet_text retweeted_status.extended_tweet.full_text retweeted_status.full_text
    retweeted_tweet.raw_content retweeted_tweet.content`),
  repost_short_text: names("retweeted_status.text"),
  repost_whole_urls: names("retweeted_status.extended_tweet.entities.urls"),
  repost_urls: names("retweeted_status.entities.urls"),
  references: names("referenced_tweets"),
  is_reply: names("is_reply"),
  reply_id: names(`referenced_tweets.replied_to.id in_reply_to_status_id_str in_reply_to_status_id to_tweetid
    reply_to_status_id in_reply_to_tweet_id in_response_to_tweet_id reply_to_sid in_reply_to_id
    record.reply.parent.uri to_post_uri`),
  reply_author: names(`in_reply_to_username in_reply_to_screen_name to_username reply_to_screen_name replied_user
    reply_to_sn to_user in_reply_to_user.username`),
  is_quote: names("is_quote is_quote_tweet is_quote_status"),
  quote_id: names(`referenced_tweets.quoted.id quoted_status_id_str quoted_status_id quoted_id quoted_tweet_id
    quoted_tweet_tweetid quoted_tweet quote_url quoted_uri record.embed.record.record.uri record.embed.record.uri`),
  quote_author: names(`quoted_username quoted_user quoted_screen_name quoted_status.user.screen_name
    quoted_tweet.user.username`),
  lon_lat: names("geo.coordinates.coordinates coordinates.coordinates coords_coords long_lat"),
  /** Only a cell that says which number is which is read. */
  named_point: names("coordinates geo_coordinates"),
  lat_lon: names("geo_coords tweet_coord"),
  place_name: names("place_name geo.name"),
  place_type: names("place_type geo.place_type place.place_type"),
  place_box: names("geo.geo.bbox"),
  place_corners: names("place.bounding_box.coordinates"),
};

export type Field = keyof typeof MAPPABLE | keyof typeof COLLECTED;

/** What `--map` may name. */
export const MAP_FIELDS: readonly string[] = Object.keys(MAPPABLE);

const FIELDS = Object.entries({ ...MAPPABLE, ...COLLECTED }) as [Field, string[]][];
const KNOWN_NAMES = new Set(FIELDS.flatMap(([, list]) => list));

export const isKnownName = (name: string): boolean => KNOWN_NAMES.has(plainName(name)) || isWording(plainName(name));

export const SENTIMENT140_COLUMNS = ["label", "id", "date", "query", "user", "text"];

/** Each is told by columns that only it has. All but `export` hold a platform's posts under their real ids. */
const LAYOUTS = [
  ["export", names("id source text truncated kind refers_to clean_text")],
  ["twarc", names("conversation_id author.username")],
  ["twarc", names("referenced_tweets.retweeted.id")],
  ["tcat", names("from_user_name from_user_id")],
  ["keeper", names("from_user from_user_id")],
  ["gazouilloire", names("user_screen_name timestamp_utc")],
  ["rtweet", names("status_id screen_name is_retweet")],
  ["4cat", names("thread_id body is_retweet")],
  ["minet", names("uri user_did user_handle original_text")],
  ["scweet", names("user_screen_name user_name embedded_text tweet_url")],
  ["scweet", names("user_screen_name user_name emojis tweet_url")],
  ["gallerydl", names("tweet_id author.name author.nick")],
  ["brightdata", names("user_posted date_posted description reposts")],
  ["sentiment140", names("date query user text")],
  ["sentiment140", names("date flag user text")],
] as const;

export type Layout = (typeof LAYOUTS)[number][0];

/** Names that mean something else in one layout, and are tried first there. */
const OWN_NAMES: Partial<Record<Layout, Partial<Record<Field, string[]>>>> = {
  // In these two `time` is Unix time, which no zone can shift.
  tcat: { created_at: ["time"] },
  keeper: { created_at: ["time"] },
  // Its `user` is the account whose page was downloaded.
  gallerydl: { author: names("author.name"), reply_id: names("reply_id"), reply_author: names("reply_to") },
  brightdata: { text: names("description") },
  minet: { whole_text: names("original_text") },
  scweet: { author: names("user_name"), whole_text: names("embedded_text") },
};

/** The first that fits is taken. TikTok's tables have a `video_id` too, so YouTube's come last. */
const SITE_TABLES = [
  redditTable,
  tiktokTable,
  threadsTable,
  instagramTable,
  telegramTable,
  mastodonTable,
  downloaderTable,
  youtubeTable,
];

/** Other columns that the text may come from, unless `--map` names its one column. */
const TEXT_PARTS: readonly Field[] = ["whole_text", "second_text", "title", "selftext"];

export interface Columns {
  layout?: Layout;
  /** The platform whose fields the columns are named after. Unlike a layout, it does not vouch for the ids. */
  site?: Source;
  /** The position of each field's column. */
  at: Partial<Record<Field, number>>;
  /** Whether the id column's name says that it holds tweet ids. */
  namesTweetIds: boolean;
  /** The fields whose columns have no listed name, and may well hold something else. */
  guessed: readonly Field[];
  /** Whether no listed name gave the date, so that a row's cells may show which it is. */
  seeksDate: boolean;
  /** Whether `--map` names the author's column, or says that there is none. */
  mapsAuthor?: boolean;
  /** The first column that `--map` names and the table lacks. */
  missing?: string;
}

function findColumns(header: readonly string[], map: Record<string, string>): Columns {
  const plain = header.map(plainName);
  const layout = LAYOUTS.find(([, needed]) => needed.every((name) => plain.includes(name)))?.[0];
  const at: Columns["at"] = {};
  let missing: string | undefined;
  const mapped = new Set<number>();
  for (const [field, name] of Object.entries(map)) {
    if (name === "" || !MAP_FIELDS.includes(field)) continue;
    const index = header.includes(name) ? header.indexOf(name) : plain.indexOf(plainName(name) || name);
    if (index < 0) missing ??= name;
    else at[field as Field] = index;
    mapped.add(index);
  }
  const isOpen = (field: Field) =>
    at[field] === undefined && map[field] !== "" && !(map.text && TEXT_PARTS.includes(field));
  const site = layout ? undefined : SITE_TABLES.find(({ fits }) => fits((name) => plain.includes(name)));
  const ownNames = (field: Field): string[] =>
    site?.names[field] ? names(site.names[field]) : ((layout && OWN_NAMES[layout]?.[field]) ?? []);
  for (const [field, known] of FIELDS) {
    if (!isOpen(field)) continue;
    // Whatever else an export has was added by hand, however familiar its name.
    const candidates = layout === "export" ? [plainName(field)] : [...ownNames(field), ...known];
    const index = candidates.map((name) => plain.indexOf(name)).find((found) => found >= 0 && !mapped.has(found));
    if (index !== undefined) at[field] = index;
  }
  const mayBeExport = layout === "export" || (plain.includes("key") && plain.includes("text"));
  const isWanted = (field: Field) => !mayBeExport && isOpen(field);
  const taken = new Set(Object.values(at));
  const guesses = guessColumns(
    plain.map((name, index) => (taken.has(index) ? undefined : name)),
    isWanted,
  );
  // Submissions that only share links have no body.
  if (at.title !== undefined && !("text" in guesses)) at.text ??= at.selftext ?? at.title;
  return {
    layout,
    site: site?.source,
    // The text comes first, where a column supplies two fields.
    at: { ...(at.text !== undefined && { text: at.text }), ...at, ...guesses },
    namesTweetIds: ["idstr", "tweetid", "statusid"].includes(plain[at.id ?? -1] ?? ""),
    guessed: Object.keys(guesses) as Field[],
    seeksDate: isWanted("created_at"),
    mapsAuthor: "author" in map,
    missing,
  };
}

const MAX_REMEMBERED = 256;
const remembered = new Map<string, Columns>();
/** A row nearly always has the columns of the one before it. */
let last: { header: readonly string[]; map: unknown; columns: Columns } | undefined;

const isSameList = (a: readonly string[], b: readonly string[]): boolean =>
  a.length === b.length && a.every((name, at) => name === b[at]);

export function columnsOf(header: readonly string[], map?: Record<string, string>): Columns {
  if (last && last.map === map && isSameList(last.header, header)) return last.columns;
  const key = JSON.stringify(map ?? {}) + header.join("\0");
  let columns = remembered.get(key);
  if (!columns) {
    if (remembered.size >= MAX_REMEMBERED) remembered.clear();
    columns = findColumns(header, map ?? {});
    remembered.set(key, columns);
  }
  last = { header: [...header], map, columns };
  return columns;
}
