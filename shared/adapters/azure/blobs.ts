import { createWriteStream } from "node:fs";
import { appendFile } from "node:fs/promises";
import { buffer } from "node:stream/consumers";
import { pipeline } from "node:stream/promises";
import type { BlockBlobClient, ContainerClient } from "@azure/storage-blob";
import type { BlobEntry, Blobs, ByteRange } from "../../ports/blobs.ts";
import type { BlobCache, Download } from "./blob-cache.ts";
import type { Lazy } from "./clients.ts";
import { call, isConflict, isMissing, when } from "./failures.ts";

/** Generous, since a transfer may be a whole day's Parquet file over a home connection. */
const TRANSFER_SECONDS = 3600;
const BYTES_SECONDS = 240;
const LEASE_SECONDS = 60;

export function azureBlobs(container: Lazy<ContainerClient>, cache: BlobCache, diskBytes: number): Blobs {
  const onBlob = <Result>(
    name: string,
    exchange: (blob: BlockBlobClient, abortSignal: AbortSignal) => Promise<Result>,
    seconds?: number,
  ): Promise<Result> =>
    call("Blob Storage", async (signal) => exchange((await container()).getBlockBlobClient(name), signal), seconds);

  const create = (name: string, bytes: Uint8Array): Promise<boolean> =>
    onBlob(
      name,
      (blob, abortSignal) =>
        blob
          .uploadData(bytes, { conditions: { ifNoneMatch: "*" }, abortSignal })
          .then(() => true, when(isConflict, false)),
      BYTES_SECONDS,
    );

  const download: Download = ({ name, etag }, path) =>
    onBlob(
      name,
      (blob, abortSignal) =>
        blob
          .downloadToFile(path, 0, undefined, { conditions: { ifMatch: etag }, abortSignal })
          .then(() => true, when(isConflict, false)),
      TRANSFER_SECONDS,
    );

  const downloadRange = ({ name, etag }: BlobEntry, { start, end }: ByteRange, path: string): Promise<boolean> =>
    onBlob(
      name,
      async (blob, abortSignal) => {
        const response = await blob
          .download(start, end - start, { conditions: { ifMatch: etag }, abortSignal })
          .catch(when(isConflict, undefined));
        if (!response?.readableStreamBody) return false;
        await pipeline(response.readableStreamBody, createWriteStream(path, { flags: "r+", start }));
        return true;
      },
      TRANSFER_SECONDS,
    );

  return {
    diskBytes,

    get: (name) =>
      onBlob(
        name,
        async (blob, abortSignal) => {
          const response = await blob.download(0, undefined, { abortSignal }).catch(when(isMissing, undefined));
          return response?.readableStreamBody && buffer(response.readableStreamBody);
        },
        BYTES_SECONDS,
      ),

    async put(name, bytes) {
      await onBlob(name, (blob, abortSignal) => blob.uploadData(bytes, { abortSignal }), BYTES_SECONDS);
    },

    create,

    async putFile(name, path) {
      await onBlob(name, (blob, abortSignal) => blob.uploadFile(path, { abortSignal }), TRANSFER_SECONDS);
    },

    async delete(name) {
      await onBlob(name, (blob, abortSignal) => blob.delete({ abortSignal }).catch(when(isMissing, undefined)));
    },

    async list(prefix) {
      const entries: BlobEntry[] = [];
      let continuationToken: string | undefined;
      do {
        const { value: page } = await call("Blob Storage", async (abortSignal) =>
          (await container()).listBlobsFlat({ prefix, abortSignal }).byPage({ continuationToken }).next(),
        );
        for (const { name, properties } of page.segment.blobItems) {
          // A listing gives ETags without the quotes that a conditional request needs.
          entries.push({ name, size: properties.contentLength, etag: `"${properties.etag.replaceAll('"', "")}"` });
        }
        continuationToken = page.continuationToken;
      } while (continuationToken);
      return entries;
    },

    localPaths: (folder, entries, listing = entries) => cache.paths(folder, entries, listing, download),

    async localBytes(entry, ranges, to) {
      await appendFile(to, "");
      for (const range of ranges)
        if (range.start < range.end && !(await downloadRange(entry, range, to))) return undefined;
      return to;
    },

    async lease(name) {
      const blobName = `leases/${name}`;
      await create(blobName, Buffer.alloc(0));
      const lease = await onBlob(blobName, (blob, abortSignal) => {
        const client = blob.getBlobLeaseClient();
        return client.acquireLease(LEASE_SECONDS, { abortSignal }).then(() => client, when(isConflict, undefined));
      });
      if (!lease) return undefined;
      // A renewal that fails has five more chances before the lease runs out.
      const renewal = setInterval(() => lease.renewLease().catch(() => undefined), (LEASE_SECONDS * 1000) / 6).unref();
      return {
        async release() {
          clearInterval(renewal);
          await call("Blob Storage", (abortSignal) =>
            lease.releaseLease({ abortSignal }).catch(when(isConflict, undefined)),
          );
        },
      };
    },
  };
}
