import { joinAsBytes } from "../util/bytes.ts";
import type { Item } from "./messages.ts";
import { withCurrentNames } from "./stored-names.ts";

// A message must never be changed once it is made, because it and its bytes are cached on each other. That spares a
// thread from parsing what it has just written. It also lets `store` take its idempotency key from the bytes as they
// were first sent, even where `decode` has renamed fields.
const bodies = hiddenField<Uint8Array>();
const messages = hiddenField<object>();
const postsOfItems = hiddenField<(Buffer | undefined)[]>();

/**
 * Works like a WeakMap, but keeps the value on its owner. A WeakMap's values survive V8's minor garbage collections, so
 * every batch would wait for a major one.
 */
function hiddenField<Value>(): { get(owner: object): Value | undefined; set(owner: object, value: Value): void } {
  const field = Symbol();
  return {
    get: (owner) => (owner as Record<symbol, Value>)[field],
    set: (owner, value) => void Reflect.defineProperty(owner, field, { value }),
  };
}

function remember(message: unknown, body: Uint8Array): void {
  if (typeof message !== "object" || message === null) return;
  bodies.set(message, body);
  messages.set(body, message);
}

/**
 * Each item's post as JSON. They are serialised one by one: a single emoji makes V8 use two bytes for every character
 * of a string, which is much slower to turn into UTF-8.
 */
export function encodePosts(items: readonly Item<unknown>[]): (Buffer | undefined)[] {
  const posts =
    postsOfItems.get(items) ?? items.map(({ post }) => (post ? Buffer.from(JSON.stringify(post)) : undefined));
  postsOfItems.set(items, posts);
  return posts;
}

/** Each row as the JSON of `{ ...row, post }`, where its post is already serialised, with `separator` between them. */
export function encodeWithPosts(
  rows: readonly object[],
  posts: readonly (Uint8Array | undefined)[],
  { head = "", separator, tail }: { head?: string; separator: string; tail: string },
): Buffer {
  const parts: (string | Uint8Array)[] = [];
  let text = head;
  rows.forEach((row, at) => {
    const post = posts[at];
    const json = JSON.stringify({ ...row, post: undefined });
    if (at > 0) text += separator;
    if (post) parts.push(`${text}${json.slice(0, -1)},"post":`, post);
    text = post ? "}" : text + json;
  });
  parts.push(text + tail);
  return joinAsBytes(parts);
}

function serialise(message: unknown): Uint8Array {
  if (!Object(message).items?.length) return Buffer.from(JSON.stringify(message));
  const { items, ...fields } = message as { items: Item<unknown>[] };
  const head = JSON.stringify({ ...fields, items: [] }).slice(0, -"]}".length);
  return encodeWithPosts(items, encodePosts(items), { head, separator: ",", tail: "]}" });
}

/** The body that a bus carries for a message. Raw records pass as they are. */
export function encode(message: unknown): Uint8Array {
  if (message instanceof Uint8Array) return message;
  const body = bodies.get(Object(message)) ?? serialise(message);
  remember(message, body);
  return body;
}

/** How every encoded signal for this entity starts, by which one can be found without parsing it. */
export const signalHeadOf = (entity: string): string => `{"signal":{"entity":${JSON.stringify(entity)}`;

/** The `[merge]` message that carries a signal, made without parsing the signal's body. */
export function encodeSignal(entity: string, key: string, body: Uint8Array): Uint8Array {
  const head = `${signalHeadOf(entity)},"key":${JSON.stringify(key)},"message":`;
  return Buffer.concat([Buffer.from(head), body, Buffer.from("}}")]);
}

export function decode<Message>(body: Uint8Array): Message {
  const known = messages.get(body);
  if (known) return withCurrentNames(known as Message);
  const text = Buffer.from(body.buffer, body.byteOffset, body.byteLength).toString();
  // People re-enqueue a blob by typing its name, without quotes.
  if (text.startsWith("raw/")) return text.trim() as Message;
  const message: unknown = JSON.parse(text);
  remember(message, body);
  return withCurrentNames(message as Message);
}
