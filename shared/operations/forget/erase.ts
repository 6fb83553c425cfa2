import { liveRunId, liveShard } from "../../model/run-ids.ts";
import { batchId } from "../../pipeline/counting/batches.ts";
import { redactCopy } from "../../pipeline/counting/upsert.ts";
import { RECHECK } from "../../pipeline/counting/version.ts";
import type { Ports } from "../../ports/index.ts";
import { readBans } from "../../storage/bookkeeping/bans.ts";
import { compact } from "../upkeep/compact.ts";
import { deadCounterSignals, eraseFromStuckBatches } from "./erase-stuck.ts";
import { FORGETTING } from "./in-progress.ts";
import { archiveRequest, findPosts } from "./request.ts";

/** `queued`: it has sent messages, and must run again once they are done. `held`: a stuck message is in its way. */
export type Erasure = "done" | "queued" | "held";

/** Has the store stage rewrite the posts that stay but hold copies of forgotten ones. Says whether there were any. */
async function recheckHolders({ bus, clock, posts }: Ports, bans: ReadonlySet<string>): Promise<boolean> {
  const run = liveRunId();
  let found = false;
  for await (const page of posts.scan()) {
    const items = page
      .filter((document) => redactCopy(document.key, document, bans))
      .map(({ key }) => ({ key, version: RECHECK }));
    if (items.length === 0) continue;
    await bus.send("store", [{ id: batchId(run, "", items), run, blob: "", shard: liveShard(clock.now()), items }]);
    found = true;
  }
  return found;
}

/** Erases every copy of what `forget` has deleted. The caller holds the lease, and has let the queues drain. */
export async function eraseWhatIsForgotten(ports: Ports): Promise<Erasure> {
  const started = await ports.keyValues.get(...FORGETTING);
  const bans = (await readBans(ports.keyValues)).requested;
  // Posts stored between `forget`'s search and its ban.
  const stragglers = await findPosts(ports.posts, bans);
  if (stragglers.length > 0) await archiveRequest([], stragglers, ports);
  const hasHolders = await recheckHolders(ports, bans);
  if ((await eraseFromStuckBatches(ports)) || hasHolders || stragglers.length > 0) return "queued";

  const { isHeldUp } = await compact(ports, { thorough: true }).finally(() => ports.purge());
  if (isHeldUp || (await deadCounterSignals(ports)).length > 0) return "held";
  if (started) await ports.keyValues.delete(...FORGETTING, started.etag);
  return "done";
}
