import { beforeAll, expect, test } from "vitest";
import { type Encoder, loadEncoder } from "../../shared/analysers/transformers/encoder.ts";

const cosine = (a, b) => a.reduce((sum, value, at) => sum + value * b[at], 0);
let encoder: Encoder;
beforeAll(async () => {
  encoder = await loadEncoder("Xenova/all-MiniLM-L6-v2");
});

test("a real encoder puts texts of one meaning together, as unit vectors", async () => {
  expect(encoder).toMatchObject({ dimensions: 384, revision: expect.stringMatching(/^[0-9a-f]{40}$/) });
  const [late, delayed, pizza] = await encoder.embed(["The ferry is late", "Our boat was delayed", "I love pizza"]);
  expect(cosine(late, late)).toBeCloseTo(1, 5);
  expect(cosine(late, delayed)).toBeGreaterThan(0.5);
  expect(cosine(late, pizza)).toBeLessThan(0.2);
});

test("a text's vector does not depend on the texts beside it, however odd they are", async () => {
  const [alone] = await encoder.embed(["The ferry is late"]);
  const vectors = await encoder.embed(["", "word ".repeat(100_000), "\ud83d", "The ferry is late"]);
  expect(vectors[3]).toEqual(alone);
  for (const vector of vectors) expect(cosine(vector, vector)).toBeCloseTo(1, 5);
});
