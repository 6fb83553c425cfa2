import type { Command } from "commander";
import type { Status } from "../../shared/reports/status.ts";
import { describeReachedCap } from "../../shared/storage/bookkeeping/caps.ts";
import { cutOffText } from "../../shared/storage/bookkeeping/cut-off.ts";
import type { UpkeepFailure } from "../../shared/storage/bookkeeping/upkeep-failure.ts";
import { grouped, plural } from "../../shared/util/numbers.ts";
import { addCommand, type CollectionOptions, reading } from "../collection.ts";
import { print, printJson } from "../output/terminal.ts";

const SHOWN_GAPS = 10;
const UNITS: [name: string, seconds: number][] = [
  ["year", 31_557_600],
  ["day", 86_400],
  ["hour", 3600],
  ["minute", 60],
];

function age(seconds: number): string {
  const [unit, length] = UNITS.find(([, length]) => seconds >= 2 * length) ?? ["second", 1];
  return `${plural(Math.floor(seconds / length), unit)} ago`;
}

const failureNote = ({ since, runs, cause }: UpkeepFailure): string =>
  `Upkeep has been failing since ${since.slice(0, 16)}Z (${plural(runs, "run")}), so deleted posts may not be erased. ` +
  `"tattletale compact" does its work on this machine.\n  ${cause}`;

function notes({
  waitingSignals,
  withoutReceipt,
  rejected,
  newestPostAt,
  newestPostAgeSeconds,
  lastStoredAt,
  gaps,
  withheld,
  limits,
  upkeepFailure,
  caps,
  retention,
}: Status): string[] {
  const withheldBySource = new Map<string, number>();
  for (const { source, count } of withheld) withheldBySource.set(source, (withheldBySource.get(source) ?? 0) + count);
  return [
    ...(upkeepFailure ? [failureNote(upkeepFailure)] : []),
    ...caps.filter(({ reached }) => reached).map(describeReachedCap),
    `Signals waiting for the Joins and Counters: ${grouped(waitingSignals)}`,
    ...(retention?.before
      ? [
          `Cut-off: posts from before ${cutOffText(retention.before)} are erased and kept out${retention.retainDays ? ` (retainDays is ${retention.retainDays})` : ""}`,
        ]
      : []),
    `Newest post: ${newestPostAt ? `${newestPostAt.slice(0, 16)}Z (${age(newestPostAgeSeconds ?? 0)})` : "none with a time"}`,
    `Last stored: ${lastStoredAt ?? "never"}`,
    `Rejected records: ${grouped(rejected)}`,
    `Batches without a receipt (sent, and not yet stored): ${grouped(withoutReceipt.count)}`,
    ...withoutReceipt.batches.map(({ id, blob }) => `  ${id}${blob ? ` of ${blob}` : ""}`),
    `Gaps in live streams: ${grouped(gaps.length)}${gaps.length > SHOWN_GAPS ? ` (the last ${SHOWN_GAPS}; --json has them all)` : ""}`,
    ...gaps.slice(-SHOWN_GAPS).map(({ source, from, to, cause }) => `  ${source}: ${from} to ${to}, ${cause}`),
    ...[...withheldBySource].map(([source, count]) => `Withheld by ${source}: ${plural(count, "post")}`),
    ...limits.map(
      ({ day, atLeast }) => `Withheld by Twitter's rate limit (${day}): at least ${plural(atLeast, "post")}`,
    ),
  ];
}

async function run(options: CollectionOptions): Promise<void> {
  const { status } = await import("../../shared/reports/status.ts");
  const report = await reading(options, ({ ports }) => status(ports));
  if (options.json) return printJson(report);
  (await import("../output/table.ts")).printTable(
    ["Stage", "Waiting", "Dead", "Messages a minute", "Done (1 h)", "Failed tries (1 h)"],
    report.stages.map(({ stage, waiting, dead, perMinute, done, failed }) => [
      stage,
      ...[waiting, dead, perMinute, done, failed].map(grouped),
    ]),
  );
  print(notes(report).join("\n"));
}

export function register(program: Command): void {
  addCommand(program, "status", "show each stage's backlog, rate and failures, and what is missing", [
    "status",
    "status --azure --json",
  ])
    .option("--json", "print the status as JSON")
    .action(run);
}
