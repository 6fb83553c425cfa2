import { deadIn, isIdle } from "../pipeline/backlog.ts";
import type { Ports } from "../ports/index.ts";
import { hasUnfinishedReplay } from "./replay.ts";

const REBUILDING = ["state", "rebuilding"] as const;

export const noteRebuild = ({ keyValues }: Ports): Promise<void> => keyValues.put(...REBUILDING, true);
export const noteRebuilt = ({ keyValues }: Ports): Promise<void> => keyValues.delete(...REBUILDING);

/** Whether a post that the stores lack may yet come back from the archive. */
export async function isRebuilding(ports: Ports): Promise<boolean> {
  if (!(await ports.keyValues.get(...REBUILDING))) return false;
  if ((await hasUnfinishedReplay(ports)) || !(await isIdle(ports)) || deadIn(await ports.bus.depths()) > 0) return true;
  // Its command was stopped, and others have finished the work.
  await noteRebuilt(ports);
  return false;
}
