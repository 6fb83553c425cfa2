import { createContext } from "preact";
import { useContext, useEffect, useMemo, useState } from "preact/hooks";
import type { Masks } from "../shared/adapters/http/masks.ts";

export type Mask = (text: string) => string;

/** Embeddings, overrides and isolates. One that is left open, such as U+202E, turns the rest of a text round. */
const DIRECTION_CONTROLS = /[\u202a-\u202e\u2066-\u2069]/g;

const known = new Map<string, string>();
const news = new EventTarget();

/** Takes the masks that came with an answer, before that answer is shown. */
export function learnMasks(masks: Masks): void {
  const before = known.size;
  for (const [text, masked] of masks) known.set(text, masked);
  if (known.size > before) news.dispatchEvent(new Event("learnt"));
}

/** The page's mask. It is a new function whenever it would mask differently, so that what uses it is drawn again. */
export function usePageMask(revealed: boolean): Mask {
  const [size, setSize] = useState(known.size);
  useEffect(() => {
    const learnt = (): void => setSize(known.size);
    news.addEventListener("learnt", learnt);
    return () => news.removeEventListener("learnt", learnt);
  }, []);
  return useMemo(
    () => (text) => (revealed ? text : (known.get(text) ?? text)).replace(DIRECTION_CONTROLS, ""),
    [revealed, size],
  );
}

export const CurrentMask = createContext<Mask>((text) => text);

/** Whether the reader has asked to see swear words. Files that the server writes follow it. */
export const SwearingShown = createContext(false);

/** Every text that came from a post goes through this on its way to the screen or a download. */
export const useMask = (): Mask => useContext(CurrentMask);
