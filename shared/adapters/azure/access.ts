import type { Ports } from "../../ports/index.ts";
import type { Service } from "./failures.ts";

const NOTHING = "probe";

/**
 * Tries the rights that Tattletale needs in each service, for the operator and the app alike. Each write is to something
 * that does not exist, so it changes nothing, and a role that only reads is still refused.
 */
export const ACCESS: Record<Service, (ports: Ports) => Promise<unknown>> = {
  "Service Bus": ({ bus }) => bus.depths(),
  "Blob Storage": ({ blobs }) => blobs.get(NOTHING).then(() => blobs.delete(NOTHING)),
  async "Table Storage"({ keyValues, board }) {
    await keyValues.get(NOTHING, NOTHING);
    await keyValues.delete(NOTHING, NOTHING);
    await board.remove({ level: "minute", period: NOTHING, shard: "0" });
  },
  "Queue Storage": ({ entities }) => entities.waiting(),
  async "Cosmos DB"({ posts }) {
    // Only a query tells a missing container from a missing item.
    await posts.keysOfAccounts([NOTHING]);
    await posts.write([{ document: { key: NOTHING, version: "", revisions: [] }, etag: '"0"' }]);
  },
};

export const SERVICES = Object.keys(ACCESS) as Service[];
