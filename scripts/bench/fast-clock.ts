// Loaded before a command, in each of its threads: shifts its clock by the milliseconds in a file, and shortens its pauses.
import { readFileSync } from "node:fs";
import { syncBuiltinESMExports } from "node:module";
import timers from "node:timers/promises";

const FASTER = 8;
const LONGEST_PAUSE = 400;

const readShift = (): number => Number(readFileSync(process.env.SOAK_CLOCK as string, "utf8"));
let shift = readShift();
setInterval(() => (shift = readShift()), 50).unref();

const realNow = Date.now;
Date.now = () => realNow() + shift;

const { setTimeout: pause } = timers;
timers.setTimeout = (milliseconds = 0, value, options) =>
  pause(Math.min(milliseconds / FASTER, LONGEST_PAUSE), value, options);
syncBuiltinESMExports();

process.on("message", () => {
  const rss = process.memoryUsage.rss();
  globalThis.gc?.();
  process.send?.({ rss, heapUsed: process.memoryUsage().heapUsed });
});
process.channel?.unref();
