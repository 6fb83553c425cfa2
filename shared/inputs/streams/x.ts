import { label } from "../../platforms/fields.ts";
import { isObject, object, objects } from "../../platforms/json.ts";
import { v1Notice } from "../../platforms/twitter/v1.ts";
import { includesOf } from "../../platforms/twitter/v2.ts";
import { backOff } from "../../util/back-off.ts";
import { CapError, InputError, UsageError } from "../../util/errors.ts";
import { sum } from "../../util/numbers.ts";
import { bodyOf, getJson, MAX_RECORD, parsedOrEmpty, parseUrl, Refusal, type Request, tokenIn } from "./http.ts";
import type { LiveSource, Session, SourceOptions } from "./source.ts";

const API = "https://api.x.com";
const STREAM = "/2/tweets/search/stream";
const TOKEN = "X_BEARER_TOKEN";
/** Marks the rules that are ours to delete. */
const TAG = "tattletale";

/** What `--expand` can ask for. X bills for each user, place and post that these add. */
const EXPANSIONS = new Map([
  ["authors", ["author_id"]],
  ["places", ["geo.place_id"]],
  ["references", ["referenced_tweets.id", "referenced_tweets.id.author_id", "in_reply_to_user_id"]],
]);
/** X's price for a user is that of two posts, and for a place that of one. */
const UNITS_FOR_USER = 2;

function fieldsFor(expand: readonly string[]): URLSearchParams {
  const expansions = expand.flatMap((name) => {
    const asked = EXPANSIONS.get(name.toLowerCase());
    if (asked) return asked;
    throw new UsageError(`--expand takes ${[...EXPANSIONS.keys()].join(", ")}, with commas between them.`);
  });
  return new URLSearchParams({
    "tweet.fields":
      "author_id,created_at,lang,entities,geo,note_tweet,referenced_tweets,in_reply_to_user_id,conversation_id,public_metrics",
    ...(expansions.length > 0 && {
      expansions: expansions.join(","),
      "user.fields": "location,public_metrics",
      "place.fields": "country_code,geo,name,place_type",
    }),
  });
}

/** The most that X may bill for a record, in posts. It bills a repeat only once a day, which this does not allow for. */
function unitsOf(text: string): number {
  const record = parsedOrEmpty(text);
  if (!isObject(record.data)) return 0;
  const { users, tweets, places } = includesOf(record);
  return new Set([record.data.id, ...tweets.keys()]).size + places.size + UNITS_FOR_USER * users.size;
}

/** X's own monthly cap comes as a 429, like a passing throttle. */
const isUsageCap = ({ problem: { title, type } }: Refusal): boolean =>
  title === "UsageCapExceeded" || label(type)?.endsWith("/usage-capped") === true;

const WINDOW = 15 * 60_000;
const CONNECTS_IN_WINDOW = 50;

const FIXES = new Map([
  [401, `Check ${TOKEN}.`],
  [402, "The account has no credit left."],
  [403, `The app of ${TOKEN} has no access to the filtered stream.`],
  [409, "The stream has no rules: give some with --track."],
]);

/** Makes our rules those of `track`. New ones go in first, so that a bad one leaves the old ones working. */
async function setRules(url: URL, track: readonly string[], request: Request, session: Session<never>): Promise<void> {
  const rules = objects(object(await getJson(url, request)).data);
  const add = track
    .filter((value) => !rules.some((rule) => rule.value === value))
    .map((value) => ({ value, tag: TAG }));
  if (add.length > 0) {
    const [error] = objects(object(await getJson(url, { ...request, body: { add } })).errors);
    if (error)
      throw new InputError(
        `X refused the rule ${label(error.value) ?? "of --track"}: ${label(error.title) ?? "it gave no reason"}.`,
      );
  }
  const others = rules.filter((rule) => !track.some((value) => rule.value === value));
  const ids = others.filter((rule) => rule.tag === TAG).map((rule) => rule.id);
  if (ids.length > 0) await getJson(url, { ...request, body: { delete: { ids } } });
  if (others.length > ids.length)
    session.say("the app has other rules too. They are left alone, and their posts are kept.");
}

