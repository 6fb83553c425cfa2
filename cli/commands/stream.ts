import { Argument, type Command, InvalidArgumentError } from "commander";
import type { ServerHost } from "../../shared/adapters/http/server.ts";
import {
  LIVE_SOURCES,
  SOURCE_OPTIONS,
  type SourceEntry,
  type SourceOption,
} from "../../shared/inputs/streams/registry.ts";
import type { LiveSource, SourceOptions } from "../../shared/inputs/streams/source.ts";
import { LeftOutTally } from "../../shared/operations/stream/left-out.ts";
import type { Collection } from "../../shared/ports/index.ts";
import { CapError, UsageError } from "../../shared/util/errors.ts";
import { plural } from "../../shared/util/numbers.ts";
import { CHUNK_INTERVAL, QUIET_INTERVAL } from "../chunk-interval.ts";
import { addCommand, type CollectionOptions, withCollection } from "../collection.ts";
import { dashboardHost } from "../dashboard-host.ts";
import { interruption } from "../interrupt.ts";
import { portOption } from "../options/port.ts";
import { addReadOptions, type GivenReadOptions, readOptionsOf } from "../options/read.ts";
import { addSettingsOption, useSettings } from "../options/settings.ts";
import { describeExpiredOnArrival } from "../output/expired.ts";
import { describeLeftOut, leftOutFields } from "../output/left-out.ts";
import { printJson, say } from "../output/terminal.ts";
import { capWatcher } from "../reached-caps.ts";
import { watchRetention } from "../retention.ts";

type Options = CollectionOptions &
  GivenReadOptions &
  Pick<SourceOptions, "url" | "once" | "table" | "key" | "profiles" | "expand" | "silence"> & {
    track?: string[];
    serve?: boolean;
    settings?: string;
    port: number;
  };

const SOURCES = Object.entries(LIVE_SOURCES);

const namesOf = (test: (source: SourceEntry) => boolean | undefined): string =>
  SOURCES.flatMap(([name, source]) => (test(source) ? name : [])).join(", ");

const takersOf = (option: SourceOption): string => namesOf(({ takes }) => takes.includes(option));

const PROGRESS_INTERVAL = 60_000;
/** How long a stopped stream goes on working off its queues. */
const LAST_WORK = 10_000;

function phrases(text: string, earlier: string[] = []): string[] {
  const given = text
    .split(",")
    .map((phrase) => phrase.trim())
    .filter(Boolean);
  if (given.length === 0) throw new InvalidArgumentError("Give at least one word.");
  return [...new Set([...earlier, ...given])].sort();
}

function seconds(text: string): number {
  if (Number(text) > 0 && Number(text) <= 3600) return Number(text);
  throw new InvalidArgumentError("Give a number of seconds, up to 3600.");
}

async function run(
  source: LiveSource<unknown>,
  options: Options,
  collection: Collection,
  host: ServerHost | undefined,
  tracker: LeftOutTally,
  stop: AbortSignal,
  mentionCaps: () => Promise<void>,
): Promise<{ records: number; reachedCap?: CapError }> {
  const { followSource } = await import("../../shared/operations/stream/follow.ts");
  const { SourceReporter } = await import("../../shared/operations/stream/reporter.ts");
  let nextReport = Date.now() + 5000;
  let archived = 0;
  function progress(records: number): void {
    archived = records;
    if (Date.now() < nextReport) return;
    nextReport = Date.now() + PROGRESS_INTERVAL;
    say(`${source.name}: ${plural(records, "record")} so far.`);
    void mentionCaps();
    // Upkeep does the same, and reports a failure.
    void watchRetention(collection.ports).catch(() => undefined);
  }
  const server =
    host && (await (await import("../../shared/adapters/http/server.ts")).startServer(collection, options, host));
  try {
    if (server) say(`The dashboard is at ${server.url}`);
    const interval = CHUNK_INTERVAL[options.azure ? "azure" : "local"];
    const quietInterval = options.azure ? QUIET_INTERVAL : undefined;
    const read = readOptionsOf(options);
    const reporter = new SourceReporter(
      { name: source.name, track: options.track ?? [], languages: read.lang },
      collection.ports,
    );
    const records = await followSource(
      source,
      { read, interval, quietInterval, once: options.once, reporter, tracker, say, progress },
      collection.ports,
      stop,
    );
    return { records };
  } catch (error) {
    // What was paid for is still to be worked off and reported.
    if (error instanceof CapError) return { records: archived, reachedCap: error };
    throw error;
  } finally {
    if (server) await server.close();
  }
}

