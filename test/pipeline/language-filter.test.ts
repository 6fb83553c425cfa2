import { expect, test } from "vitest";
import { fileOf } from "../support/pipeline.ts";
import { collection } from "../support/quick-cli.ts";

test("the default filter keeps short English and posts in doubt, and analyses only the English", async () => {
  const data = collection();
  const kept = ["Beyoncé", "Oh wow :)", "Perfection", "https://example.com/a", "❤❤"];
  const foreign = ["Gracias", "Jajaja", "ありがとう", "Me gustó más la versión original"];
  const file = fileOf(["id,text", ...[...kept, ...foreign].map((text, id) => `${id},${text}`)].join("\n"), "a.csv");
  expect(await data.json("ingest", file)).toMatchObject({ stored: 5, filtered: 4 });
  const posts = await data.sql("SELECT text, lang, sentiment, swear_count FROM posts ORDER BY text");
  expect(posts.map(Object.values)).toEqual([
    ["Beyoncé", null, null, null],
    ["Oh wow :)", "en", "positive", 0],
    ["Perfection", "en", "positive", 0],
    ["https://example.com/a", null, null, null],
    ["❤❤", null, null, null],
  ]);
});
