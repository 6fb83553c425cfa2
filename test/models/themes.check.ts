import { expect, test } from "vitest";
import { json } from "../support/cli.ts";
import { inProcess } from "../support/in-process.ts";
import { tableOf } from "../support/subjects.ts";

// No two of these share a word that tells their subject.
const TEXTS = {
  pets: "My puppy chewed a bone|The kitten purrs|A hamster in its cage|Walking the dog|Our cat has fleas|Pet rabbits need hay",
  food: "Pizza with mozzarella|Spaghetti for dinner|A tasty cheese sandwich|Cooking lasagna|Tomato soup for lunch|Burger and fries",
  storms:
    "Heavy rain outside|Thunder and lightning|A hurricane is coming|Snow and icy wind|Stormy weather ahead|Tornado warning issued",
};

test("themes --model finds subjects whose posts have no words in common", async () => {
  const posts = Object.entries(TEXTS).flatMap(([subject, texts]) =>
    texts.split("|").map((text, at) => ({ id: `${subject}-${at}`, text, lang: "en", subject })),
  );
  const { command, load, close } = await inProcess();
  await load(tableOf(posts));
  await close();
  const data = ["--data", command.folder];
  await json(["themes", "--model", "Xenova/all-MiniLM-L6-v2", "--count", "3", ...data]);
  const sql = `SELECT string_agg(DISTINCT extra->>'subject') AS subjects FROM posts JOIN labels USING (key)
    WHERE value <> 'other' GROUP BY value HAVING count(*) >= 3 ORDER BY subjects`;
  expect(await json(["sql", sql, ...data])).toEqual(["food", "pets", "storms"].map((subjects) => ({ subjects })));
});
