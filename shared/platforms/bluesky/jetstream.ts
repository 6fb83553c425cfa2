import { instant, postReading } from "../fields.ts";
import { isObject, type Json, object, Unreadable } from "../json.ts";
import type { Reading } from "../reading.ts";
import { isDid, sighting } from "./handles.ts";
import { blueskyPost, POSTS, postUri } from "./post.ts";

/** One event, from either of Jetstream's wire formats. */
export interface JetstreamEvent {
  did: unknown;
  /** When Jetstream saw it, in milliseconds since 1970. */
  time: number | undefined;
  /** What a subscriber resumes from: v1's microseconds or v2's sequence number. */
  cursor: unknown;
  /** Empty unless the event is of that kind. */
  commit: Json;
  account: Json;
  identity: Json;
  /** Whether it says that the account's records are about to be sent again. Only the second format does. */
  isSync?: boolean;
}

export function jetstreamEvent(record: Json): JetstreamEvent | undefined {
  const { did, time_us, commit, account, identity } = record;
  if (
    typeof did === "string" &&
    "kind" in record &&
    (time_us !== undefined || isObject(commit ?? account ?? identity))
  ) {
    const time = typeof time_us === "number" ? instant(time_us / 1000) : undefined;
    return { did, time, cursor: time_us, commit: object(commit), account: object(account), identity: object(identity) };
  }
  const event = record.$type === "message" ? object(record.payload) : record;
  if (typeof event.$type !== "string") return undefined;
  if (record.$type !== "message" && record.$type !== "error" && !event.$type.includes("jetstream")) return undefined;
  return {
    did: event.did,
    time: instant(event.time),
    cursor: event.seq,
    commit: event.$type.endsWith("#commit") ? event : {},
    account: event.$type.endsWith("#account") ? object(event.account ?? event) : {},
    identity: event.$type.endsWith("#identity") ? object(event.identity ?? event) : {},
    isSync: event.$type.endsWith("#sync"),
  };
}

const TID_DIGITS = "234567abcdefghijklmnopqrstuvwxyz";

/** A revision is a count of microseconds and ten more bits, in sortable base 32. */
function revisionTime(rev: unknown): number | undefined {
  if (typeof rev !== "string" || !/^[2-7a-z]{13}$/.test(rev)) return undefined;
  return Math.floor([...rev.slice(0, 11)].reduce((sum, digit) => sum * 32 + TID_DIGITS.indexOf(digit), 0) / 1000);
}

export function readJetstream({ did, time, commit, account, identity }: JetstreamEvent): Reading {
  const handles = sighting(did, identity.handle, time ?? instant(identity.time));
  if (handles.length > 0) return { kind: "notice", notice: { type: "identity", handles } };
  const isDeleted = account.active === false && account.status === "deleted";
  if (!isDeleted && commit.collection !== POSTS) return { kind: "notice", notice: { type: "other" } };
  if (!isDid(did)) throw new Unreadable("a Bluesky event with no DID");
  if (isDeleted) return { kind: "notice", notice: { type: "delete-account", accountId: did } };

  const { rkey, operation } = commit;
  if (typeof rkey !== "string" || !/^[\w.:~-]{1,512}$/.test(rkey))
    throw new Unreadable("a Bluesky post with no record key");
  const key = `bluesky:${postUri(did, rkey)}`;
  if (operation === "delete") return { kind: "notice", notice: { type: "delete", key } };
  return postReading(
    key,
    blueskyPost(object(commit.record), { did, recordKey: rkey, seenAt: time }),
    operation === "update" ? (revisionTime(commit.rev) ?? time ?? 1) : undefined,
  );
}
