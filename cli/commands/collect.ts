import { Argument, type Command, InvalidArgumentError } from "commander";
import type { History, HistoryOptions } from "../../shared/inputs/history/history.ts";
import type { Ports } from "../../shared/ports/index.ts";
import { parseTime } from "../../shared/reports/times.ts";
import { UsageError } from "../../shared/util/errors.ts";
import { grouped, plural } from "../../shared/util/numbers.ts";
import { CHUNK_INTERVAL } from "../chunk-interval.ts";
import { addCommand, type CollectionOptions, withCollection } from "../collection.ts";
import { interruption } from "../interrupt.ts";
import { addReadOptions, type GivenReadOptions, readOptionsOf } from "../options/read.ts";
import { addSettingsOption, useSettings } from "../options/settings.ts";
import { print, printJson, say } from "../output/terminal.ts";
import { finishWork } from "../work.ts";

type Options = CollectionOptions &
  GivenReadOptions &
  Pick<HistoryOptions, "url" | "search" | "author" | "thread" | "hashtag"> & {
    handles?: boolean;
    since?: string;
    until?: string;
    limit?: number;
    settings?: string;
  };

/** What each service can be asked for. A run asks for one. */
const ASKS = { bluesky: ["search", "author", "thread", "handles"], mastodon: ["hashtag", "author"] } as const;
type Service = keyof typeof ASKS;

/** Bluesky asks that its search serve searches that a person directs, and not collection in bulk. */
const SEARCH_LIMIT = 1000;
const PROGRESS_INTERVAL = 5000;

function numberOfPosts(text: string): number {
  if (/^(?:\d+|\d{1,3}(?:,\d{3})+)$/.test(text) && /[1-9]/.test(text)) return Number(text.replaceAll(",", ""));
  throw new InvalidArgumentError("Give a number of posts, such as 5000.");
}

function checkAsk(service: Service, options: Options): void {
  const takes: readonly string[] = ASKS[service];
  const [given, ...others] = [...new Set(Object.values(ASKS).flat())].filter((name) => options[name] !== undefined);
  if (given === undefined || others.length > 0 || !takes.includes(given))
    throw new UsageError(`collect ${service} takes exactly one of ${takes.map((name) => `--${name}`).join(", ")}.`);
  if (options.handles && (options.since ?? options.until ?? options.limit) !== undefined)
    throw new UsageError("--handles takes no --since, --until or --limit.");
}

function timesOf(options: Options): Pick<HistoryOptions, "since" | "until"> {
  const [since, until] = (["since", "until"] as const).map((name) => {
    const text = options[name];
    return text === undefined ? undefined : Date.parse(parseTime(text, name));
  });
  if (since !== undefined && until !== undefined && since >= until)
    throw new UsageError("--until must be later than --since. It is exclusive: for one day, give the next day.");
  return { since, until };
}

async function historyOf(service: Service, options: HistoryOptions): Promise<History<unknown>> {
  if (service === "bluesky") return (await import("../../shared/inputs/history/bluesky.ts")).blueskyHistory(options);
  return (await import("../../shared/inputs/history/mastodon.ts")).mastodonHistory(options);
}

function progressReporter(name: string): (posts: number, reached: number | undefined) => void {
  let nextReport = 0;
  return (posts, reached) => {
    if (Date.now() < nextReport) return;
    nextReport = Date.now() + PROGRESS_INTERVAL;
    const back = reached === undefined ? "" : `, at ${new Date(reached).toISOString().slice(0, 16)}Z`;
    say(`${name}: ${plural(posts, "post")} so far${back}.`);
  };
}

async function feedOptions(options: Options, ports: Ports) {
  const { languages } = await useSettings(options, ports);
  const read = readOptionsOf({ ...options, lang: options.lang ?? languages });
  return { read, interval: CHUNK_INTERVAL[options.azure ? "azure" : "local"], say };
}