const isLimit = (record: string): boolean => record.startsWith('{"limit"');

async function stream(url: URL, request: Request, session: Session<never>): Promise<never> {
  let isOpen = false;
  let unfinished = "";
  let withheld = 0;
  for await (const part of bodyOf(url, request)) {
    if (!isOpen) {
      isOpen = true;
      session.connected();
      if (session.heardAt !== undefined)
        await session.gap(session.heardAt, session.clock.now(), "not connected, and X cannot resume a stream");
    }
    const lines = part.split("\n");
    lines[0] = unfinished + lines[0];
    unfinished = lines.pop() ?? "";
    if (unfinished.length > MAX_RECORD) throw new Error("a record of over 16 MB");
    // Half a record is lost if the connection tears, so the gap must begin before it.
    if (lines.length > 0 || part === "") session.heard();
    const records = lines.map((line) => line.trim()).filter(Boolean);
    // In the archive a limit notice would be counted a second time, as those of files are.
    const kept = records.filter((record) => !isLimit(record));
    await session.takeBilled(kept, sum(kept.map(unitsOf)));
    for (const record of records.filter(isLimit)) {
      const notice = v1Notice(parsedOrEmpty(record));
      // Each notice is the connection's running total.
      if (notice?.type !== "limit" || notice.withheld <= withheld) continue;
      await session.withheld(notice.withheld - withheld);
      withheld = notice.withheld;
    }
  }
  throw new Error("the server closed the connection");
}

function backOffFor(error: unknown, failures: number, now: number): number {
  if (!(error instanceof Refusal)) return Math.min(250 * failures, 16_000);
  return (
    error.wait(now) ?? (error.status === 429 ? backOff(60_000, failures, WINDOW) : backOff(5000, failures, 320_000))
  );
}

export function x({ url: given = API, track, expand = [], silence, env }: SourceOptions): LiveSource<never> {
  const base = parseUrl(given, ["https", "http"], API);
  const address = base.origin + base.pathname.replace(/\/$/, "").replace(STREAM, "") + STREAM;
  const fields = fieldsFor(expand);
  const token = tokenIn(env, TOKEN);
  if (!token) throw new InputError(`Set ${TOKEN} to your X app's bearer token.`);
  let areRulesSet = track.length === 0;
  let connects: number[] = [];
  let lastStatus: number | undefined;
  let otherFailures = 0;

  return {
    name: "x",
    identity: "x",
    secret: token,
    paidService: "x",
    async read(session, signal) {
      const request = { token, silence, signal };
      connects = [...connects.slice(1 - CONNECTS_IN_WINDOW), session.clock.now()];
      try {
        if (!areRulesSet) await setRules(new URL(`${address}/rules`), track, request, session);
        areRulesSet = true;
        await stream(new URL(`${address}?${fields}`), request, session);
      } catch (error) {
        if (error instanceof Refusal && isUsageCap(error)) {
          throw new CapError(
            `X's own monthly cap for this account is reached (${error.message}). Raise it in X's developer console, or wait for the next billing period.`,
          );
        }
        if (!(error instanceof Refusal && error.isFinal)) throw error;
        throw new InputError(
          `X refused the request (${error.message}). ${FIXES.get(error.status) ?? "Check --url and --track."}`,
        );
      }
    },
    backOff(error, failures, now) {
      // Each kind of failure climbs its own ladder.
      const status = error instanceof Refusal ? error.status : undefined;
      if (failures === 1 || status !== lastStatus) otherFailures = failures - 1;
      lastStatus = status;
      const [oldest = 0] = connects.length === CONNECTS_IN_WINDOW ? connects : [];
      return Math.max(backOffFor(error, failures - otherFailures, now), oldest + WINDOW - now);
    },
  };
}
