import type { InvocationContext } from "@azure/functions";
import type { Ports } from "../../../ports/index.ts";
import { messageOf } from "../../../util/errors.ts";
import { HEARTBEATS, type Heartbeat, type ProbedFunction, probeIdOf, type TimerName, thisVersion } from "../probe.ts";

export async function answer(id: string, name: ProbedFunction, context: InvocationContext): Promise<void> {
  await (await import("./answer-probe.ts")).answerProbe(id, name, context);
}

/** Answers the probes among a stage's messages, and gives the rest. */
export async function withoutProbes(
  bodies: readonly Uint8Array[],
  name: ProbedFunction,
  context: InvocationContext,
): Promise<Uint8Array[]> {
  const ids = bodies.map(probeIdOf);
  for (const id of new Set(ids)) if (id) await answer(id, name, context);
  return bodies.filter((_, index) => !ids[index]);
}

/** Keeps a timer's heartbeat. Only `upkeep` may run for so long that it must also say when it starts. */
export async function withHeartbeat(name: TimerName, ports: Ports, run: () => Promise<void>): Promise<void> {
  // A gauge that can't be written must not fail the work that it reports on.
  const beat = (state: Pick<Heartbeat, "isRunning" | "error">): Promise<void> =>
    ports.keyValues
      .put(HEARTBEATS, name, { app: thisVersion(), at: ports.clock.now(), ...state })
      .catch(() => undefined);
  if (name === "upkeep") await beat({ isRunning: true });
  try {
    await run();
  } catch (error) {
    await beat({ error: messageOf(error).slice(0, 500) });
    throw error;
  }
  await beat({});
}
