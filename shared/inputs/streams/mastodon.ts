import { instant, label } from "../../platforms/fields.ts";
import { type Json, object, objects } from "../../platforms/json.ts";
import { CLOCK_ERROR } from "../../util/durations.ts";
import { InputError, messageOf, UsageError } from "../../util/errors.ts";
import { getJson, parsedOrEmpty, Refusal, type Request, tokenIn } from "./http.ts";
import { closedOrigins, homeOf, idAt, isHashtag, recordOf, TOKEN, timeOfId } from "./mastodon-server.ts";
import type { LiveSource, Session, SourceOptions } from "./source.ts";
import { withWebSocket } from "./websocket.ts";

/** The newest id seen on each timeline that is followed. */
type Position = (string | null)[];

const PAGE_SIZE = 40;
/** For all timelines together. Mastodon allows 300 such calls in 15 minutes, and a busy server outruns that for ever. */
const CATCH_UP_PAGES = 250;

/** How far one timeline's catch-up has come. It outlasts a connection, so that retries cannot extend it. */
interface CatchUp {
  pages: number;
  /** The time of the newest post fetched. */
  reachedAt?: number;
  isDone?: boolean;
}

/** Ids sort by their length, then as text. */
const newer = (seen: string | null | undefined, id: unknown): string | null =>
  typeof id === "string" && (!seen || id.length > seen.length || (id.length === seen.length && id > seen))
    ? id
    : (seen ?? null);

/**
 * The id to resume from after a status. Another server may date a post in the future, and its id then sorts after
 * posts that are yet to be written, which resuming from it would skip.
 */
function cursorAt({ id, created_at }: Json, now: number): string | null {
  if (typeof id !== "string") return null;
  const idTime = timeOfId(id);
  if ((idTime ?? instant(created_at) ?? 0) > now + CLOCK_ERROR) return null;
  return idTime !== undefined && idTime > now ? idAt(now) : id;
}

function accessWarning(configuration: Json, hasTags: boolean, hasToken: boolean): string | undefined {
  const closed = closedOrigins(configuration, hasTags ? "hashtag_feeds" : "live_feeds", hasToken);
  if (closed.length === 0) return undefined;
  const lost = closed.length === 1 ? `no posts from ${closed[0]?.origin}` : "no posts";
  const feed = hasTags ? "hashtag timelines" : "public timeline";
  if (closed.every(({ needsToken }) => needsToken))
    return `${lost} will come from this server's ${feed} without a token. Set ${TOKEN}.`;
  const fix = hasTags
    ? "Name another server with --url"
    : "Follow hashtags with --track, or name another server with --url";
  return `${lost} will come: this server has disabled that in its ${feed}, unless its staff allow your account. ${fix}.`;
}

const isFinal = (error: unknown): error is Refusal => error instanceof Refusal && error.isFinal;

