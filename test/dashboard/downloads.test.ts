import { readdirSync } from "node:fs";
import { parse } from "csv-parse/sync";
import { stringify } from "csv-stringify/sync";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { bodyFrom } from "../../shared/adapters/http/downloads/stream.ts";
import { refuseOverlargeSheet } from "../../shared/reports/export/xlsx.ts";
import { exportPosts } from "../../shared/reports/export.ts";
import { parseFilter } from "../../shared/reports/filter.ts";
import { maskedAnswer } from "../../shared/reports/masked-answer.ts";
import { readLake } from "../../shared/storage/lake/reader.ts";
import { scratch } from "../support/cli.ts";
import { dashboardOf } from "./in-process.ts";

const rows = Array.from({ length: 60 }, (_, n) => ({
  text: n === 0 ? "=1+1 is a shit sum" : `The ferry is late again on day ${n}`,
  date: new Date(Date.UTC(2024, 0, 1 + n)).toISOString(),
  team: n < 50 ? "north" : "south",
  remark: n === 0 ? "oh\nfuck" : `remark ${n}`,
}));
const long = { text: "word ".repeat(7000), date: "2024-06-01T00:00:00Z", team: "long", remark: "" };

describe("downloads", async () => {
  const { url, ports, boardOnly } = await dashboardOf({ "a.csv": stringify([...rows, long], { header: true }) });
  const get = (path, options) => fetch(`${url}api/download/${path}`, options);
  const text = async (path) => (await get(path)).text();

  test("the posts are the bytes of an export, after a byte order mark", async () => {
    const exported = await readLake(ports.blobs, async (lake) => {
      const filter = parseFilter({ where: ["team=north"] });
      let all = "\ufeff";
      for await (const piece of (await exportPosts(lake, { filter, format: "csv" })).content) all += piece;
      return all;
    });
    expect(parse(exported, { bom: true, columns: true })).toHaveLength(50);
    expect(Buffer.from(await (await get("posts?where=team=north&limit=20")).arrayBuffer()).toString()).toBe(exported);
  });

  test("masking reaches every column of the posts, a table and the report", async () => {
    const posts = await get("posts?masked=yes&where=team=north");
    expect(posts.headers.get("content-disposition")).toContain("posts-masked.csv");
    const masked = await posts.text();
    expect(parse(masked, { columns: true })[0]).toMatchObject({ text: "'=1+1 is a s*** sum", remark: "oh\nf***" });
    const table = await text("ask/breakdown?by=swear&masked=yes");
    const report = await text("report?by=swear&words=shit&masked=yes");
    for (const file of [masked, table, report]) {
      expect(file).toContain("s***");
      expect(file).not.toMatch(/shit|fuck/);
    }
  });

  test("a question's table has every row", async () => {
    expect(parse(await text("ask/breakdown?by=remark&limit=5"), { columns: true })).toHaveLength(60);
  });

  test("a sheet that Excel cannot hold is refused with the cause, and never arrives cut short", async () => {
    const check = await get("check?format=xlsx");
    expect([check.status, (await check.json()).error]).toEqual([400, expect.stringContaining("32,767 characters")]);
    await expect(get("posts?format=xlsx").then((response) => response.arrayBuffer())).rejects.toThrow();
    expect(() => refuseOverlargeSheet(1_048_576)).toThrow("1,048,576 rows");
    expect((await get("posts?where=nothing=1")).status).toBe(400);
  });

  test.each(["csv", "xlsx"])("a cancelled %s leaves no temporary file", async (format) => {
    const folder = scratch();
    vi.stubEnv("TMPDIR", folder);
    onTestFinished(() => vi.unstubAllEnvs());
    const cancel = new AbortController();
    await get(`posts?format=${format}&where=team=north&masked=yes`, { signal: cancel.signal });
    cancel.abort();
    await expect.poll(() => readdirSync(folder), { timeout: 20_000 }).toEqual([]);
  });

  test("the Azure function says where to get them", async () => {
    expect((await boardOnly.api("download/posts")).error).toContain("serve --azure");
  });
});

test.each(["withdraws the request", "cancels the body"])("an endless download ends if the client %s", async (how) => {
  const request = new AbortController();
  let [pieces, hasEnded] = [0, false];
  async function* endless() {
    for (; ; pieces++) yield Buffer.alloc(1e5);
  }
  const body = await bodyFrom(request.signal, (send) => send(endless()).finally(() => (hasEnded = true)));
  await new Promise((resolve) => setTimeout(resolve, 50));
  expect([hasEnded, pieces < 10]).toEqual([false, true]);
  if (how === "cancels the body") await body.cancel();
  else request.abort();
  await expect.poll(() => hasEnded).toBe(true);
});

test("groups whose names look alike once masked keep a line each", () => {
  const answer = { chart: { series: "group" }, notes: [], rows: ["shit", "slut", "shit"].map((group) => ({ group })) };
  expect(maskedAnswer(answer, () => "s***").rows.map(({ group }) => group)).toEqual(["s***", "s*** (2)", "s***"]);
});
