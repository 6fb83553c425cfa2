import { expect, test } from "vitest";
import { eraseFromArchive } from "../../shared/operations/forget/erase-raw.ts";
import { inProcess } from "../support/in-process.ts";
import { deleteOf, ndjson, tweet } from "../support/tweets.ts";

test("deletes that are too many to hold at once are erased from the archive in several passes", async () => {
  const { load, ports, command } = await inProcess();
  const posts = [1, 2, 3, 4].map((number) => tweet(number, `The ferry is late, said passenger${number}`));
  for (const records of [posts, [deleteOf(1)], [deleteOf(2)], [deleteOf(4)]])
    await load(ndjson(records), { name: "posts.ndjson" });
  expect(await eraseFromArchive(ports, 1)).toBe(3);
  expect(String(command.bytes("raw")).match(/passenger\d/g)).toEqual(["passenger3"]);
});
