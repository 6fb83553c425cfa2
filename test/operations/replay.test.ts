import { basename } from "node:path";
import { expect, test } from "vitest";
import { fileOf } from "../support/pipeline.ts";
import { collection } from "../support/quick-cli.ts";
import { tweet } from "../support/tweets.ts";

const ALL_POSTS = "SELECT * FROM posts ORDER BY id";
const POSTS = [
  tweet(1, "Parsnip soup again, damn"),
  tweet(2, "Encore de la soupe", { lang: "fr" }),
  tweet(3, "Otra vez sopa", { lang: "es" }),
];

test("a replay under another filter and word list equals a fresh run", async () => {
  const [data, fresh] = [collection(), collection()];
  const settings = fileOf(JSON.stringify({ swearWords: { add: ["parsnip"] } }), "settings.json");
  await data.ingest(POSTS);
  expect(await data.json("replay", "--lang", "all")).toMatchObject({ stored: 2, duplicates: 1, removed: 0 });
  expect(await data.json("replay", "--lang", "en,es", "--settings", settings)).toMatchObject({
    filtered: 1,
    removed: 1,
  });
  expect(await data.json("replay")).toMatchObject({ filtered: 1, duplicates: 2, removed: 0 });

  await fresh.ingest(POSTS, "--lang", "en,es", "--settings", settings);
  expect(await data.sql(ALL_POSTS)).toEqual(await fresh.sql(ALL_POSTS));
  expect(await data.json("counters")).toEqual({ ...(await fresh.json("counters")), posts: 2, swears: 2 });
  expect((await data.json("verify")).differences).toEqual([]);
});

test("a replay of one blob neither hides nor replaces what another blob holds", async () => {
  const data = collection();
  await data.ingest([tweet(1, "Few likes"), POSTS[1], POSTS[2]], "--lang", "all");
  const [blob] = data.files("raw");
  await data.ingest([tweet(1, "Few likes", { favorite_count: 9 }), POSTS[1]], "--lang", "all");

  expect(await data.json("replay", basename(blob))).toMatchObject({ records: 3 });
  await data.json("replay", blob, "--lang", "en");
  expect(await data.sql("SELECT lang, likes FROM posts ORDER BY id")).toMatchObject([
    { lang: "en", likes: 9 },
    { lang: "fr" },
  ]);
  expect(await data.json("replay", "--archived-until", "2001-01-01")).toMatchObject({ records: 0 });
  expect(await data.run(["replay", "nothing.gz"])).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("no blob named"),
  });
});

test("loading a table again with another zone or column map corrects its posts", async () => {
  const data = collection();
  const table = fileOf(
    "id,other,date,text,note\n1,7,2020-03-04 23:30,The ferry was on time today,It was late on the way back\n",
    "rows.csv",
  );
  await data.json("ingest", table);
  await data.json("ingest", table, "--tz", "America/New_York", "--map", "id=other,text=note");
  expect(await data.sql("SELECT text, created_at::DATE::TEXT AS day FROM posts")).toEqual([
    { text: "It was late on the way back", day: "2020-03-05" },
  ]);
  expect(await data.json("verify")).toMatchObject({ posts: 1, differences: [] });
});

const FERRY = "id,date,text,note,likes,shares,views\n1,2020-03-04 23:30,The ferry was on time today,";

test("a column map corrects a post even where it gives fewer likes, each time", async () => {
  const data = collection();
  const table = fileOf(`${FERRY}Fine,5,70,900\n`, "rows.csv");
  for (const column of ["views", "shares", "likes"]) await data.json("ingest", table, "--map", `likes=${column}`);
  expect(await data.sql("SELECT likes FROM posts")).toEqual([{ likes: 5 }]);
});

test("a column map under which a post is filtered out takes it away", async () => {
  const data = collection();
  const table = fileOf(
    `${FERRY}Le bateau était encore en retard ce matin et je suis très fatigué,5,70,900\n`,
    "rows.csv",
  );
  await data.json("ingest", table);
  expect(await data.json("ingest", table, "--map", "text=note")).toMatchObject({ filtered: 1, removed: 1 });
  expect(await data.json("verify")).toMatchObject({ posts: 0, differences: [] });
});

test("a small table can still be corrected after compact", async () => {
  const data = collection();
  const table = fileOf(`${FERRY}Fine,5,70,900\n`, "rows.csv");
  await data.json("ingest", table, fileOf("id,text\n2,The train was late again this morning\n", "other.csv"));
  await data.json("compact");
  await data.json("ingest", table, "--tz", "America/New_York");
  expect(await data.sql("SELECT created_at::DATE::TEXT AS day FROM posts WHERE id = '1'")).toEqual([
    { day: "2020-03-05" },
  ]);
});

test("a replay says which totals it changed", async () => {
  const data = collection();
  const settings = fileOf(JSON.stringify({ swearWords: { add: ["parsnip"] } }), "settings.json");
  await data.ingest(POSTS);
  expect((await data.run(["replay", "--settings", settings])).stderr).toContain("changed: swear words from 1 to 2.");
});

test("a file loaded again with --entities gets its names, even once its blob has been merged", async () => {
  const data = collection();
  const posts = [tweet(1, "Back in London today")];
  await data.ingest(posts);
  await data.ingest([tweet(2, "Home again")]);
  expect(await data.json("compact")).toMatchObject({ merged: 2 });
  expect(await data.ingest(posts, "--entities")).toMatchObject({ stored: 0, duplicates: 1 });
  const names = () => data.sql("SELECT unnest(entities).name AS name FROM posts");
  expect(await names()).toEqual([{ name: "London" }]);
  await data.json("replay");
  expect(await names()).toEqual([{ name: "London" }]);
  expect(await data.json("verify")).toMatchObject({ posts: 2, differences: [] });
});
