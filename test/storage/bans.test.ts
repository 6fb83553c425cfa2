import { expect, test } from "vitest";
import { openLocalPorts } from "../../shared/adapters/local/ports.ts";
import { store } from "../../shared/pipeline/stages/store.ts";
import { addBans, authorBan } from "../../shared/storage/bookkeeping/bans.ts";
import { collection } from "../support/quick-cli.ts";
import { post } from "./lake/support.ts";

test("a ban that comes between two deliveries of a batch is still taken off the board", async () => {
  const data = collection();
  const ports = openLocalPorts(data.folder);
  const item = (number, version, author) => ({ key: `twitter:${number}`, version, post: post(number, { author }) });
  const batch = (id, items) => ({ id, run: id, blob: "", shard: "0", items });
  const repeated = batch("0b", [item(1, "0.1", "cy_example"), item(2, "0.1", "ada_example")]);

  await store(batch("0a", [item(1, "0.2", "cy_example")]), ports);
  await store(repeated, ports);
  await addBans(ports.keyValues, [authorBan("cy_example")], true);
  await store(repeated, ports);
  ports.close();

  expect(await data.json("verify")).toMatchObject({ posts: 1, differences: [] });
});
