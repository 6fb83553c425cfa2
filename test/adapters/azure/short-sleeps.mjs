// Makes every `clock.sleep` of this process ten times shorter. Deadlines and the SDKs' own timers stay as they are.
import { syncBuiltinESMExports } from "node:module";
import timers from "node:timers/promises";
import { shortened } from "./shortened.mjs";

const { setTimeout } = timers;
timers.setTimeout = (delay, ...rest) => setTimeout(shortened(delay), ...rest);
syncBuiltinESMExports();
