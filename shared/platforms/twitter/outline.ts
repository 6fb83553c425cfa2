// Most of a stream's tweets are in languages that the filter leaves out, and all that is kept of those is their key.
import type { Post } from "../../model/post.ts";
import { digits, label } from "../fields.ts";
import { list, object } from "../json.ts";
import { holdsName, holdsObject, isText, memberNamed, skim, valueIn } from "../json-skim.ts";
import type { PostReading } from "../reading.ts";
import { identityOf } from "./tweet.ts";

const TAG = Buffer.from('"lang":');
/** The end of `"id_str"`. A search stops at each occurrence of its first byte, and quotes are everywhere. */
const ID = Buffer.from('_str"');
const [QUOTE, SPACE] = Buffer.from('" ');

/** The first two letters of the line's last `lang`, which is where Twitter puts a tweet's own. Only a guess. */
export function likelyTagOf(line: Buffer): string | undefined {
  const found = line.lastIndexOf(TAG);
  const at = found + TAG.length + Number(line[found + TAG.length] === SPACE);
  return found >= 0 && line[at] === QUOTE ? String.fromCharCode(line[at + 1] ?? 0, line[at + 2] ?? 0) : undefined;
}

/**
 * A v1.1 tweet with only its key, times and language tag. Nothing, unless `readRecord` is sure to read the line as one
 * post that has the same. The skim's limits are what keeps it from being rejected for its size.
 */
export function outlineOfTweet(line: Buffer): PostReading | undefined {
  if (!line.includes(ID) || !skim(line)) return undefined;
  const isTweet =
    memberNamed("tattletale") === undefined &&
    holdsName(memberNamed("user"), "screen_name") &&
    holdsObject(memberNamed("entities")) &&
    isText(memberNamed("full_text") ?? memberNamed("text"));
  const id = isTweet ? valueIn(memberNamed("id_str")) : undefined;
  if (typeof id !== "string" || digits(id) === undefined) return undefined;
  try {
    const first = identityOf({
      id,
      versions: list(object(valueIn(memberNamed("edit_history"))).edit_tweet_ids),
      time: valueIn(memberNamed("created_at")) ?? valueIn(memberNamed("timestamp_ms")),
    });
    const post: Post = {
      id: first.id,
      source: "twitter",
      created_at: first.created_at,
      lang: label(valueIn(memberNamed("lang"))),
      kind: "post",
      text: "",
      truncated: false,
      hashtags: [],
      mentions: [],
      urls: [],
    };
    return { kind: "post", key: first.key, post, editedAt: first.editedAt };
  } catch {
    // It has a number that only a slower parse keeps whole.
    return undefined;
  }
}