async function collectPosts(service: Service, options: Options): Promise<void> {
  const times = timesOf(options);
  const history = await historyOf(service, { ...options, since: times.since, until: times.until, env: process.env });
  const isBounded = options.search !== undefined && options.limit === undefined;
  const limit = options.limit ?? (isBounded ? SEARCH_LIMIT : Infinity);
  if (isBounded)
    say(
      `A search stops at the newest ${grouped(limit)} posts unless you give --limit: Bluesky asks that search not be used to collect in bulk.`,
    );
  const [{ collect }, { printSummary }, { describeLeftOut, leftOutFields }] = await Promise.all([
    import("../../shared/operations/collect.ts"),
    import("../output/summary.ts"),
    import("../output/left-out.ts"),
  ]);
  const interrupted = interruption();
  await withCollection(
    options,
    async (collection) => {
      const { ports } = collection;
      const settings = { ...(await feedOptions(options, ports)), ...times, limit };
      const { summary, ...collected } = await finishWork(collection, { interrupted }, (signal) =>
        collect(history, { ...settings, progress: progressReporter(history.name) }, ports, signal),
      );
      const { posts, isAtLimit, notGiven } = collected;
      const { counts, leftOut } = summary;
      if (options.json) {
        printJson({ posts, at_limit: isAtLimit, not_given: notGiven, ...counts, ...leftOutFields(leftOut) });
        if (leftOut.size > 0) say(describeLeftOut(leftOut));
      } else {
        print(`${history.name} gave ${plural(posts, "post")}.`);
        if (counts.records > 0) await printSummary(summary, ports.keyValues, false);
      }
      for (const sentence of notGiven) say(`Not given: ${sentence}`);
      if (isAtLimit) say(`Stopped at the limit of ${grouped(limit)}. A higher --limit goes on to any that are left.`);
    },
    { create: true },
  );
}

async function collectHandles(options: Options): Promise<void> {
  const [{ accountsWithoutHandles, collect }, { handlesHistory }] = await Promise.all([
    import("../../shared/operations/collect.ts"),
    import("../../shared/inputs/history/bluesky.ts"),
  ]);
  const interrupted = interruption();
  await withCollection(options, async (collection) => {
    const { ports } = collection;
    const dids = await accountsWithoutHandles(ports);
    const history = handlesHistory(dids, { url: options.url, env: process.env });
    const settings = { ...(await feedOptions(options, ports)), limit: Infinity };
    let nextReport = 0;
    function progress(accounts: number): void {
      if (Date.now() < nextReport) return;
      nextReport = Date.now() + PROGRESS_INTERVAL;
      say(`bluesky: ${grouped(accounts)} of ${plural(dids.length, "handle")} so far.`);
    }
    const { posts: found } = await finishWork(collection, { interrupted }, (signal) =>
      collect(history, { ...settings, progress }, ports, signal),
    );
    if (options.json) printJson({ accounts: dids.length, handles: found });
    else print(`Found the handles of ${grouped(found)} of the ${plural(dids.length, "account")} that had none.`);
    if (found < dids.length) say("The others are deleted, deactivated or suspended, or have no valid handle.");
  });
}

export function register(program: Command): void {
  const command = addCommand(program, "collect", "fetch posts of the past from Bluesky or Mastodon", [
    'collect bluesky --search "world cup" --since 2026-11-01 --until 2026-12-01',
    "collect bluesky --author ada.bsky.social",
    "collect bluesky --thread https://bsky.app/profile/ada.bsky.social/post/3kq2",
    "collect mastodon --url https://social.example --hashtag birds --since 2026-11-01",
  ])
    .addArgument(new Argument("<service>", "where the posts come from").choices(Object.keys(ASKS)))
    .option("--search <words>", "posts that match; needs BLUESKY_HANDLE and BLUESKY_APP_PASSWORD (bluesky)")
    .option("--author <name>", "an account's posts and replies")
    .option("--thread <link>", "the whole conversation that a post is in (bluesky)")
    .option("--hashtag <tag>", "posts with this hashtag (mastodon)")
    .option("--handles", "no posts, but the handles of the accounts that are shown by DID (bluesky)")
    .option("--url <address>", "the server, and the only one that is called (needed for mastodon)")
    .option("--since <time>", "posts from this time on (UTC)")
    .option("--until <time>", "posts before this time (UTC)")
    .option("--limit <posts>", `stop after this many (default: ${SEARCH_LIMIT} for --search, else none)`, numberOfPosts)
    .option("--json", "print the counts as JSON");
  addSettingsOption(addReadOptions(command)).action((service: Service, options: Options) => {
    checkAsk(service, options);
    return options.handles ? collectHandles(options) : collectPosts(service, options);
  });
}
