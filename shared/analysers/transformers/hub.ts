// Downloads a model from Hugging Face once, into a cache that is then used with no network.
import { createWriteStream, existsSync } from "node:fs";
import { mkdir, readdir, readFile, rename, rm, writeFile } from "node:fs/promises";
import { homedir } from "node:os";
import { dirname, join, resolve } from "node:path";
import type { Readable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { threadId } from "node:worker_threads";
import type { AxiosResponse } from "axios";
import { MINUTE } from "../../util/durations.ts";
import { InputError, messageOf, UserError } from "../../util/errors.ts";
import { isAlive } from "../../util/processes.ts";
import { layoutOf } from "./layout.ts";

/** How far the download of one of a model's files has got. `total` is 0 if the server does not say. */
export interface Download {
  model: string;
  file: string;
  bytes: number;
  total: number;
}

export interface LoadOptions {
  onProgress?(download: Download): void;
  /** Throws `NotDownloadedError` where it would download. */
  isOffline?: boolean;
}

export class NotDownloadedError extends InputError {}

const ABOUT_FILE = "tattletale.json";
const PARTIAL = /^partial-(\d+)-/;

const cacheFolder = (): string =>
  resolve(
    process.env.TATTLETALE_MODELS || join(process.env.XDG_CACHE_HOME || join(homedir(), ".cache"), "tattletale/models"),
  );

const endpoint = (): string => (process.env.HF_ENDPOINT || "https://huggingface.co").replace(/\/+$/, "");

async function get<Body>(path: string, responseType: "json" | "stream"): Promise<AxiosResponse<Body>> {
  const { default: axios } = await import("axios");
  const token = process.env.HF_TOKEN;
  return axios.get<Body>(`${endpoint()}/${path}`, {
    responseType,
    timeout: MINUTE,
    headers: { "Accept-Encoding": "identity", ...(token && { Authorization: `Bearer ${token}` }) },
  });
}

async function downloadInto(folder: string, model: string, revision: string, { onProgress }: LoadOptions) {
  type Listing = { sha: string; siblings: { rfilename: string }[] };
  const { data: listing } = await get<Listing>(`api/models/${model}/revision/${encodeURIComponent(revision)}`, "json");
  const paths = listing.siblings.map(({ rfilename }) => rfilename);
  for (const file of layoutOf(model, paths).files) {
    const { data, headers } = await get<Readable>(`${model}/resolve/${listing.sha}/${file}`, "stream");
    const total = Number(headers["content-length"] ?? 0);
    await mkdir(dirname(join(folder, file)), { recursive: true });
    await pipeline(
      data,
      async function* (chunks: AsyncIterable<Buffer>) {
        let bytes = 0;
        for await (const chunk of chunks) {
          bytes += chunk.length;
          onProgress?.({ model, file, bytes, total });
          yield chunk;
        }
      },
      createWriteStream(join(folder, file)),
    );
  }
  await writeFile(join(folder, ABOUT_FILE), JSON.stringify({ version: 1, commit: listing.sha }));
}

function explain(cause: unknown, model: string, revision: string): Error {
  if (cause instanceof UserError) return cause;
  const status = (cause as { response?: { status: number } }).response?.status;
  const name = revision === "main" ? model : `${model}@${revision}`;
  return new InputError(
    status && [401, 403, 404].includes(status)
      ? `${name} could not be downloaded: ${endpoint()} has no model of that name, or refuses it (HTTP ${status}). Check the spelling, set HF_TOKEN if the model is private or gated, or give a folder that holds it.`
      : `${name} could not be downloaded from ${endpoint()} (${messageOf(cause)}). Try again, or give a folder that holds the model.`,
    { cause },
  );
}

async function removeAbandonedDownloads(parent: string): Promise<void> {
  for (const name of await readdir(parent)) {
    const pid = PARTIAL.exec(name)?.[1];
    if (pid && !isAlive(Number(pid))) await rm(join(parent, name), { recursive: true, force: true });
  }
}

let downloads = 0;

/** A branch stays at the commit that was first downloaded, so that results do not change from one run to the next. */
export async function fetchModel(
  model: string,
  revision: string,
  options: LoadOptions,
): Promise<{ folder: string; commit: string }> {
  const folder = join(cacheFolder(), model, `at-${encodeURIComponent(revision)}`);
  const about = join(folder, ABOUT_FILE);
  if (!existsSync(about)) {
    if (options.isOffline) throw new NotDownloadedError(`${model} has not been downloaded.`);
    const partial = join(cacheFolder(), `partial-${process.pid}-${threadId}-${downloads++}`);
    try {
      await mkdir(partial, { recursive: true });
      await removeAbandonedDownloads(cacheFolder());
      await downloadInto(partial, model, revision, options);
      await mkdir(dirname(folder), { recursive: true });
      await rename(partial, folder);
    } catch (cause) {
      // Another process may have finished the same download first.
      if (!existsSync(about)) throw explain(cause, model, revision);
    } finally {
      await rm(partial, { recursive: true, force: true });
    }
  }
  return { folder, commit: JSON.parse(await readFile(about, "utf8")).commit };
}
