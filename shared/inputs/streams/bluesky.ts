import { accountsNamedBy, isDid, isHandle } from "../../platforms/bluesky/handles.ts";
import { type JetstreamEvent, jetstreamEvent } from "../../platforms/bluesky/jetstream.ts";
import { blueskyPost, POSTS } from "../../platforms/bluesky/post.ts";
import { label } from "../../platforms/fields.ts";
import { list, object } from "../../platforms/json.ts";
import { CLOCK_ERROR, HOUR } from "../../util/durations.ts";
import { InputError } from "../../util/errors.ts";
import { BlueskyClient } from "../history/bluesky-client.ts";
import { OVERLAP, type Position, Progress, timeCursor } from "./bluesky-cursor.ts";
import { HandleLookUp } from "./bluesky-handles.ts";
import { isResentHistory, withResync } from "./bluesky-resyncs.ts";
import { parsedOrEmpty, parseUrl, Refusal } from "./http.ts";
import type { LiveSource, Session, SourceOptions } from "./source.ts";
import { tracker } from "./track.ts";
import { withWebSocket } from "./websocket.ts";

const JETSTREAM = "wss://jetstream2.us-east.bsky.network/subscribe";

/** How long Jetstream keeps events. Its first wire format passes over an older cursor without a word. */
const RETENTION = 36 * HOUR;
const EXPIRED = "Jetstream no longer had these events";

/** Far more posts than can be on their way from the archive to the post store. */
const REMEMBERED_POSTS = 100_000;

type Filter = (event: JetstreamEvent, session: Session<Position>) => boolean | Promise<boolean>;

/** Deletes and account events always pass. An edit that does not match passes only if its post was kept. */
function filterFor(track: readonly string[]): Filter {
  if (track.length === 0) return () => true;
  const matches = tracker(track);
  const recent = new Set<string>();
  return ({ did, commit }, session) => {
    if (commit.collection !== POSTS) return commit.collection === undefined;
    if (commit.operation === "delete") return true;
    const { text, tags } = object(commit.record);
    const hashtags = list(tags).map((tag) => `#${label(tag)}`);
    const key = `bluesky:at://${label(did)}/${POSTS}/${label(commit.rkey)}`;
    if (!matches([typeof text === "string" ? text : "", ...hashtags].join(" ")))
      return commit.operation === "update" && (recent.has(key) || session.holds(key));
    recent.add(key);
    if (recent.size > REMEMBERED_POSTS) recent.delete(recent.values().next().value ?? "");
    return true;
  };
}

/** A run that was pointed at another server calls no public one. */
function handleLookUp({ url, profiles }: SourceOptions): HandleLookUp | undefined {
  if (profiles === "none" || (url !== undefined && profiles === undefined)) return undefined;
  return new HandleLookUp(new BlueskyClient(profiles, {}));
}

/** The DIDs of a post's author and of those whom it names. */
function accountsIn({ did, commit }: JetstreamEvent): string[] {
  const record = object(commit.record);
  if (commit.collection !== POSTS || typeof record.text !== "string" || !isDid(did)) return [];
  return accountsNamedBy(blueskyPost(record, { did, recordKey: "", seenAt: undefined }));
}

