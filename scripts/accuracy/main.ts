import { printTable } from "../../cli/output/table.ts";
import { print, say } from "../../cli/output/terminal.ts";
import { dataFolder } from "../labelled-data.ts";
import type { Report } from "./measure.ts";

const PARTS = new Map<string, () => Promise<{ measure(folder: string): Report[] | Promise<Report[]> }>>([
  ["sentiment", () => import("./sentiment.ts")],
  ["language", () => import("./language.ts")],
  ["profanity", () => import("./profanity.ts")],
  ["themes", () => import("./themes.ts")],
  ["learning", () => import("./learning.ts")],
  ["learnt-shares", () => import("./learnt-shares.ts")],
  ["places", () => import("./places.ts")],
]);

const usage = `npm run accuracy -- DATA_FOLDER [${[...PARTS.keys()].join("|")}]…`;
const folder = dataFolder(usage);
const chosen = process.argv.slice(3);
if (chosen.some((name) => !PARTS.has(name))) {
  say(`Usage: ${usage}`);
  process.exit(2);
}

for (const [name, load] of PARTS) {
  if (chosen.length > 0 && !chosen.includes(name)) continue;
  for (const { title, head, rows } of await (await load()).measure(folder)) {
    print(`\n${title}`);
    printTable(head, rows);
  }
}
