import { expect, test } from "vitest";
import { openLocalPorts } from "../../shared/adapters/local/ports.ts";
import { verify } from "../../shared/operations/verify/verify.ts";
import { readTally } from "../../shared/reports/board.ts";
import { collection } from "../support/quick-cli.ts";
import { deleteOf, tweet } from "../support/tweets.ts";

test("an author is one in any letter case, also on a board that listed the spellings apart", async () => {
  const data = collection();
  await data.ingest([
    tweet(1, "This shit bus is late again", { author: "Ada" }),
    tweet(2, "This shit ferry is late as well", { author: "ada" }),
    tweet(3, "What a shit day for the trains", { author: "ada", at: "2020-03-05T09:00:00Z" }),
  ]);
  const ports = openLocalPorts(data.folder);
  const swearers = async () => (await readTally(ports.board)).lists.swearers.entries;
  expect(await swearers()).toEqual([["Ada", 3]]);
  expect(await data.json("ask", "authors")).toMatchObject([{ author: "Ada", posts: 3, swears: 3 }]);

  // As version 0.1.0 wrote the rows.
  data.database((sqlite) =>
    sqlite.exec(`
      UPDATE board SET tally = replace(replace(tally, '["Ada",2]', '["Ada",1],["ada",1]'), '["Ada",3]', '["ada",2],["Ada",1]')`),
  );
  expect(await swearers()).toEqual([["Ada", 3]]);
  expect((await verify(ports)).differences).toEqual([]);

  await data.ingest([deleteOf(1)]);
  expect(await swearers()).toEqual([["ada", 2]]);
  expect((await verify(ports)).differences).toEqual([]);
  ports.close();
});
