import { gunzipSync, gzipSync } from "node:zlib";
import type { Container, SqlQuerySpec } from "@azure/cosmos";
import pLimit from "p-limit";
import pMap from "p-map";
import { withCurrentNames } from "../../model/stored-names.ts";
import type { PostDocument, PostStore, Tagged } from "../../ports/post-store.ts";
import { digest } from "../../util/digest.ts";
import type { Lazy } from "./clients.ts";
import { call, isConflict, statusOf, when } from "./failures.ts";
import { checkFormat, FORMAT } from "./format.ts";

/**
 * For the whole process, however many batches it holds: a throttled request keeps its turn while it waits, and so slows
 * the rest. They are point operations, not bulk, because the SDK then retries each one alone.
 */
export const REQUESTS_AT_ONCE = 32;
const PAGE = 1000;
const ACCOUNTS_A_QUERY = 100;

/** An item holds 2 MB. */
const PLAIN_BYTES = 1_500_000;
const HALF_A_CHARACTER = /\\ud[89a-f]/;

/** The id is a hash, since Cosmos DB refuses some characters of a key such as an `at://` URI. */
type Item = { id: string; format: number; account?: string } & (PostDocument | { gzip: string });

function itemOf(document: PostDocument): Item {
  const head = { id: digest(document.key), format: FORMAT };
  const json = JSON.stringify(document);
  if (Buffer.byteLength(json) <= PLAIN_BYTES && !HALF_A_CHARACTER.test(json)) return { ...head, ...document };
  return { ...head, account: document.account, gzip: gzipSync(json).toString("base64") };
}

function documentOf(item: Item): PostDocument {
  checkFormat(item.format);
  const document: PostDocument =
    "gzip" in item
      ? JSON.parse(gunzipSync(Buffer.from(item.gzip, "base64")).toString())
      : Object.fromEntries(Object.entries(item).filter(([field]) => !/^(_|id$|format$)/.test(field)));
  document.revisions.forEach(withCurrentNames);
  return document;
}

export function azurePostStore(container: Lazy<Container>): PostStore {
  const inTurn = pLimit(REQUESTS_AT_ONCE);
  const each = <Input, Result>(
    inputs: Iterable<Input>,
    request: (input: Input) => Promise<Result>,
  ): Promise<Result[]> => pMap(inputs, (input) => inTurn(request, input), { concurrency: REQUESTS_AT_ONCE });

  const readOne = (key: string): Promise<Tagged | undefined> =>
    call("Cosmos DB", async (abortSignal) => {
      const id = digest(key);
      const { resource } = await (await container()).item(id, id).read<Item>({ abortSignal });
      return resource && { document: documentOf(resource), etag: resource._etag };
    });

  const writeOne = ({ document, etag }: Tagged): Promise<boolean> =>
    call("Cosmos DB", async (abortSignal) => {
      const posts = await container();
      const item = itemOf(document);
      const written = () => true;
      if (!etag) {
        // A 404 here is a missing container, and no conflict.
        const isTaken = (error: unknown): boolean => statusOf(error) === 409;
        return posts.items.create(item, { abortSignal }).then(written, when(isTaken, false));
      }
      return posts
        .item(item.id, item.id)
        .replace(item, { abortSignal, accessCondition: { type: "IfMatch", condition: etag } })
        .then(written, when(isConflict, false));
    });

  const removeOne = ({ key, etag }: { key: string; etag: string }): Promise<boolean> =>
    call("Cosmos DB", async (abortSignal) => {
      const id = digest(key);
      return (await container())
        .item(id, id)
        .delete({ abortSignal, accessCondition: { type: "IfMatch", condition: etag } })
        .then(() => true, when(isConflict, false));
    });

  async function* pages(query: SqlQuerySpec): AsyncIterable<PostDocument[]> {
    const results = (await container()).items.query<Item>(query, { maxItemCount: PAGE });
    while (results.hasMoreResults()) {
      const { resources } = await call("Cosmos DB", () => results.fetchNext());
      if (resources?.length) yield resources.map(documentOf);
    }
  }

  return {
    async read(keys) {
      const found = await each(new Set(keys), readOne);
      return new Map(found.filter((tagged) => tagged !== undefined).map((tagged) => [tagged.document.key, tagged]));
    },

    async write(documents) {
      const written = await each(documents, writeOne);
      return documents.filter((_, index) => !written[index]).map(({ document }) => document.key);
    },

    async remove(documents) {
      const removed = await each(documents, removeOne);
      return documents.filter((_, index) => !removed[index]).map(({ key }) => key);
    },

    async keysOfAccounts(accounts) {
      const keys = new Set<string>();
      for (let start = 0; start < accounts.length; start += ACCOUNTS_A_QUERY) {
        const parameters = accounts
          .slice(start, start + ACCOUNTS_A_QUERY)
          .map((value, index) => ({ name: `@account${index}`, value }));
        const query = `SELECT * FROM c WHERE c.account IN (${parameters.map(({ name }) => name).join(", ")})`;
        for await (const page of pages({ query, parameters })) for (const { key } of page) keys.add(key);
      }
      return [...keys];
    },

    scan: () => pages({ query: "SELECT * FROM c" }),
  };
}
