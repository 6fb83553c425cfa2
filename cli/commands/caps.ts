import { Argument, type Command, InvalidArgumentError } from "commander";
import {
  PAID_SERVICE_NAMES,
  PAID_SERVICES,
  type PaidService,
  priceOf,
  readAllUsage,
  setCap,
} from "../../shared/storage/bookkeeping/caps.ts";
import { grouped, plural } from "../../shared/util/numbers.ts";
import { addCommand, type CollectionOptions, withCollection } from "../collection.ts";
import { printJson, say } from "../output/terminal.ts";

function wholeNumber(text: string): number {
  if (/^(\d{1,12}|\d{1,3}(,\d{3}){1,3})$/.test(text)) return Number(text.replaceAll(",", ""));
  throw new InvalidArgumentError("Give a whole number of posts, texts or points, such as 50000.");
}

async function run(
  service: PaidService | undefined,
  cap: number | undefined,
  options: CollectionOptions,
): Promise<void> {
  const all = await withCollection(
    options,
    async ({ ports }) => {
      if (service && cap !== undefined) {
        await setCap(service, cap, ports);
        const { title, unit } = PAID_SERVICES[service];
        say(
          `${title} may now be used for ${plural(cap, unit)} in every month: about ${priceOf(service, cap)} a month.`,
        );
      }
      return readAllUsage(ports);
    },
    cap === undefined ? { onlyReads: true } : { create: true },
  );
  const shown = all.filter((usage) => !service || usage.service === service);
  if (options.json) return printJson(shown);
  (await import("../output/table.ts")).printTable(
    ["Service", "Counts", "Used this month", "Cost (estimate)", "Cap", "Cost at the cap"],
    shown.map((usage) => [
      usage.service,
      `${PAID_SERVICES[usage.service].unit}s`,
      ...[usage.used, usage.cap].flatMap((units) => [grouped(units), priceOf(usage.service, units)]),
    ]),
  );
}

export function register(program: Command): void {
  addCommand(program, "caps", "show or change the monthly caps on paid services", [
    "caps",
    "caps x 50000",
    "caps sentiment 200000 --azure",
  ])
    .addArgument(new Argument("[service]", "the paid service").choices(PAID_SERVICE_NAMES))
    .argument("[number]", "its new cap for each month", wholeNumber)
    .option("--json", "print the use and the caps as JSON")
    .action(run);
}
