import { learnMasks } from "../../masks.ts";

const ADDRESS = "api/uploads";
/** Shows the server that a request comes from its own page. */
const [HEADER, VALUE] = ["x-tattletale", "upload"];

/** The server answered, and said no. */
export class Refusal extends Error {
  readonly status: number;

  constructor(status: number, message = `The server answered with status ${status}.`) {
    super(message);
    this.status = status;
  }
}

interface Options {
  signal: AbortSignal;
  body?: File | string;
  onSent?(share: number): void;
}

/** Unlike `fetch`, XMLHttpRequest tells how much of a file has been sent. */
export function request<Answer>(
  method: "GET" | "POST",
  path: string,
  { signal, body, onSent }: Options,
): Promise<Answer> {
  return new Promise((resolve, reject) => {
    signal.throwIfAborted();
    const call = new XMLHttpRequest();
    const abort = (): void => call.abort();
    signal.addEventListener("abort", abort);
    call.open(method, ADDRESS + path);
    call.setRequestHeader(HEADER, VALUE);
    call.responseType = "json";
    if (onSent) call.upload.onprogress = ({ loaded, total }) => onSent(loaded / (total || 1));
    call.onloadend = () => {
      signal.removeEventListener("abort", abort);
      if (call.status === 0) return reject(new Error("The server is not answering. Check that it is still running."));
      if (call.status >= 300 || !call.response) return reject(new Refusal(call.status, call.response?.error));
      learnMasks(call.response.masks ?? []);
      resolve(call.response);
    };
    call.send(body);
  });
}

/** Outlives the page. If it fails, the server removes the file by itself later. */
export const discard = (id: string): Promise<unknown> =>
  fetch(`${ADDRESS}/${id}`, { method: "DELETE", headers: { [HEADER]: VALUE }, keepalive: true }).catch(() => undefined);
