// What Twitter's dialects have in common. Each fills in a Tweet, so one post gives one row whichever it came in.
import type { TaggedPlace } from "../../model/post.ts";
import { type Draft, readDraft } from "../draft.ts";
import { box, degrees, digits, instant, isoTime, label } from "../fields.ts";
import { type Json, list, Unreadable } from "../json.ts";
import type { PostReading } from "../reading.ts";
import { snowflakeTime, tweetUrl } from "./snowflake.ts";

export interface Tweet extends Draft {
  id: string | undefined;
  /** The ids of its versions, oldest first. */
  versions: readonly unknown[];
}

// v2 lists a tweet's own pictures among its links, and v1.1 the link to the rest of a cut text.
const OWN_LINK = /^https?:\/\/(?:twitter|x)\.com\/(?:i\/web\/status\/\d+|\w+\/status\/\d+\/(?:photo|video)\/\d)$/;

export const expandedLinks = (urls: readonly Json[]): unknown[] =>
  urls.map((url) => url.expanded_url ?? url.url).filter((url) => typeof url === "string" && !OWN_LINK.test(url));

/** The box round a v1.1 place's polygon. */
export function boxAround(polygon: unknown): TaggedPlace["box"] {
  let west = Infinity;
  let south = Infinity;
  let east = -Infinity;
  let north = -Infinity;
  for (const corner of list(list(polygon)[0]).slice(0, 5)) {
    const lon = degrees(list(corner)[0]);
    const lat = degrees(list(corner)[1]);
    west = Math.min(west, lon);
    south = Math.min(south, lat);
    east = Math.max(east, lon);
    north = Math.max(north, lat);
  }
  return box([west, south, east, north]);
}

export function taggedPlace(place: Json, box: TaggedPlace["box"]): TaggedPlace {
  const country = label(place.country_code)?.toUpperCase();
  return {
    type: label(place.place_type),
    name: label(place.name),
    fullName: label(place.full_name),
    country: country?.length === 2 ? country : undefined,
    box,
  };
}

/** An edited tweet has the id and time of its first version. */
export function identityOf(tweet: Pick<Tweet, "id" | "versions" | "time">): {
  key: string;
  id: string;
  created_at: string | undefined;
  editedAt: number | undefined;
} {
  if (tweet.id === undefined) throw new Unreadable("a tweet whose id is missing, rounded or not a number");
  const id = digits(tweet.versions[0]) ?? tweet.id;
  let time = instant(tweet.time) ?? snowflakeTime(tweet.id);
  let editedAt: number | undefined;
  if (id !== tweet.id) {
    // Its place among the versions orders two edits made in one second.
    editedAt = (time ?? 0) + Math.max(1, tweet.versions.map(digits).indexOf(tweet.id));
    const first = snowflakeTime(id);
    if (first !== undefined) time = first - (first % 1000);
  }
  return { key: `twitter:${id}`, id, created_at: isoTime(time), editedAt };
}

export function readTweet(tweet: Tweet): PostReading {
  const { key, id, created_at, editedAt } = identityOf(tweet);
  const thread = digits(tweet.thread);
  const url = tweetUrl(id, label(tweet.author.name));
  const thread_id = thread === tweet.id ? id : thread;
  return readDraft(key, tweet, { id, source: "twitter", url, created_at, thread_id }, editedAt);
}
