import { randomUUID } from "node:crypto";
import { createWriteStream } from "node:fs";
import { mkdtemp, rm, statfs } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import type { Readable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { HTTPException } from "hono/http-exception";
import pLimit from "p-limit";
import { scratchPrefix } from "../../../storage/lake/scratch.ts";
import { HOUR } from "../../../util/durations.ts";
import { messageOf, UnavailableError } from "../../../util/errors.ts";
import type { Choices, FilePreview, LoadOutcome, LoadProgress, UploadedFile, UploadReader } from "./reader.ts";

const MOST_HELD = 4;
/** For a page that was closed without saying so. */
const IDLE_KEPT = HOUR;

export interface LoadState {
  progress: LoadProgress;
  /** Set when the load has ended. */
  outcome?: LoadOutcome;
}

interface Upload {
  file: UploadedFile;
  /** What is using the file: its transfer, a preview or its load. `done` never rejects. */
  work: { stop: AbortController; done: Promise<unknown> };
  isReceiving: boolean;
  load?: LoadState;
  expiry?: NodeJS.Timeout;
}

const refusal = (status: 404 | 409 | 429 | 507, message: string): HTTPException =>
  new HTTPException(status, { message });

const removeFile = ({ file }: Upload): Promise<void> => rm(dirname(file.path), { recursive: true, force: true });

/** The files that pages have sent. Each lies in a temporary folder until it is loaded, discarded or forgotten about. */
export class Uploads {
  readonly #reader: UploadReader;
  readonly #uploads = new Map<string, Upload>();
  // A table is matched with those that are stored, which must include the one sent just before it.
  readonly #inTurn = pLimit(1);

  constructor(reader: UploadReader) {
    this.#reader = reader;
  }

  /** Streams `body` to disk, and gives the upload's id. */
  async receive(name: string, size: number, body: Readable): Promise<string> {
    await this.#makeRoom(size);
    const path = join(await mkdtemp(scratchPrefix()), "upload");
    const id = randomUUID();
    const work = { stop: new AbortController(), done: Promise.resolve() };
    const upload: Upload = { file: { name, path, size }, work, isReceiving: true };
    this.#uploads.set(id, upload);
    try {
      await this.#use(id, upload, (signal) => pipeline(body, createWriteStream(path), { signal }));
    } catch (cause) {
      await this.discard(id);
      throw new UnavailableError(`The file could not be received: ${messageOf(cause)}.`, { cause });
    }
    upload.isReceiving = false;
    return id;
  }

  preview(id: string, choices: Choices): Promise<FilePreview> {
    const upload = this.#unloaded(id);
    return this.#use(id, upload, (signal) => this.#reader.preview(upload.file, choices, signal));
  }

  /** Starts the load, which goes on whether or not the page stays open. */
  load(id: string, choices: Choices): LoadState {
    const upload = this.#unloaded(id);
    const state: LoadState = { progress: { share: 0, records: 0, warnings: [] } };
    const run = (signal: AbortSignal): Promise<LoadOutcome> =>
      this.#reader.load(upload.file, choices, signal, (progress) => (state.progress = progress));
    upload.load = state;
    // A load that is cancelled while it waits its turn has nothing to let go of.
    const runInTurn = (signal: AbortSignal): Promise<LoadOutcome> =>
      new Promise((resolve, reject) => {
        const leave = (): void => reject(signal.reason);
        signal.addEventListener("abort", leave);
        void this.#inTurn(() => {
          signal.removeEventListener("abort", leave);
          return run(signal).then(resolve, reject);
        });
      });
    void this.#use(id, upload, (signal) => runInTurn(signal).finally(() => removeFile(upload)))
      .catch((error: unknown): LoadOutcome => ({ warnings: state.progress.warnings, faults: [messageOf(error)] }))
      .then((outcome) => (state.outcome = outcome));
    return state;
  }

  stateOf(id: string): LoadState {
    const { load } = this.#find(id);
    if (!load) throw refusal(409, "This file's load has not been started.");
    return load;
  }

  /** Stops whatever is using the file, and removes it. */
  async discard(id: string): Promise<void> {
    const upload = this.#uploads.get(id);
    if (!upload) return;
    upload.work.stop.abort();
    await upload.work.done;
    clearTimeout(upload.expiry);
    this.#uploads.delete(id);
    await removeFile(upload);
  }

  async close(): Promise<void> {
    await Promise.all([...this.#uploads.keys()].map((id) => this.discard(id)));
  }

  #find(id: string): Upload {
    const upload = this.#uploads.get(id);
    if (!upload) throw refusal(404, "The server no longer has this file. Choose it again.");
    return upload;
  }

  #unloaded(id: string): Upload {
    const upload = this.#find(id);
    if (upload.load) throw refusal(409, "This file's load has already been started.");
    return upload;
  }

  /** Runs `task` in place of what was using the file before. */
  #use<Result>(id: string, upload: Upload, task: (signal: AbortSignal) => Promise<Result>): Promise<Result> {
    const [earlier, stop] = [upload.work, new AbortController()];
    earlier.stop.abort();
    const result = earlier.done.then(() => {
      clearTimeout(upload.expiry);
      return task(stop.signal);
    });
    const expire = (): void => {
      upload.expiry = setTimeout(() => this.discard(id).catch(() => undefined), IDLE_KEPT).unref();
    };
    upload.work = { stop, done: result.then(expire, expire) };
    return result;
  }

  async #makeRoom(size: number): Promise<void> {
    const held = [...this.#uploads].filter(([, { load }]) => !load?.outcome);
    if (held.length >= MOST_HELD) {
      const [oldest] = held.find(([, { load, isReceiving }]) => !load && !isReceiving) ?? [];
      if (!oldest) throw refusal(429, `${MOST_HELD} files are being loaded. Wait for one of them to finish.`);
      await this.discard(oldest);
    }
    const { bavail, bsize } = await statfs(tmpdir());
    if (bavail * bsize < size)
      throw refusal(
        507,
        `${tmpdir()} has no room for a copy of this file. Free some, or use "tattletale ingest FILE".`,
      );
  }
}
