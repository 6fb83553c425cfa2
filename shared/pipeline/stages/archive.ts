import { CHUNK_BYTES } from "../../model/chunk.ts";
import type { Ports } from "../../ports/index.ts";
import { DEFAULT_LANGUAGES } from "../../storage/archive/manifests.ts";
import { loadSettings } from "../../storage/settings.ts";
import { unlessThrown } from "../../util/errors.ts";
import { archiveChunk } from "../archive-chunk.ts";

/** `maxMessageBatchSize` in host.json. A batch that is full has more behind it. */
export const FULL_BATCH = 250;

const LINE_FEED = Buffer.from("\n");
const BYTE_ORDER_MARK = "\xef\xbb\xbf";

/** One record a line. Latin-1 maps each byte to itself, so nothing but line breaks between JSON tokens is touched. */
export function asLines(body: Uint8Array): Buffer {
  const whole = Buffer.from(body).toString("latin1");
  const text = (whole.startsWith(BYTE_ORDER_MARK) ? whole.slice(BYTE_ORDER_MARK.length) : whole).replace(/\r\n/g, "\n");
  const isIndented = text.trimEnd().includes("\n") && isOneValue(text);
  return Buffer.from(isIndented ? text.replaceAll("\n", " ") : text.replace(/\n$/, ""), "latin1");
}

const isOneValue = (text: string): boolean => unlessThrown(() => JSON.parse(text)) !== undefined;

/** Takes messages from any producer: each is one record, indented or not, or NDJSON. */
export async function archive(bodies: readonly Uint8Array[], ports: Ports): Promise<void> {
  const options = { lang: (await loadSettings(ports.blobs)).languages ?? DEFAULT_LANGUAGES };
  let parts: Buffer[] = [];
  let size = 0;
  for (const [index, body] of bodies.entries()) {
    parts.push(asLines(body), LINE_FEED);
    size += body.length;
    if (size < CHUNK_BYTES && index < bodies.length - 1) continue;
    const chunk = { bytes: Buffer.concat(parts), origin: { file: "[posts]", lines: 1 } };
    await archiveChunk(chunk, { options, isAllSoFar: bodies.length < FULL_BATCH }, ports);
    parts = [];
    size = 0;
  }
}
