// Finds the batches that are still on their way, and takes expired posts out of those that are stuck.
import type { BoardRow } from "../../model/board/row.ts";
import { TallySum } from "../../model/board/tally.ts";
import type { BlobJob } from "../../model/messages.ts";
import { RUN_ID_LENGTH } from "../../model/run-ids.ts";
import { decode } from "../../model/wire.ts";
import { isIdle } from "../../pipeline/backlog.ts";
import { dropFromBatch } from "../../pipeline/counting/batches.ts";
import { boardPlaceOf } from "../../pipeline/counting/counters.ts";
import type { Ports } from "../../ports/index.ts";
import { DEFAULT_LANGUAGES, type Manifest } from "../../storage/archive/manifests.ts";
import { isInExpiredMinute } from "../../storage/bookkeeping/cut-off.ts";
import { unfinishedBatches } from "../../storage/bookkeeping/receipts.ts";
import { unlessThrown } from "../../util/errors.ts";
import { scrubDeadLetters } from "../forget/erase-stuck.ts";
import { lineOf, openBlob, postsIn, withoutPosts } from "./open-blob.ts";

type Traceable = { id?: string; signal?: { key?: string } } & Partial<Pick<BlobJob, "run">>;

/** The runs that have a message among the dead letters. */
async function stuckRuns({ bus }: Ports): Promise<Set<string>> {
  const runs = new Set<string>();
  for (const { queue, dead } of await bus.depths()) {
    if (dead === 0 || queue === "posts") continue;
    for await (const { body } of bus.deadLetters(queue)) {
      const message = unlessThrown(() => decode<Traceable | null>(body));
      runs.add(String(message?.run ?? message?.id ?? message?.signal?.key).slice(0, RUN_ID_LENGTH));
    }
  }
  return runs;
}

/**
 * The blobs that have posts on their way to the store. A stage may have taken those up before the cut-off moved,
 * so their records must stay, to lead to their documents afterwards.
 */
export async function busyBlobs(ports: Ports, manifests: readonly Manifest[]): Promise<Set<string>> {
  if (await isIdle(ports)) return new Set();
  const stuck = await stuckRuns(ports);
  const isMoving = (id: string): boolean => !stuck.has(id.slice(0, RUN_ID_LENGTH));
  return new Set([
    ...manifests.flatMap(({ name, unread }) => (unread.some(isMoving) ? name : [])),
    ...(await unfinishedBatches(ports.keyValues)).flatMap(({ id, blob }) => (blob && isMoving(id) ? blob : [])),
  ]);
}

/** Retries each dead letter that holds expired posts, without them, and says whether there was any. */
export async function expireStuckPosts(ports: Ports, due: readonly Manifest[], before: string): Promise<boolean> {
  if ((await ports.bus.depths()).every(({ dead }) => dead === 0)) return false;
  const stuck = await stuckRuns(ports);
  const batches = (await unfinishedBatches(ports.keyValues)).filter(({ id }) => stuck.has(id.slice(0, RUN_ID_LENGTH)));

  // A stuck post may never have been stored, so it is looked for in its raw blob. One that shares a Counter with posts
  // that stay may be half counted, so only a batch that has not reached the store stage loses it.
  const keys = new Set<string>();
  for (const manifest of due) {
    const ids = batches.flatMap(({ id, blob }) => (blob === manifest.name ? id : []));
    if (ids.length === 0) continue;
    const { lines, times } = await openBlob(ports, manifest);
    const drop = postsIn(lines).flatMap(({ key, post }) => (times.ofPost(post.created_at) < before ? key : []));
    for (const key of drop) keys.add(key);
    await ports.entities.signal(ids.map((key) => ({ entity: "join", key, message: { drop } })));
  }

  const unarchived: Manifest = { name: "", options: { lang: DEFAULT_LANGUAGES }, unread: [], claimedAt: 0 };
  const isExpired = ({ level, period }: Pick<BoardRow, "level" | "period">): boolean =>
    level === "minute" && isInExpiredMinute(period, before);
  const nothing = new TallySum().exact();
  return scrubDeadLetters(ports, {
    keys,
    record(text) {
      const line = lineOf(Buffer.from(text), unarchived);
      const left = withoutPosts(line, unarchived, ({ post }) => (post.created_at ?? before) < before);
      return left === line ? undefined : left.bytes.toString();
    },
    batch: (batch, queue) =>
      dropFromBatch(
        batch,
        ({ key, post }) => isInExpiredMinute(post?.created_at, before) || (queue !== "store" && keys.has(key)),
      ),
    signal: (signal) =>
      signal.entity === "counter" && isExpired(boardPlaceOf(signal.key))
        ? { ...signal, message: { reset: nothing, above: 0 } }
        : signal,
    row: async (row) => (isExpired(row) ? { ...row, tally: nothing } : row),
  });
}
