import cliProgress from "cli-progress";
import { modelEvents } from "../../shared/analysers/transformers/events.ts";
import { grouped } from "../../shared/util/numbers.ts";
import { startSteps } from "./steps.ts";
import { sayOverProgress } from "./terminal.ts";

export interface Progress {
  update(done: number, records: number, postsExpected: number): void;
  /** Writes a line without tearing the bar. */
  say(message: string): void;
  stop(): void;
}

/**
 * A bar on stderr, drawn only on a terminal. Without a total it shows the count alone. A transformer takes nearly all
 * of a load's time, so once one starts, the posts that it has read are shown instead, with the time left.
 */
export function startProgress(total: number | undefined): Progress {
  const format = total ? "{bar} {percentage}%  {records} records" : "{records} records";
  // Line wrapping is left on, so that a killed process leaves the terminal as it was.
  const bar = new cliProgress.SingleBar(
    { format, clearOnComplete: true, linewrap: true, gracefulExit: false },
    cliProgress.Presets.shades_classic,
  );
  bar.start(total ?? 1, 0, { records: 0 });
  let furthest = 0;

  const mood = { steps: startSteps(), posts: 0, expected: 0 };
  function onPost(): void {
    if (mood.posts++ === 0) bar.stop();
    mood.steps.update("Reading mood", mood.posts, mood.expected && Math.max(mood.posts, Math.round(mood.expected)));
  }
  modelEvents.on("post", onPost);

  return {
    update(done, records, postsExpected) {
      mood.expected = postsExpected;
      furthest = Math.max(furthest, total ? done : 0);
      if (mood.posts === 0) bar.update(furthest, { records: grouped(records) });
    },
    say: sayOverProgress,
    stop() {
      modelEvents.off("post", onPost);
      mood.steps.stop();
      bar.stop();
    },
  };
}
