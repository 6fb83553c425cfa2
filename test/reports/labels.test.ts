import { describe, expect, it } from "vitest";
import { exportPosts } from "../../shared/reports/export.ts";
import { parseFilter } from "../../shared/reports/filter.ts";
import { selectionOf } from "../../shared/reports/selection.ts";
import { labelSentences, labelsOfStudy } from "../../shared/reports/study/labels.ts";
import { trending } from "../../shared/reports/trending.ts";
import { readLake } from "../../shared/storage/lake/reader.ts";
import { collect } from "../../shared/util/iterables.ts";
import { inProcess } from "../support/in-process.ts";
import { ask, makeLabel, query } from "../support/labels.ts";

const TABLE = `id,author,text,desk
1,ada,The ferry is late,north
2,ben,The ferry is lovely,north
3,cy,My bus never came,south
`;

const byVehicle = ({ text }) => ({ value: text.includes("ferry") ? "=ferry @ada" : "bus", score: 0.75 });

async function labelled() {
  const collection = await inProcess();
  await collection.load(TABLE);
  await makeLabel(collection.ports, "mode", byVehicle);
  return collection;
}

const exported = ({ blobs }, { filter = {}, ...request }) =>
  readLake(blobs, async (lake) => {
    const { content } = await exportPosts(lake, { filter: parseFilter(filter), ...request });
    return (await collect(content)).join("");
  });

const objectsIn = (lines) => JSON.parse(`[${lines.trim().replaceAll("\n", ",")}]`);

describe("an export", () => {
  it("has labels as columns, which do not come back as the user's own when it is loaded", async () => {
    const { ports, load } = await labelled();
    const [{ key }] = await query(ports, "SELECT key FROM posts WHERE id = '3'");
    await load(`key,text,mode\n${key},My bus never came,mine\n`, { name: "more.csv" });
    const csv = await exported(ports, { format: "csv" });
    const [header, first] = csv.split("\n");
    expect(header).toMatch(/,key,extra\.mode,desk,mode,mode\.score$/);
    expect(first).toMatch(/,,north,'=ferry @ada,0\.75$/);

    await load(csv.replace(",mine,south,bus,", ",changed,south,bus,"), { name: "coded.csv" });
    const cells = await query(ports, "SELECT extra FROM posts ORDER BY id");
    expect(cells.map(({ extra }) => JSON.parse(extra))).toEqual([
      { desk: "north" },
      { desk: "north" },
      { desk: "south", mode: "changed" },
    ]);
    const { rows } = await ask(ports, "agreement", { column: "mode", against: "mode" });
    expect(rows).toContainEqual(expect.objectContaining({ label: "changed", as_bus: 1 }));
  });

  it("filters and pseudonymises the view of labels with the posts", async () => {
    const { ports } = await labelled();
    const request = { format: "ndjson", pseudonymKey: "k".repeat(32), filter: { words: "late" } };
    const [post] = objectsIn(await exported(ports, request));
    expect(post.mode).toBe(`=ferry @${post.author}`);
    expect(objectsIn(await exported(ports, { ...request, sql: "FROM labels" }))).toEqual([
      { key: post.key, name: "mode", value: post.mode, score: 0.75 },
    ]);
  });
});

it("says how many posts came or were edited since, in questions and in a report's methods", async () => {
  const { ports, load } = await labelled();
  await load(`${TABLE.replace("never came", "came at last")}4,di,A tram at dawn,south\n`, { table: "same" });
  const why = "no mode: 2 of 4 posts. Such posts came or were edited after the label was made.";
  const noteOf = async (...asked) =>
    (await ask(ports, ...asked)).notes.flatMap(({ text, values }) => (values?.lacking === "mode" ? text : []));
  expect(await noteOf("breakdown", { by: "MODE" })).toEqual([`Left out for having ${why}`]);
  expect(await noteOf("posts", { where: ["mode.score>0.5"] })).toEqual([`Left out for having ${why}`]);
  expect(await noteOf("posts", { where: ["mode!=bus"] })).toEqual([`Selected, though they have ${why}`]);

  const labels = await readLake(ports.blobs, async (lake) =>
    labelsOfStudy(lake, await selectionOf(lake, {}), ["Mode"]),
  );
  expect(labelSentences({ labels }).join(" ")).toMatch(
    /given to 2 posts .*; 2 of the selected posts had none\. Made by a/,
  );
});

it("says how many posts of a trend's window lack a label", async () => {
  const { ports, load } = await labelled();
  const later = "id,date,text\n7,2024-03-01 10:00,A #tram at dawn\n8,2024-03-05 10:00,A #tram at dusk\n";
  await load(later, { name: "later.csv" });
  const filter = parseFilter({ where: ["mode!=bus"] });
  const { notes } = await readLake(ports.blobs, (lake) => trending(lake, { filter, window: 3_600_000 }, Date.now()));
  expect(notes.map(({ values }) => values)).toEqual([{ lacking: "mode", missing: 1, posts: 1 }]);
});
