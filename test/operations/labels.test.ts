import { describe, expect, it } from "vitest";
import { removeLabel, renameValues } from "../../shared/operations/labels/edit.ts";
import { withLabelRun } from "../../shared/operations/labels/run.ts";
import { compact } from "../../shared/operations/upkeep/compact.ts";
import { inProcess } from "../support/in-process.ts";
import { ask, descriptions, makeLabel, query } from "../support/labels.ts";
import { deleteOf, ndjson, tweet, tweetId } from "../support/tweets.ts";

const TEXTS = [
  "The ferry to Zanzibar is late",
  "The ferry is lovely",
  "Another ferry, another queue",
  "My bus never came",
  "Le chauffeur du bus chantait ce matin",
];

const FRENCH = { lang: "fr", author: "luc_example" };

const keyOf = (number) => `twitter:${tweetId(number)}`;
const byVehicle = ({ text }) => ({ value: text.includes("ferry") ? "zanzibar, ferry" : "bus", score: 0.75 });
const VALUES = [
  { value: "zanzibar, ferry", words: ["zanzibar", "ferry", "queue"], examples: [keyOf(1), keyOf(2)] },
  { value: "bus", words: ["bus", "chauffeur"], examples: [keyOf(4)] },
];

async function loaded() {
  const collection = await inProcess();
  const load = (records) => collection.load(ndjson(records), { name: "posts.ndjson" });
  await load(TEXTS.map((text, at) => tweet(at + 1, text, at === 4 ? FRENCH : {})));
  return { ...collection, load };
}

const counts = async (ports) =>
  (await query(ports, "SELECT name, value, count(*) AS n FROM labels GROUP BY ALL ORDER BY ALL")).map(
    ({ name, value, n }) => `${name}=${value} ${n}`,
  );

describe("a run", () => {
  it("reads in a fixed order, and publishes values, scores and classes as fields", async () => {
    const { ports } = await loaded();
    const request = { name: "tone", command: "test", filter: { words: "ferry" }, columns: { who: "author" } };
    await withLabelRun(ports, request, async (run) => {
      const [all, sample] = [[], []];
      await run.read((batch) => void all.push(...batch));
      await run.read((batch) => void sample.push(...batch), { limit: 2 });
      expect(all).toHaveLength(3);
      expect(sample).toEqual(all.slice(0, 2));
      expect(all).toContainEqual({ key: keyOf(2), text: TEXTS[1], lang: "en", who: "ada_example" });
      await run.label((batch) =>
        batch.map(({ key, text }) => ({ key, value: "it's", score: 0.5, scores: [text.length / 50, 0] })),
      );
      expect(await counts(ports)).toEqual([]);
      await run.publish({ method: "By length.", classes: ["Very long", "score"], details: { quote: "'" } });
    });
    expect(await counts(ports)).toEqual([
      "tone=it's 3",
      "tone.score_2=no 3",
      "tone.very_long=no 1",
      "tone.very_long=yes 2",
    ]);
    expect(await descriptions(ports)).toMatchObject([
      { posts: 3, filter: { words: "ferry" }, details: { quote: "'" } },
    ]);
    const { rows } = await ask(ports, "posts", { where: ["TONE.very_long>0.57", "tone.score=0.5", "tone=it's"] });
    expect(rows.map(({ text }) => text)).toEqual([TEXTS[0]]);

    expect(await removeLabel(ports, "Tone")).toBe(true);
    expect(await counts(ports)).toEqual([]);
  });

  it("leaves the earlier label whole when it fails, and then goes on where it stopped", async () => {
    const { ports } = await loaded();
    await makeLabel(ports, "mode", () => ({ value: "old" }));
    const seen = [];
    const attempt = (resume, failAt) =>
      withLabelRun(ports, { name: "mode", command: "test", filter: {}, resume }, async (run) => {
        const rowsOf = ([{ key }]) => {
          if (seen.length === failAt) throw new Error("stopped");
          seen.push(key);
          return [{ key, value: resume }];
        };
        await run.label(rowsOf, { size: 1 });
        return run.publish({ method: "One at a time." });
      });
    await expect(attempt("other model", 1)).rejects.toThrow("stopped");
    await expect(attempt("new", 3)).rejects.toThrow("stopped");
    expect(await counts(ports)).toEqual(["mode=old 5"]);
    expect(await attempt("new")).toMatchObject({ posts: 5 });
    expect(seen).toHaveLength(6);
    expect(await counts(ports)).toEqual(["mode=new 5"]);
    expect(await ports.blobs.list("labels/unfinished/")).toEqual([]);
  });
});

describe("a stored label", () => {
  it("merges values that get one name", async () => {
    const { ports } = await loaded();
    await makeLabel(ports, "theme", byVehicle, { method: { values: VALUES } });
    const { values } = await renameValues(ports, "theme", [
      ["Zanzibar, ferry", "Travel"],
      ["bus", "travel"],
    ]);
    expect(await counts(ports)).toEqual(["theme=Travel 5"]);
    expect(values).toMatchObject([{ value: "Travel", examples: [keyOf(1), keyOf(4), keyOf(2)], isRenamed: true }]);
    await expect(renameValues(ports, "theme", [["bus", "x"]])).rejects.toThrow('no value "bus". It has: Travel.');
  });

  it("loses a deleted post's row, its place as an example and the words that only it had", async () => {
    const { ports, load } = await loaded();
    await makeLabel(ports, "theme", byVehicle, { method: { values: VALUES } });
    await load([deleteOf(1)]);
    await compact(ports);
    const [{ values }] = await descriptions(ports);
    expect(values).toEqual([{ value: "ferry", words: ["ferry", "queue"], examples: [keyOf(2)] }, VALUES[1]]);
    expect(await counts(ports)).toEqual(["theme=bus 2", "theme=ferry 2"]);
  });

  it("lasts while a replay hides its post, and is then forgotten from the files, unfinished runs included", async () => {
    const { ports, replay, command, forget } = await loaded();
    await makeLabel(ports, "theme", byVehicle, { method: { values: VALUES } });
    const unfinished = withLabelRun(ports, { name: "mode", command: "test", filter: {}, resume: 1 }, (run) =>
      run.label(
        (batch) => {
          if (batch.length === 1) throw new Error("stopped");
          return batch.map(({ key }) => ({ key, value: "seen" }));
        },
        { size: 4 },
      ),
    );
    await expect(unfinished).rejects.toThrow("stopped");
    const keysInFiles = async () =>
      (await query(ports, `SELECT key FROM '${command.folder}/labels/**/*.parquet'`)).map(({ key }) => key);

    await replay({ options: { lang: ["en"] } });
    await compact(ports, { thorough: true });
    expect(await counts(ports)).toEqual(["theme=bus 1", "theme=zanzibar, ferry 3"]);
    expect((await keysInFiles()).filter((key) => key === keyOf(5))).toHaveLength(2);

    await forget({ authors: [FRENCH.author] });
    expect(await keysInFiles()).toHaveLength(7);
    expect(await keysInFiles()).not.toContain(keyOf(5));
    expect((await descriptions(ports))[0].values).toEqual([VALUES[0], { ...VALUES[1], words: ["bus"] }]);
  });
});
