import fc from "fast-check";
import { expect, test, vi } from "vitest";
import { trending } from "../../shared/reports/trending.ts";
import { readLake } from "../../shared/storage/lake/reader.ts";
import { appendSegment } from "../../shared/storage/lake/segments.ts";
import { lakeOf, post, rowOf } from "../storage/lake/support.ts";
import { start } from "../support/cli.ts";
import { json, tattletale } from "../support/quick-cli.ts";

const MINUTE = 60_000;
const START = Date.UTC(2020, 2, 4);
const use = (number, minute, hashtags, fields) =>
  post(number, { hashtags, created_at: new Date(START + minute * MINUTE).toISOString(), ...fields });

test("trending equals a plain recount, with ties and decay", async () => {
  const uses = fc.sample(fc.tuple(fc.nat(30), fc.subarray([..."abcdefghijklm"])), { seed: 3, numRuns: 40 });
  const { blobs } = await lakeOf(
    uses.map(([minute, tags], number) => use(number, minute, tags, { kind: number % 2 ? "repost" : "post" })),
  );
  const newest = Math.max(...uses.map(([minute]) => minute));
  const request = fc.tuple(fc.integer({ min: 1, max: 30 }), fc.option(fc.nat(35), { nil: undefined }), fc.boolean());

  await readLake(blobs, (lake) =>
    fc.assert(
      fc.asyncProperty(request, async ([window, at, decay]) => {
        const end = at ?? newest;
        const tallies = new Map();
        for (const [minute, tags] of uses.filter(([minute]) => minute > end - window && minute <= end)) {
          for (const hashtag of tags) {
            const { count = 0, score = 0, last = 0 } = tallies.get(hashtag) ?? {};
            const weight = decay ? 0.5 ** (end - minute) : 1;
            tallies.set(hashtag, { hashtag, count: count + 1, score: score + weight, last: Math.max(last, minute) });
          }
        }
        const expected = [...tallies.values()]
          .sort((a, b) => b.score - a.score || b.last - a.last || a.hashtag.localeCompare(b.hashtag))
          .slice(0, 10)
          .map(({ hashtag, count, score }) => ({ hashtag, count, ...(decay && { score: expect.closeTo(score, 9) }) }));
        const times = {
          window: window * MINUTE,
          at: at === undefined ? at : START + at * MINUTE,
          halfLife: decay ? MINUTE : undefined,
        };
        expect((await trending(lake, { filter: {}, ...times }, Date.now())).trends).toEqual(expected);
      }),
      { seed: 3, numRuns: 60 },
    ),
  );
});

test("the window is the hour up to the newest post that is not in the future", async () => {
  const future = { created_at: "2999-01-01T00:00:00.000Z" };
  const { data } = await lakeOf([use(1, 0, ["old"]), use(2, 1, ["a"]), use(3, 60, ["b"]), use(4, 0, ["soon"], future)]);
  expect(await json(["trending", ...data])).toEqual([
    { hashtag: "b", count: 1 },
    { hashtag: "a", count: 1 },
  ]);
  const refused = await tattletale(["trending", "--window", "soon", ...data]);
  expect(refused).toMatchObject({ status: 2, stderr: expect.stringContaining("--window must be a length of time") });
});

test("--watch prints each change, and stops cleanly", async () => {
  const { blobs, data } = await lakeOf([]);
  const { child, output, done } = start(["trending", "--watch", "--json", ...data]);
  try {
    await vi.waitFor(() => expect(output.stdout).toBe("[]\n"), 60_000);
    await appendSegment(blobs, [rowOf(use(1, 0, ["new"]))]);
    await vi.waitFor(() => expect(output.stdout).toBe('[]\n[{"hashtag":"new","count":1}]\n'), 60_000);
  } finally {
    child.kill("SIGINT");
  }
  expect((await done).status).toBe(0);
});
