// Runs the pipeline one step at a time on one thread, so that CPU time can be put down to each stage. Usage: FILE FOLDER
import { archiveChunk } from "../../shared/archive/write.ts";
import { rollUp } from "../../shared/board/roll-up.ts";
import { foldLake } from "../../shared/lake/fold.ts";
import { openLocalPorts } from "../../shared/local/ports.ts";
import { TASKS, workOn } from "../../shared/local/worker.ts";
import { RunTracker } from "../../shared/runs/tracker.ts";
import { readInput } from "../../shared/sources/files.ts";

const [path = "", folder = ""] = process.argv.slice(2);
const ports = openLocalPorts(folder);
ports.queues.isInBulk = true;
const tracker = new RunTracker(ports);
const options = { lang: ["en"] };
const seconds: Record<string, number> = {};

let last = process.cpuUsage();
function charge(step: string): void {
  const { user, system } = process.cpuUsage(last);
  last = process.cpuUsage();
  seconds[step] = (seconds[step] ?? 0) + (user + system) / 1e6;
}

for await (const event of readInput({ path, named: true }, options)) {
  charge("reading the file");
  if (event.type === "chunk") await archiveChunk(event.chunk, { options, ...tracker.next() }, ports);
  for (const task of TASKS.toReversed()) {
    while (await workOn(task, ports));
    charge(task);
  }
}
await rollUp(ports);
charge("roll-up");
await foldLake(ports.blobs);
charge("folding the lake");
ports.close();
console.log(JSON.stringify(seconds));
