import { expect, test } from "vitest";
import { topOfGraph } from "../../shared/reports/graph.ts";
import { readLake } from "../../shared/storage/lake/reader.ts";
import { lakeOf, post } from "../storage/lake/support.ts";

test("a link is one node however it is spelt, and is labelled as most posts spell it", async () => {
  const spellings = ["du3a.org", "http://du3a.org/", "http://du3a.org/", "HTTPS://www.Du3a.org"];
  const others = ["https://du3a.org/A", "https://du3a.org/a", "ftp://du3a.org"];
  const posts = [...spellings.map((url) => [url]), spellings, others].map((urls, n) => post(n, { urls }));
  const { blobs } = await lakeOf(posts);
  const top = (filter) => readLake(blobs, (lake) => topOfGraph(lake, filter, "all"));
  const links = async (filter) => (await top(filter)).nodes.filter(({ kind }) => kind === "link");
  expect((await links({})).map(({ label }) => label).sort()).toEqual(["http://du3a.org/", ...others].sort());
  for (const link of spellings) {
    const { edges } = await top({ link });
    expect(edges.filter(({ target }) => target === "link:https://du3a.org")).toHaveLength(5);
  }
});