function hashtagsIn(track: readonly string[]): string[] {
  const tags = track.map((phrase) => phrase.replace(/^#/, ""));
  if (tags.every(isHashtag)) return tags;
  throw new UsageError(
    "On Mastodon, --track takes hashtags with commas between them, such as --track birds,ornithology.",
  );
}

export function mastodon({ url: given, track, silence, once, env }: SourceOptions): LiveSource<Position> {
  const home = homeOf(given);
  const token = tokenIn(env, TOKEN);
  const tags = hashtagsIn(track);
  const timelines = tags.length > 0 ? tags.map((tag) => `tag/${encodeURIComponent(tag)}`) : ["public"];
  const streams = tags.length > 0 ? tags.map((tag) => ({ stream: "hashtag", tag })) : [{ stream: "public" }];

  const lineOf = (frame: Json): string => JSON.stringify(recordOf(home, frame));

  const pagesEach = Math.max(2, Math.floor(CATCH_UP_PAGES / timelines.length));
  const notBegun = (): CatchUp[] => timelines.map(() => ({ pages: 0 }));
  let catchUps = notBegun();
  let wasThrottled = false;
  let hasWarned = false;

  /** What the server says about itself. A feed that it withholds is reported once in a run. */
  async function readConfiguration(session: Session<Position>, request: Request): Promise<Json> {
    const instance = await getJson(new URL("/api/v2/instance", home), request).catch((error: unknown) => {
      if (!isFinal(error)) throw error;
    });
    const configuration = object(object(instance).configuration);
    const warning = accessWarning(configuration, tags.length > 0, token !== undefined);
    if (warning && !hasWarned) session.say(warning);
    hasWarned ||= warning !== undefined;
    return configuration;
  }

  /** Fetches what each timeline has gained, up to the time `until` or for as many pages as it is allowed. */
  async function catchUp(session: Session<Position>, until: number, request: Request): Promise<void> {
    const { heardAt, clock } = session;
    for (const progress of catchUps) progress.isDone = false;
    for (const [index, progress] of catchUps.entries()) {
      let cursor = cursorAt({ id: session.position?.[index] }, clock.now()) ?? (heardAt ? idAt(heardAt) : null);
      let after = cursor;
      while (!progress.isDone && progress.pages < pagesEach) {
        const before = after;
        const url = new URL(`/api/v1/timelines/${timelines[index]}?limit=${PAGE_SIZE}`, home);
        if (after) url.searchParams.set("min_id", after);
        const askedAt = clock.now();
        const statuses = objects(await getJson(url, request));
        progress.pages++;
        for (const status of statuses) {
          after = newer(after, status.id);
          cursor = newer(cursor, cursorAt(status, askedAt));
          if (status.id === after) progress.reachedAt = timeOfId(after) ?? instant(status.created_at);
        }
        // A busy timeline never gives an empty page.
        progress.isDone = after === before || (statuses.length < PAGE_SIZE && (progress.reachedAt ?? 0) >= until);
        await session.take(
          statuses.map((payload) => lineOf({ event: "update", payload })),
          timelines.map((_, each) => (each === index ? cursor : (session.position?.[each] ?? null))),
        );
      }
    }
  }

  async function bridgeGap(session: Session<Position>, from: number, request: Request): Promise<void> {
    const to = session.clock.now();
    await session.gap(from, to, "not connected, so deletes and edits were missed; new posts are fetched afterwards");
    let cause = "more posts were missed than the server's rate limit lets it fetch";
    await catchUp(session, to, request).catch((error: unknown) => {
      // Waiting out a throttle closes the live stream, so that is done only once.
      const isThrottle = error instanceof Refusal && error.status === 429;
      const givesUp = isFinal(error) || (isThrottle && wasThrottled);
      wasThrottled ||= isThrottle;
      if (!givesUp) throw error;
      cause = `the server refused to give the missed posts (${messageOf(error)})`;
    });
    const missedFrom = Math.min(...catchUps.map(({ isDone, reachedAt = from }) => (isDone ? Infinity : reachedAt)));
    if (missedFrom <= to) await session.gap(missedFrom, to, `not connected, and ${cause}`);
    catchUps = notBegun();
    wasThrottled = false;
  }

  async function stream(session: Session<Position>, request: Request): Promise<void> {
    const { urls } = await readConfiguration(session, request);
    const url = new URL(`/api/v1/streaming?${new URLSearchParams(streams[0])}`, label(object(urls).streaming) ?? home);
    await withWebSocket(url, { ...request, ping: true }, async ({ frames, send }) => {
      for (const other of streams.slice(1)) send({ type: "subscribe", ...other });
      session.connected();
      // The socket holds new frames meanwhile, so nothing falls between the two.
      if (session.heardAt !== undefined) await bridgeGap(session, session.heardAt, request);
      session.heard();
      for await (const text of frames) {
        const frame = parsedOrEmpty(text);
        if ("error" in frame) throw new Refusal(typeof frame.status === "number" ? frame.status : 500);
        const status =
          frame.event === "update" && typeof frame.payload === "string" ? parsedOrEmpty(frame.payload) : {};
        const id = cursorAt(status, session.clock.now());
        session.heard();
        if (text === "") continue;
        const record =
          "event" in frame
            ? lineOf(frame)
            : JSON.stringify({ tattletale: { rejected: "not a Mastodon frame" }, raw: text });
        await session.take(
          [record],
          timelines.map((_, index) => newer(session.position?.[index], id)),
        );
      }
    });
  }

  async function pass(session: Session<Position>, request: Request): Promise<void> {
    await readConfiguration(session, request);
    await catchUp(session, session.clock.now(), request);
    if (catchUps.some(({ isDone }) => !isDone))
      session.say("more is new than one pass fetches. The next pass goes on from here.");
    session.heard();
  }

  return {
    name: `mastodon ${home.host}`,
    identity: JSON.stringify(["mastodon", home.host, timelines]),
    secret: token,
    async read(session, signal) {
      try {
        await (once ? pass : stream)(session, { token, silence, signal });
      } catch (error) {
        if (!isFinal(error)) throw error;
        const fix = [401, 403, 422].includes(error.status)
          ? `Set ${TOKEN} to a token of an account there, with the scope read:statuses.`
          : "Check --url.";
        throw new InputError(`${home.host} refused to give its timeline (${error.message}). ${fix}`);
      }
    },
  };
}
