// When Jetstream has lost track of an account, it sends `#sync` and then every post that the account has, as if new.
import type { JetstreamEvent } from "../../platforms/bluesky/jetstream.ts";
import { instant } from "../../platforms/fields.ts";
import { object } from "../../platforms/json.ts";
import { digest } from "../../util/digest.ts";
import { HOUR } from "../../util/durations.ts";

/** Saved with the cursor, since a stream may be resumed in the middle of a history. `account` is a hash of the DID. */
export interface Resync {
  account: string;
  at: number;
}

/** A history follows its `#sync` closely, so only the latest ones matter. */
const REMEMBERED = 100;
const LONGEST_RESYNC = HOUR;
/** A post this recent may be the one that Jetstream missed. If it is not, it still counts once. */
const RECENT = HOUR;

export const withResync = (resyncs: readonly Resync[] | undefined, did: unknown, at: number): Resync[] =>
  [...(resyncs ?? []), { account: digest(String(did)), at }].slice(-REMEMBERED);

/** Whether this is an old post that comes only because its account was resynced. */
export function isResentHistory(resyncs: readonly Resync[] | undefined, event: JetstreamEvent): boolean {
  const { did, time, commit } = event;
  if (!resyncs || time === undefined || commit.operation !== "create") return false;
  if ((instant(object(commit.record).createdAt) ?? 0) >= time - RECENT) return false;
  const account = digest(String(did));
  return resyncs.some((resync) => resync.account === account && time - resync.at <= LONGEST_RESYNC);
}