async function stream(name: string, options: Options): Promise<void> {
  const { takes, load } = LIVE_SOURCES[name] as SourceEntry;
  const misplaced = SOURCE_OPTIONS.find((option) => options[option] !== undefined && !takes.includes(option));
  if (misplaced) throw new UsageError(`--${misplaced} is only for ${takersOf(misplaced)}.`);
  const interrupted = interruption();
  const open = await load();
  const source = open({
    ...options,
    track: options.track ?? [],
    silence: options.silence * 1000,
    env: process.env,
  });
  const host = options.serve ? dashboardHost(options) : undefined;
  const { records, reachedCap, tally } = await withCollection(
    options,
    async (collection) => {
      const { languages } = await useSettings(options, collection.ports);
      const { lang } = readOptionsOf({ lang: options.lang ?? languages });
      const tally = new LeftOutTally(collection.ports);
      const mentionCaps = capWatcher(collection.ports);
      return collection.whileWorking(
        async (failed) => {
          if (lang !== "all")
            say(`Keeping posts in ${lang.join(", ")}. The rest are archived: replay --lang all brings them in.`);
          const stop = AbortSignal.any([interrupted, failed]);
          const outcome = await tally.during(() =>
            run(source, { ...options, lang }, collection, host, tally, stop, mentionCaps),
          );
          const patience = interrupted.aborted ? AbortSignal.timeout(LAST_WORK) : stop;
          if (!failed.aborted) {
            await collection.quiet(patience).catch((error: unknown) => {
              if (!patience.aborted) throw error;
              say(
                "Stopped waiting for the last posts. They are archived and queued, and count once the pipeline has run.",
              );
            });
          }
          failed.throwIfAborted();
          await tally.look();
          if (tally.expired > 0) say(await describeExpiredOnArrival(tally.expired, collection.ports.keyValues));
          await mentionCaps();
          return { ...outcome, tally };
        },
        { isServing: options.serve, onOutage: options.once ? undefined : host?.onOutage },
      );
    },
    { create: true },
  );
  if (options.json) printJson({ records, expired: tally.expired || undefined, ...leftOutFields(tally.leftOut) });
  else say(`${source.name}: ${plural(records, "record")} archived.`);
  if (tally.leftOut.size > 0) {
    say(describeLeftOut(tally.leftOut));
    if (!tally.isComplete) say("The newest records have yet to be filtered, and are not in that count.");
  }
  if (reachedCap) throw reachedCap;
  if (options.once) interrupted.throwIfAborted();
}

export function register(program: Command): void {
  const examples = SOURCES.flatMap(([name, source]) => source.examples.map((example) => `stream ${name} ${example}`));
  const command = addCommand(program, "stream", "follow a live source until stopped", examples)
    .addArgument(new Argument("<source>", "where the posts come from").choices(Object.keys(LIVE_SOURCES)))
    .option("--url <address>", `the server (needed for ${namesOf(({ needsUrl }) => needsUrl)})`)
    .option("--track <words>", `words, hashtags or rules, with commas between them (${takersOf("track")})`, phrases)
    .option("--once", `read what is new, then stop (${takersOf("once")})`)
    .option("--table <name>", `the table to read (${takersOf("table")})`)
    .option("--key <column>", `the column that grows with each new row (${takersOf("key")})`)
    .option("--profiles <address>", `the server to look handles up at, or none (${takersOf("profiles")})`)
    .option(
      "--expand <what>",
      `also fetch authors, places or references, which are billed (${takersOf("expand")})`,
      phrases,
    )
    .option("--silence <seconds>", "how long a connection may be silent before it is replaced", seconds, 30)
    .option("--serve", "show the dashboard meanwhile")
    .addOption(portOption())
    .option("--json", "print the number of records archived as JSON");
  addSettingsOption(addReadOptions(command)).action(stream);
}
