import cliProgress from "cli-progress";
import { grouped } from "../../shared/util/numbers.ts";
import { say } from "./terminal.ts";
import { timeLeftEstimator } from "./time-left.ts";

export interface Steps {
  update(step: string, done: number, total?: number): void;
  /** Writes a line without tearing the bar. */
  say(message: string): void;
  /** Takes the bar away, until the next update. */
  stop(): void;
}

const LOG_EVERY_MS = 10_000;

/** The progress of work that has several steps: a bar on a terminal, and elsewhere a line now and then. */
export function startSteps(): Steps {
  const bar = new cliProgress.SingleBar(
    { format: "{bar} {status}", clearOnComplete: true, linewrap: true, gracefulExit: false },
    cliProgress.Presets.shades_classic,
  );
  let loggedAt = Date.now();
  let shown: string | undefined;
  let timed: { step: string; timeLeft: ReturnType<typeof timeLeftEstimator> } | undefined;
  function stop(): void {
    bar.stop();
    shown = undefined;
  }
  return {
    update(step, done, total) {
      if (timed?.step !== step) timed = { step, timeLeft: timeLeftEstimator() };
      const count = total ? `: ${grouped(done)} of ${grouped(total)}` : done > 0 ? `: ${grouped(done)}` : "";
      const status = step + count + timed.timeLeft(done, total);
      const share = total ? done / total : 0;
      if (process.stderr.isTTY) {
        if (step === shown) bar.update(share, { status });
        else {
          stop();
          bar.start(1, share, { status });
        }
        shown = step;
      } else if (Date.now() - loggedAt >= LOG_EVERY_MS) {
        say(`${status}.`);
        loggedAt = Date.now();
      }
    },
    say(message) {
      stop();
      say(message);
    },
    stop,
  };
}
