import { describe, expect, it } from "vitest";
import { withLabelRun } from "../../shared/operations/labels/run.ts";
import { labelThemes, THEME_COLUMNS } from "../../shared/operations/themes/label.ts";
import { renameThemes } from "../../shared/operations/themes/rename.ts";
import { parseFilter } from "../../shared/reports/filter.ts";
import { findThemes } from "../../shared/reports/themes/model.ts";
import { sampleOf } from "../../shared/reports/themes/sample.ts";
import { summariseThemes } from "../../shared/reports/themes/summary.ts";
import { readLake } from "../../shared/storage/lake/reader.ts";
import { inProcess } from "../support/in-process.ts";
import { query } from "../support/labels.ts";
import { json, tattletale } from "../support/quick-cli.ts";
import { postsOn, tableOf } from "../support/subjects.ts";

const find = (ports, options = {}) =>
  withLabelRun(ports, { name: "theme", command: "themes", filter: {}, columns: THEME_COLUMNS }, (run) =>
    labelThemes(run, options),
  );
const summary = ({ blobs }, filter = {}) =>
  readLake(blobs, (lake) => summariseThemes(lake, "theme", parseFilter(filter)));
const themesOfPosts = (ports) =>
  query(ports, "SELECT id, extra->>'subject' AS subject, value, score FROM posts JOIN labels USING (key) ORDER BY id");

async function loaded(posts) {
  const collection = await inProcess();
  await collection.load(tableOf(posts));
  return collection;
}

const english = (subject, texts) => texts.map((text, at) => ({ id: `${subject}-${at}`, text, lang: "en", subject }));

describe("themes", () => {
  it("finds subjects and not languages, none in copies, and the same in any order of loading", async () => {
    const subjects = postsOn();
    const spam = "Claim your golden voucher at our casino lobby before midnight strikes";
    const posts = [
      ...subjects,
      ...english("none", ["My umbrella broke", "Dentist on Tuesday", "lol", "https://example.org"]),
      ...english(
        "spam",
        Array.from({ length: 90 }, (_, at) => (at % 3 ? `${spam} winner${at}` : `RT @casino: ${spam}`)),
      ),
      ...english("ferry", Array(30).fill(`RT @sailor: ${subjects[0].text}`)).map((post) => ({
        ...post,
        id: `re-${post.id}`,
      })),
    ];
    const { ports } = await loaded(posts);
    await find(ports);
    const rows = await themesOfPosts(ports);
    const themeOf = Object.fromEntries(rows.map(({ subject, value }) => [subject, value]));
    expect(rows.filter(({ subject, value }) => value !== themeOf[subject])).toEqual([]);
    expect(themeOf).toEqual({
      ferry: expect.stringMatching(/ferry/),
      bread: expect.stringMatching(/sourdough/),
      chess: expect.stringMatching(/chess/),
      futbol: expect.stringMatching(/fútbol/),
      volcan: expect.stringMatching(/volcán/),
      quake: expect.stringMatching(/地震/),
      ramen: expect.stringMatching(/ラーメン/),
      none: "other",
      spam: "other",
    });
    expect(new Set(Object.values(themeOf)).size).toBe(8);

    const other = await loaded(posts.slice(200).reverse());
    await other.load(tableOf(posts.slice(0, 200)), { name: "second.csv" });
    await find(other.ports);
    expect(await themesOfPosts(other.ports)).toEqual(rows);
  });

  it("sums up any selection, and joins two themes of one name", async () => {
    const { ports, load } = await loaded(postsOn(["ferry", "bread", "futbol"]));
    await find(ports);
    await load(tableOf(english("late", ["A ferry that came later"])), { name: "later.csv" });
    await expect(renameThemes(ports, "theme", [[",", "x"]])).rejects.toThrow(/is in several names/);
    await expect(renameThemes(ports, "theme", [["chess", "x"]])).rejects.toThrow(/No theme's name has "chess"/);
    await renameThemes(ports, "theme", [
      ["FERRY", "Leisure"],
      ["fútbol", "Leisure"],
    ]);
    expect(await summary(ports)).toMatchObject({
      posts: 120,
      unlabelled: 1,
      themes: [
        { name: "Leisure", posts: 80, share: 2 / 3, words: expect.arrayContaining(["ferry", "fútbol"]) },
        { posts: 40 },
      ],
    });

    const { themes } = await summary(ports, { where: ["subject=ferry"] });
    const moods = await query(
      ports,
      "SELECT sentiment, count(*) AS posts FROM posts WHERE id LIKE 'ferry%' GROUP BY ALL",
    );
    expect(themes).toMatchObject([{ name: "Leisure", posts: 40, typical: { id: expect.stringMatching(/^ferry-/) } }]);
    expect(themes[0].mood).toMatchObject(Object.fromEntries(moods.map(({ sentiment, posts }) => [sentiment, posts])));
  });

  it("answers through the command, for a tiny selection and for none", async () => {
    const { command, close } = await loaded(postsOn(["ferry", "bread", "chess"], 12));
    await close();
    const themes = ["themes", "--data", command.folder];
    const [found, tiny, empty] = await Promise.all([
      json([...themes, "--as", "subject2"]),
      tattletale([...themes, "--limit", "1"]),
      tattletale([...themes, "--lang", "fi"]),
    ]);
    expect(found.themes.map(({ posts }) => posts)).toEqual([12, 12, 12]);
    expect(tiny).toMatchObject({
      status: 0,
      stdout: expect.stringContaining("other\n  1 post (100%)"),
      stderr: expect.stringContaining("No theme was found in 1 post"),
    });
    expect(empty).toMatchObject({ status: 1, stderr: expect.stringContaining("No post is selected") });
    const { stdout } = await tattletale([...themes, "--as", "subject2", "--rename", "chess=Games"]);
    expect(stdout).toMatch(/\nGames\n {2}12 posts \(33%\); .* positive, .* negative\n {2}“.+”/);
  });
});

describe("the themes of a sample", () => {
  const textsOf = (posts) =>
    posts.map(({ text, lang }) => ({ text, lang, account: null, words: text.split(" "), pairs: [] }));
  const sample = sampleOf(textsOf(postsOn(["futbol", "volcan"], 60)), 1000);

  it.each([1, 2, 3, 7, 30])("are %i when so many are asked for, each with posts and a name of its own", (count) => {
    const { themes, matches } = findThemes(sample, { count });
    expect(new Set(themes.map(({ name }) => name)).size).toBe(count);
    expect(new Set(matches.flatMap((match) => match?.cluster ?? [])).size).toBe(count);
  });

  it("take in posts from outside the sample, if they fit", () => {
    const { themes, match } = findThemes(sample);
    expect(themes[match("lava cráter turistas").cluster].name).toContain("volcán");
    expect(themes[match("porteros estadiolleno").cluster].name).toContain("fútbol");
    expect(match("paraguas dentista")).toBeUndefined();
  });

  it.each([[[]], [["lava"]], [["de la", "que"]], [["lava", "grada", "humo"]]])("are none in %j", (texts) => {
    const few = sampleOf(textsOf(texts.map((text) => ({ text, lang: "es" }))), 1000);
    expect(findThemes(few).themes).toEqual([]);
    expect(findThemes(few, { count: 5 }).themes.length).toBeLessThanOrEqual(texts.length);
  });
});
