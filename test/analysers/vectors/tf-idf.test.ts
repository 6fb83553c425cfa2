import { describe, expect, it } from "vitest";
import { rowOf, transpose } from "../../../shared/analysers/vectors/sparse.ts";
import { TfIdf } from "../../../shared/analysers/vectors/tf-idf.ts";

function cosine(model: TfIdf, one: string, other: string) {
  const matrix = model.matrixOf([one, other]);
  const columns = transpose(matrix);
  let sum = 0;
  for (let column = 0; column < matrix.width; column++) {
    const [first = 0, second = 0] = rowOf(columns, column).values;
    sum += first * second;
  }
  return sum;
}

describe("TF-IDF", () => {
  const texts = ["Ferry ferry late", "ferry cancelled https://example.org/late", "bus late", "@late bus ferry"];

  it("weighs a word by the logarithms of its count and of its rarity", () => {
    const [ferry, late] = [(1 + Math.log(2)) * (1 + Math.log(5 / 4)), 1 + Math.log(5 / 3)];
    const { values } = new TfIdf(texts).vectorOf("Ferry ferry late");
    expect(values[0]).toBeCloseTo(ferry / Math.hypot(ferry, late));
    expect(values[1]).toBeCloseTo(late / Math.hypot(ferry, late));
  });

  it("gives no column to a rare term, and the same columns in any order of texts", () => {
    const options = { fewestTexts: 2 };
    expect(new TfIdf(texts, options).width).toBe(3);
    expect(new TfIdf(texts.toReversed(), options).matrixOf(texts)).toEqual(new TfIdf(texts, options).matrixOf(texts));
  });

  it("tells the order of words only with pairs", () => {
    expect(cosine(new TfIdf(texts), "bus late", "late bus")).toBeCloseTo(1);
    expect(cosine(new TfIdf(texts, { pairs: true }), "bus late", "late bus")).toBeLessThan(0.9);
  });

  it("finds a word inside a hashtag by its pieces", () => {
    const model = new TfIdf(texts, { pieces: [4, 5] });
    expect(cosine(model, "#ferrystrike", "ferry")).toBeGreaterThan(0.3);
    expect(cosine(model, "ferry", "ferry")).toBeCloseTo(1);
  });
});
