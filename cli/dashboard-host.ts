import { basename, resolve } from "node:path";
import type { CommandLine } from "../shared/adapters/http/health-routes.ts";
import type { ServerHost } from "../shared/adapters/http/server.ts";
import type { OutageWatcher } from "../shared/ports/index.ts";
import { packageFile } from "../shared/util/package-files.ts";
import type { CollectionOptions } from "./collection.ts";
import { say } from "./output/terminal.ts";
import { uploadReader } from "./uploads/reader.ts";

function quoted(word: string): string {
  if (process.platform === "win32") return /^[\w.:\\/-]+$/.test(word) ? word : `"${word}"`;
  return /^[\w./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;
}

/** Works in a new terminal in any folder, where `npm start` and `npx` would not, nor a relative `--data`. */
function commandLineFor({ data, azure }: CollectionOptions): CommandLine {
  const script = process.argv[1] ?? "";
  const isOnPath = basename(script) === "tattletale" && !script.includes("node_modules");
  return {
    program: isOnPath ? "tattletale" : `node ${quoted(packageFile("dist/cli/main.js"))}`,
    collection: azure ? "--azure" : `--data ${quoted(resolve(data))}`,
  };
}

/** For a command that serves the dashboard. Give `onOutage` to `whileWorking`, so that the page outlives a failure. */
export function dashboardHost(options: CollectionOptions): ServerHost & { onOutage: OutageWatcher } {
  const lastsUntil = new Map<string, number>();
  let lastSaid: string | undefined;
  return {
    commandLine: commandLineFor(options),
    uploadReader: uploadReader(options),
    outages: () => [...lastsUntil].flatMap(([cause, until]) => (Date.now() < until ? cause : [])),
    onOutage(cause, pause) {
      if (cause !== lastSaid) say(`The pipeline is paused, and will try again. ${cause}`);
      lastSaid = cause;
      for (const [old, until] of lastsUntil) if (until < Date.now()) lastsUntil.delete(old);
      // The next try needs a moment in which to fail.
      lastsUntil.set(cause, Date.now() + pause + 1000);
    },
  };
}
