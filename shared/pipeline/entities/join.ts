import { failed, joinVersions } from "../../model/findings.ts";
import type { Batch, EntityMessages, Half, Item, JoinedPost } from "../../model/messages.ts";
import { withFindings } from "../../model/post.ts";
import type { Entity } from "../../ports/entities.ts";
import { dropFromBatch, eraseFromBatch } from "../counting/batches.ts";

type SentimentHalf = Extract<Half, { half: "sentiment" }>;
type GeocodeHalf = Extract<Half, { half: "geocode" }>;

export interface JoinState {
  done?: true;
  sentiment?: SentimentHalf;
  geocode?: GeocodeHalf;
}

function joined({ batch, moods }: SentimentHalf, { places }: GeocodeHalf): Batch<JoinedPost> {
  const items: Item<JoinedPost>[] = [];
  const setAside = [...(batch.setAside ?? [])];
  batch.items.forEach((item, index) => {
    const mood = moods[index] ?? null;
    const place = places[index] ?? null;
    if (!item.post) items.push(item);
    else if (failed(mood)) setAside.push({ key: item.key, origin: item.origin, cause: mood.failed });
    else if (failed(place)) setAside.push({ key: item.key, origin: item.origin, cause: place.failed });
    else {
      const analysed_by = joinVersions(mood?.analysed_by, place?.analysed_by);
      items.push({ ...item, post: withFindings(item.post, mood, place, { analysed_by }) });
    }
  });
  return { ...batch, items, setAside };
}

/** Holds one half of a batch until the other comes, emits the batch once, and then ignores both. */
export const join: Entity<JoinState, EntityMessages["join"]> = (old = {}, message) => {
  if (old.done) return { state: old, send: [] };
  if ("drop" in message) {
    const keys = new Set(message.drop);
    const { sentiment } = old;
    const left = sentiment && { ...sentiment, batch: dropFromBatch(sentiment.batch, ({ key }) => keys.has(key)) };
    return { state: { ...old, sentiment: left }, send: [] };
  }
  if ("erase" in message) {
    const keys = new Set(message.erase);
    const sentiment = old.sentiment && {
      ...old.sentiment,
      batch: eraseFromBatch(
        old.sentiment.batch,
        ({ key }) => keys.has(key),
        (_, key) => message.redact?.[key],
      ),
    };
    return { state: { ...old, sentiment }, send: [] };
  }
  const state: JoinState = {
    [message.half]: message,
    ...(old.sentiment && { sentiment: old.sentiment }),
    ...(old.geocode && { geocode: old.geocode }),
  };
  if (!state.sentiment || !state.geocode) return { state, send: [] };
  return { state: { done: true }, send: [{ queue: "profanity", message: joined(state.sentiment, state.geocode) }] };
};
