import { once } from "node:events";
import { PassThrough, Readable } from "node:stream";
import { MINUTE } from "../../../util/durations.ts";

export type Content = AsyncIterable<string | Uint8Array>;

/** A download that is paused for this long is broken off, since it holds a DuckDB and its temporary files. */
const LONGEST_PAUSE = 10 * MINUTE;

/** By default the stream's limit in bytes is taken for a number of pieces, and a whole file is read into memory. */
const ONE_PIECE_AHEAD = { highWaterMark: 1 };

/**
 * The body of a response whose content exists only while `job` runs. The job gives it to `send`, which writes as fast as
 * the client reads, and throws if the client leaves, so that the job ends and cleans up. A failure before the first
 * piece rejects, and can be answered with its cause. A later one breaks the body, so part of a file never passes for all.
 */
export function bodyFrom(
  withdrawn: AbortSignal,
  job: (send: (content: Content) => Promise<void>) => Promise<void>,
): Promise<ReadableStream> {
  return new Promise((resolve, reject) => {
    const body = new PassThrough({ signal: withdrawn });
    const closed = new AbortController();
    body.on("error", reject).on("close", () => closed.abort());
    let hasBegun = false;

    async function send(content: Content): Promise<void> {
      if (hasBegun) throw new Error("The lake changed while the file was being sent.");
      for await (const piece of content) {
        if (!hasBegun) resolve(Readable.toWeb(body, { strategy: ONE_PIECE_AHEAD }) as ReadableStream);
        hasBegun = true;
        if (body.write(piece)) continue;
        const pause = setTimeout(() => body.destroy(new Error("The download was paused too long.")), LONGEST_PAUSE);
        await once(body, "drain", { signal: closed.signal }).finally(() => clearTimeout(pause));
      }
    }

    job(send).then(
      () => body.end(),
      (error: Error) => body.destroy(error),
    );
  });
}
