import { textFeatures } from "../../analysers/entries/text-features.ts";
import { failed } from "../../model/findings.ts";
import type { StoreBatch } from "../../model/messages.ts";
import { withFindings } from "../../model/post.ts";
import { encode, encodePosts } from "../../model/wire.ts";
import type { Ports } from "../../ports/index.ts";
import { arrivalDateOf } from "../../storage/archive/raw.ts";
import { accountBan, addBans, dayOf, isBanned, readBans } from "../../storage/bookkeeping/bans.ts";
import { isInExpiredMinute, readCutOff } from "../../storage/bookkeeping/cut-off.ts";
import { countExpired, writeReceipt } from "../../storage/bookkeeping/receipts.ts";
import { recordSetAside } from "../../storage/bookkeeping/rejects.ts";
import { appendSegment, partitionOf, type SegmentRow } from "../../storage/lake/segments.ts";
import { loadSettings } from "../../storage/settings.ts";
import { digest } from "../../util/digest.ts";
import { slices } from "../../util/iterables.ts";
import { batchId } from "../counting/batches.ts";
import { chooseShards, counterSignals } from "../counting/counters.ts";
import { countsByFile, countsOf, type Outcome } from "../counting/outcomes.ts";
import { openTicket } from "../counting/tickets.ts";
import { type AddWordLists, blockKeys, type UpsertResult, upsertPosts } from "../counting/upsert.ts";
import { DELETED } from "../counting/version.ts";
import { route } from "../routing/route.ts";

export const idempotencyKeyOf = (batch: StoreBatch): string =>
  batch.idempotencyKey ?? digest(encode(batch)).slice(0, 16);

function segmentRows({ item, change, deleted, stored }: Outcome, itemPost: Uint8Array | undefined): SegmentRow[] {
  if (!change) return [];
  const { key } = item;
  const post = stored === item.post ? itemPost : stored && Buffer.from(JSON.stringify(stored));
  const { revision, before, after } = change;
  const rows: SegmentRow[] = [];
  if (before && (!after || partitionOf(after.at) !== partitionOf(before.at))) {
    rows.push({ key, revision, partition: partitionOf(before.at) });
  }
  // A second delivery must not bring back the text of a post that has been deleted since the first.
  if (after && post && !deleted)
    rows.push({ key, revision, partition: partitionOf(after.at), shard: after.shard, post });
  return rows;
}

/**
 * Sends deletes for stored posts that are banned. A ban and its post may arrive at the same time. Each side writes
 * first and then looks for the other, so at least one of them notices.
 */
async function deleteBanned(
  batch: StoreBatch,
  outcomes: readonly Outcome[],
  { bus, posts, keyValues }: Ports,
): Promise<string[]> {
  const bans = (await readBans(keyValues)).all;
  const late = outcomes.filter(({ item, deleted }) => !deleted && item.post && isBanned(bans, item.post, item.key));
  const ofAccounts = batch.deletedAccounts?.length ? await posts.keysOfAccounts(batch.deletedAccounts) : [];
  const keys = [...new Set([...late.map(({ item }) => item.key), ...ofAccounts])];
  const { run, blob, shard } = batch;
  const deletes = slices(keys, bus.batchLimit.posts).map((slice): StoreBatch => {
    const items = slice.map((key) => ({ key, version: DELETED }));
    return { id: batchId(run, batch.id, items), run, blob, shard, items };
  });
  if (deletes.length > 0) await bus.send("store", deletes);
  return deletes.map(({ id }) => id);
}

/** Only the word lists are made again. The post keeps its swear count, as it does its other values, until a replay. */
const wordListsFrom =
  ({ blobs }: Ports): AddWordLists =>
  async (post) => {
    const [lists] = await textFeatures.analyse([post], { settings: await loadSettings(blobs) });
    if (!lists || failed(lists)) throw new Error(`The words of a stored post could not be read: ${lists?.failed}`);
    const { clean_text, lemmas, topics } = lists;
    return withFindings(post, post, post, { ...post, clean_text, lemmas, topics });
  };

export async function store(batch: StoreBatch, ports: Ports): Promise<void> {
  const { blobs, clock, entities, posts, keyValues } = ports;
  if (batch.deletedAccounts?.length) {
    const arrivedAt = Date.parse(arrivalDateOf(batch.blob) ?? "") || clock.now();
    await addBans(keyValues, batch.deletedAccounts.map(accountBan), dayOf(arrivedAt));
  }
  await addBans(keyValues, batch.forgotten ?? []);
  const [{ all: bans, requested }, cutOff] = await Promise.all([readBans(keyValues), readCutOff(keyValues)]);
  // The cut-off may have moved since the batch was made.
  const hasExpired = (time: string | undefined): boolean => isInExpiredMinute(time, cutOff?.before);
  const items = cutOff ? batch.items.filter(({ post }) => !hasExpired(post?.created_at)) : batch.items;
  await blockKeys(
    posts,
    items.flatMap(({ key, post }) => (post && isBanned(bans, post, key) ? { key, post } : [])),
  );

  const { era, idempotencyKey, settled, close } = await openTicket(idempotencyKeyOf(batch), ports);
  const times = items.flatMap(({ post }) => (post ? [post.created_at] : []));
  const results = await upsertPosts(
    posts,
    { idempotencyKey, run: batch.run, settled },
    items,
    chooseShards(times, batch.shard),
    wordListsFrom(ports),
    requested,
  );
  const outcomes = items.map((item, index): Outcome => ({ item, ...(results[index] as UpsertResult) }));

  const encoded = encodePosts(items);
  await appendSegment(
    blobs,
    outcomes.flatMap((outcome, index) => segmentRows(outcome, encoded[index])),
    era,
  );
  const signals = counterSignals(
    idempotencyKey,
    results.flatMap(({ change }) =>
      change && hasExpired(change.before?.at) ? { ...change, before: undefined } : (change ?? []),
    ),
    settled,
  );
  if (signals.length > 0) await entities.signal(signals);
  const batches = await deleteBanned(batch, outcomes, ports);
  await route(outcomes, idempotencyKey, ports);

  await recordSetAside(keyValues, batch);
  const counts = { ...countsOf(outcomes, batch.run), rejected: batch.setAside?.length ?? 0 };
  countExpired(counts, batch.items.length - items.length);
  await writeReceipt(keyValues, batch.id, { at: clock.now(), counts, batches, files: countsByFile(outcomes, batch) });
  await close();
}
