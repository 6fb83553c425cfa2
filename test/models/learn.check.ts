import { expect, test } from "vitest";
import { learnLabel, tableOf } from "../support/coded-posts.ts";
import { inProcess } from "../support/in-process.ts";
import { descriptions, query } from "../support/labels.ts";

const WORDS = {
  food: "pizza soup bread cheese salad pasta burger cake rice steak pancakes noodles curry yoghurt sausage biscuits",
  weather:
    "rain snow fog wind storm thunder hail drizzle frost sunshine clouds lightning hurricane sleet breeze heatwave",
};
const posts = Object.entries(WORDS).flatMap(([code, words]) =>
  words.split(" ").map((word, at) => ({ id: word, text: `So much ${word} today`, code, isCoded: at < 10 })),
);

test("with an encoder, learn labels words that no coded post has", async () => {
  const { ports, load, command } = await inProcess();
  await load(tableOf(posts, ({ code, isCoded }) => (isCoded ? code : "")));
  const plain = await learnLabel(ports);
  const { f1 } = await command.json(
    "learn",
    "--column",
    "code",
    "--as",
    "reason",
    "--model",
    "Xenova/all-MiniLM-L6-v2",
  );
  expect(f1).toBeGreaterThan(Math.max(0.85, plain.f1 + 0.2));
  const labels = await query(ports, "SELECT id, value FROM labels JOIN posts USING (key)");
  expect(labels.filter(({ id, value }) => !WORDS[value].split(" ").includes(id)).length).toBeLessThanOrEqual(1);
  expect((await descriptions(ports))[0].model).toMatch(/^Xenova\/all-MiniLM-L6-v2@[0-9a-f]{40}$/);
});
