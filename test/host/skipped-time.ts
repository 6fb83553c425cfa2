import { onTestFinished, vi } from "vitest";
import { systemClock } from "../../shared/ports/clock.ts";

const STEP_MILLISECONDS = 15_000;
/** A command, and its watch for a stall. */
const SLEEPERS = 2;

/**
 * Until the test ends, commands in this process and the host's instances share a clock. It moves only while the
 * command sleeps and no function runs, so minutes pass in moments, and a slow machine changes nothing.
 */
export function skipTime(host, conditions) {
  let now = Date.now();
  const sleepers = new Map();
  const sleep = (milliseconds, signal) =>
    new Promise((resolve) => {
      const wake = () => {
        sleepers.delete(wake);
        signal?.removeEventListener("abort", wake);
        resolve();
      };
      sleepers.set(wake, now + milliseconds);
      if (signal?.aborted) wake();
      else signal?.addEventListener("abort", wake);
    });
  const spies = [
    vi.spyOn(systemClock, "now").mockImplementation(() => now),
    vi.spyOn(systemClock, "sleep").mockImplementation(sleep),
  ];
  const usual = { ...host.instances };
  Object.assign(host.instances, conditions, { now: () => now });

  const stepping = setInterval(() => {
    if (host.startWhatIsDue() || sleepers.size < SLEEPERS) return;
    now += STEP_MILLISECONDS;
    for (const [wake, due] of sleepers) if (due <= now) wake();
  }, 2);

  onTestFinished(async () => {
    clearInterval(stepping);
    for (const spy of spies) spy.mockRestore();
    Object.assign(host.instances, usual);
    host.broken.clear();
    await host.quiet();
  });
}
