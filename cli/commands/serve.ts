import { once } from "node:events";
import type { Command } from "commander";
import { UsageError } from "../../shared/util/errors.ts";
import { addCommand, type CollectionOptions, withCollection } from "../collection.ts";
import { dashboardHost } from "../dashboard-host.ts";
import { interruption } from "../interrupt.ts";
import { portOption } from "../options/port.ts";
import { print, printJson, say } from "../output/terminal.ts";

interface Options extends CollectionOptions {
  port: number;
  host: string;
}

async function serve(options: Options): Promise<void> {
  // To Node, an empty host means every address.
  if (!options.host.trim()) throw new UsageError("--host needs an address, such as 127.0.0.1.");
  const interrupted = interruption();
  const { startServer } = await import("../../shared/adapters/http/server.ts");
  const { lastStoredAt } = await import("../../shared/pipeline/activity.ts");
  const host = dashboardHost(options);
  await withCollection(
    options,
    (collection) =>
      collection.whileWorking(
        async () => {
          const { url, close } = await startServer(collection, options, host);
          say(`The dashboard for ${collection.name} is at this address. Ctrl-C stops it.`);
          if (!collection.isReadOnly && (await lastStoredAt(collection.ports.keyValues)) === undefined)
            say("It has no posts yet. Open it in a browser, and drop a file on the page.");
          if (options.json) printJson({ url });
          else print(url);
          if (!interrupted.aborted) await once(interrupted, "abort");
          await close();
        },
        { isServing: true, onOutage: host.onOutage },
      ),
    // It can be left open on an empty folder, to load the first posts or watch them arrive.
    { create: true, onlyReads: true, appliesRetention: true },
  );
}

export function register(program: Command): void {
  addCommand(program, "serve", "show the dashboard, and work off whatever is queued", [
    "serve",
    "serve --port 8080 --data election",
    "serve --azure",
  ])
    .addOption(portOption())
    .option("--host <address>", "where to listen; any address but loopback needs a token", "127.0.0.1")
    .option("--json", "print the address as JSON")
    .action(serve);
}
