import { type Json, object, parseJson } from "../../platforms/json.ts";
import { HOUR } from "../../util/durations.ts";
import { InputError, UsageError } from "../../util/errors.ts";
import { silent } from "./source.ts";

type Header = (name: string) => string | null | undefined;

/** When the service says to come back, in milliseconds since 1970. */
function retryTime(header: Header, now: number): number {
  const after = header("retry-after");
  if (after) return /^\d+$/.test(after) ? now + Number(after) * 1000 : Date.parse(after);
  if (header("x-rate-limit-remaining") === "0") return Number(header("x-rate-limit-reset")) * 1000;
  return Date.parse(header("x-ratelimit-reset") ?? "");
}

/** An HTTP answer other than the one asked for. */
export class Refusal extends Error {
  readonly status: number;
  /** The JSON that came with it, if any. */
  readonly problem: Json;
  private readonly header: Header;

  constructor(status: number, header: Header = () => undefined, problem: Json = {}) {
    // A title is shown only if it is a few plain words, so that a server cannot echo a token into a message.
    const title = typeof problem.title === "string" && /^[a-z ]{1,60}$/i.test(problem.title) && problem.title;
    super(title ? `HTTP ${status}, ${title}` : `HTTP ${status}`);
    this.problem = problem;
    this.status = status;
    this.header = header;
  }

  /** Whether asking again would get the same answer. */
  get isFinal(): boolean {
    return this.status < 500 && ![408, 420, 429].includes(this.status);
  }

  /** The wait that the service asks for, if it names one. */
  wait(now: number): number | undefined {
    // Mastodon names the end of its rate window in every answer, whether or not that is the trouble.
    const time = this.status === 429 || this.header("retry-after") ? retryTime(this.header, now) : Number.NaN;
    return time > now ? Math.min(time - now, HOUR) : undefined;
  }
}

/** The message leaves the address out, since it may hold a password. */
export function parseUrl(text: string, schemes: readonly [string, ...string[]], example: string): URL {
  const url = URL.parse(text.includes("://") ? text : `${schemes[0]}://${text}`);
  if (!url?.hostname || !schemes.includes(url.protocol.slice(0, -1))) {
    throw new UsageError(`--url needs an address such as ${example}.`);
  }
  return url;
}

export function tokenIn(env: NodeJS.ProcessEnv, variable: string): string | undefined {
  const token = env[variable]?.trim().replace(/^Bearer /, "");
  if (token && !/^[!-~]+$/.test(token)) throw new InputError(`${variable} holds a character that no token has.`);
  return token || undefined;
}

/** Whether a secret can be sent there without others reading it: over TLS, or to this machine. */
export const isPrivateLine = ({ protocol, hostname }: URL): boolean =>
  /^(?:https|wss):$/.test(protocol) || /^(?:localhost|127\.\d+\.\d+\.\d+|\[::1\])$/.test(hostname);

export function authorization(url: URL, token: string | undefined): Record<string, string> {
  if (!token) return {};
  if (!isPrivateLine(url)) {
    throw new InputError(`${url.origin} is not encrypted, so the token will not be sent there.`);
  }
  return { authorization: `Bearer ${token}` };
}

export interface Request {
  token: string | undefined;
  silence: number;
  signal: AbortSignal;
  /** Sent as JSON, in a POST. */
  body?: unknown;
}

const LONGEST_PROBLEM = 10_000;

async function problemIn({ body }: Response): Promise<Json> {
  let text = "";
  for await (const part of body?.pipeThrough(new TextDecoderStream()) ?? []) {
    text += part;
    if (text.length > LONGEST_PROBLEM) break;
  }
  return parsedOrEmpty(text);
}

/** Yields an empty string once the server has answered, then the body as it comes. Time spent by the consumer is not silence. */
export async function* bodyOf(url: URL, { token, silence, signal, body }: Request): AsyncGenerator<string> {
  signal.throwIfAborted();
  const connection = new AbortController();
  const close = (): void => connection.abort();
  async function promptly<Value>(pending: Promise<Value>): Promise<Value> {
    const timer = setTimeout(() => connection.abort(silent(silence)), silence);
    return pending.finally(() => clearTimeout(timer));
  }
  signal.addEventListener("abort", close);
  try {
    const response = await promptly(
      fetch(url, {
        method: body ? "POST" : "GET",
        headers: { ...authorization(url, token), ...(body ? { "content-type": "application/json" } : {}) },
        body: JSON.stringify(body),
        signal: connection.signal,
      }),
    );
    if (!response.ok || !response.body) {
      const problem = await promptly(problemIn(response)).catch(() => ({}));
      throw new Refusal(response.status, (name) => response.headers.get(name), problem);
    }
    yield "";
    const reader = response.body.getReader();
    const decoder = new TextDecoder();
    for (let part = await promptly(reader.read()); !part.done; part = await promptly(reader.read())) {
      yield decoder.decode(part.value, { stream: true });
    }
  } finally {
    signal.removeEventListener("abort", close);
    close();
  }
}

/** Characters in one record, or one answer. */
export const MAX_RECORD = 16 * 1024 * 1024;

export async function getJson(url: URL, request: Request): Promise<unknown> {
  let text = "";
  for await (const part of bodyOf(url, request)) {
    text += part;
    if (text.length > MAX_RECORD) throw new Error("an answer of over 16 MB");
  }
  try {
    return JSON.parse(text);
  } catch {
    throw new Error(`the answer from ${url.pathname} is not JSON`);
  }
}

/** For a look inside a frame. One that cannot be read is archived all the same, and rejected with its cause later. */
export function parsedOrEmpty(text: string): Json {
  try {
    return object(parseJson(text));
  } catch {
    return {};
  }
}
