import { expect, it } from "vitest";
import { matrixOf } from "../../shared/analysers/vectors/sparse.ts";
import { sampleOf } from "../../shared/reports/themes/sample.ts";
import { joinSideStories } from "../../shared/reports/themes/side-stories.ts";

it("finds no subject in emoticons, or in Chinese words that go with any subject", () => {
  const posts = [
    { text: "希望口罩够用[微笑][加油]", words: ["希望", "口罩", "微笑", "加油"] },
    { text: "武汉加油", words: ["武汉", "加油"] },
  ].map((post) => ({ ...post, lang: "zh", account: null, pairs: [] }));
  expect(sampleOf(posts, 10).posts.map(({ words }) => words)).toEqual([
    ["口罩", "加油"],
    ["武汉", "加油"],
  ]);
});

it("joins a side story to its subject, unless it is large or all themes are about as alike", () => {
  const sizesAfter = (sizes, shared) => {
    const weights = [
      [1, 0, 0, 0, shared],
      [0, 1, 0, 0, shared],
      [0, 0, 1, 0, shared],
      [0, 0.3, 0, 1, shared],
    ];
    const vectors = sizes.flatMap((size, at) =>
      Array(size).fill({ columns: Int32Array.of(0, 1, 2, 3, 4), values: Float32Array.from(weights[at]) }),
    );
    let row = 0;
    const themes = sizes.map((size) => Array.from({ length: size }, () => row++));
    return joinSideStories(matrixOf(vectors, 5), themes).map(({ length }) => length);
  };
  expect(sizesAfter([40, 30, 20, 8], 0.1)).toEqual([40, 38, 20]);
  expect(sizesAfter([40, 30, 20, 15], 0.1)).toEqual([40, 30, 20, 15]);
  expect(sizesAfter([40, 30, 20, 8], 0.5)).toEqual([40, 30, 20, 8]);
});
