import { EventEmitter } from "node:events";
import type { Download } from "./hub.ts";

/** Lets a command show what the mood models in its own process are doing, since a stage has no terminal. */
export const modelEvents = new EventEmitter<{
  download: [Download];
  /** One more post has been dealt with. */
  post: [];
}>();