export function bluesky(options: SourceOptions): LiveSource<Position> {
  const { url: given = JETSTREAM, track, silence } = options;
  const handles = handleLookUp(options);
  const base = parseUrl(given, ["wss", "ws", "https", "http"], JETSTREAM);
  if (base.pathname === "/") base.pathname = "/subscribe";
  const isV2 = base.pathname.includes("/xrpc/");
  const collections = isV2 ? "collections" : "wantedCollections";
  const identity = JSON.stringify(["bluesky", base.search, track]);
  if (!base.searchParams.getAll(collections).includes(POSTS)) base.searchParams.append(collections, POSTS);
  const isWanted = filterFor(track);
  const { host } = base;
  // A subscription to a few accounts is rightly quiet. The whole network never is.
  const mayBeQuiet = base.searchParams.has(isV2 ? "dids" : "wantedDids");

  /** Where a new connection starts. What it is already known to have lost is recorded. */
  async function startOf(session: Session<Position>, saved: Position | undefined, cursor?: number): Promise<Position> {
    const now = session.clock.now();
    if (!saved) return { time: now, isEstimate: true, host };
    // An exact cursor that was accepted lost nothing, and a busy stream's first event shows exactly what it lost.
    if (cursor !== undefined && (cursor === saved.seq || !(mayBeQuiet || saved.isEstimate))) return saved;
    const oldest = cursor === undefined ? now : now - RETENTION;
    if (saved.time >= oldest) return saved;
    await session.gap(saved.time, oldest, EXPIRED);
    return { time: oldest, isEstimate: true, host };
  }

  /** A resumed stream begins with an event that was seen before. One that begins later has lost the time between. */
  async function checkFirst(session: Session<Position>, start: Position, time: number): Promise<void> {
    if (time > start.time + (start.host === host ? 0 : OVERLAP)) await session.gap(start.time, time, EXPIRED);
  }

  async function subscribe(
    session: Session<Position>,
    saved: Position | undefined,
    cursor: number | undefined,
    signal: AbortSignal,
  ): Promise<void> {
    const { clock } = session;
    const url = new URL(base);
    if (cursor !== undefined) url.searchParams.set("cursor", String(cursor));
    await withWebSocket(url, { token: undefined, silence, signal, ping: mayBeQuiet }, async ({ frames }) => {
      session.connected();
      const start = await startOf(session, saved, cursor);
      const progress = new Progress(start);
      let isChecked = start.isEstimate === true;
      await session.take([], start);
      let waitingSince = clock.now();
      for await (const frame of frames) {
        const now = clock.now();
        session.heard();
        const record = parsedOrEmpty(frame);
        if (record.$type === "error") throw new Error(`the server said ${label(record.error) ?? "that it failed"}`);
        const event = jetstreamEvent(record);
        if (event?.time !== undefined) {
          const seq = isV2 && typeof event.cursor === "number" ? event.cursor : undefined;
          if (!isChecked && event.time <= now + CLOCK_ERROR) {
            const followsOn = seq !== undefined && seq <= (start.seq ?? 0) + 1 && cursor === start.seq;
            if (!followsOn) await checkFirst(session, start, event.time);
            isChecked = true;
          }
          progress.event(event.time, now, { seq, host });
          if (event.isSync) {
            const resyncs = withResync(progress.position.resyncs, event.did, event.time);
            progress.position = { ...progress.position, resyncs };
          }
        }
        // A wait beyond the limit of silence means that this machine slept, which says nothing about the server.
        if (frame === "" && mayBeQuiet && now - waitingSince <= silence) progress.quiet(now - waitingSince, now);
        const isHistory = event && isResentHistory(progress.position.resyncs, event);
        const isKept = frame !== "" && !isHistory && (!event || (await isWanted(event, session)));
        if (event && isKept) handles?.add(accountsIn(event));
        if (event?.identity.did && !isHandle(event.identity.handle)) handles?.refresh(event.did);
        await session.take(isKept ? [frame] : [], progress.position);
        waitingSince = clock.now();
      }
    });
  }

  return {
    name: "bluesky",
    identity,
    alongside: handles && ((session, signal) => handles.run(session, signal)),
    async read(session, signal) {
      let saved = session.position;
      const seq = isV2 && saved?.host === host ? saved.seq : undefined;
      if (saved && saved.time > (session.heardAt ?? session.clock.now()) + CLOCK_ERROR) {
        session.say("the saved cursor is dated in the future, so it resumes from the newest stored post.");
        saved = { ...saved, time: (await session.newestPostAt("bluesky")) ?? session.clock.now(), isEstimate: true };
      }
      // A cursor that is too old is refused with 400. The next one resumes from the oldest event kept, the last from now.
      const cursors = [seq, saved && timeCursor(saved, session.heardAt)].filter((cursor) => cursor !== undefined);
      for (const cursor of [...cursors, undefined]) {
        try {
          return await subscribe(session, saved, cursor, signal);
        } catch (error) {
          if (!(error instanceof Refusal && error.isFinal)) throw error;
          if (error.status === 400 && cursor !== undefined) continue;
          throw new InputError(`${host}${base.pathname} refused the subscription (${error.message}). Check --url.`);
        }
      }
    },
  };
}
