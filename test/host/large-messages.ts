import { randomUUID } from "node:crypto";
import { gzipSync } from "node:zlib";
import { BlobServiceClient } from "@azure/storage-blob";

// The extension's limits, less what it wraps a payload in.
const WRAPPING = 1000;
const LARGEST = { message: 45 * 1024 - WRAPPING, history: 30 * 1024 - WRAPPING };

/** The container to which the Durable extension moves large signals and states. This one never deletes any, which is the worst case. */
export function largeMessages(storage, hubName) {
  const container = BlobServiceClient.fromConnectionString(storage).getContainerClient(`${hubName}-largemessages`);
  return {
    /** `kind` is `message` for a signal, and `history` for a state. */
    async keepIfLarge(kind, { name, key }, text = "") {
      // The payload is a string inside the extension's own JSON.
      if (JSON.stringify(text).length <= LARGEST[kind]) return;
      await container.createIfNotExists();
      await container.getBlockBlobClient(`@${name}@${key}/${kind}-${randomUUID()}.json.gz`).uploadData(gzipSync(text));
    },
    async names() {
      const names = [];
      if (await container.exists()) for await (const { name } of container.listBlobsFlat()) names.push(name);
      return names;
    },
  };
}
