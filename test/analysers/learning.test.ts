import { expect, it } from "vitest";
import { trainClassifier } from "../../shared/analysers/learning/classifier.ts";
import { foldsOf } from "../../shared/analysers/learning/folds.ts";
import { Regression, softmax } from "../../shared/analysers/learning/regression.ts";
import { copyGroupsOf } from "../../shared/reports/copies/copy-groups.ts";

const vectorOf = (values) => ({ columns: Int32Array.from(values.keys()), values: Float32Array.from(values) });

it("fits the probabilities that scikit-learn does", () => {
  const rows = [
    [1, 0, 0],
    [0.8, 0.6, 0],
    [0, 1, 0],
    [0, 0.6, 0.8],
    [0, 0, 1],
    [0.6, 0, 0.8],
  ];
  const examples = rows.map((row, at) => ({ vector: vectorOf(row), code: at >> 1, cost: at === 0 ? 9 : 3 }));
  const found = softmax(new Regression(examples, 3, 3).scoresOf(vectorOf([0.6, 0.8, 0])));
  // LogisticRegression(C=3, fit_intercept=False) on the rows with a column of ones, the first weighted 3.
  for (const [code, probability] of [0.5798, 0.3367, 0.0835].entries())
    expect(Math.abs(found[code] - probability)).toBeLessThan(0.01);
});

it("keeps a group in one fold, and spreads each class over the folds", () => {
  const codes = Array.from({ length: 60 }, (_, at) => Number(at % 12 === 11));
  const groups = codes.map((_, at) => (at < 9 ? at % 3 : at));
  const folds = foldsOf(codes, groups, 5);
  for (let at = 0; at < 9; at++) expect(folds[at]).toBe(folds[at % 3]);
  expect(folds.filter((_, at) => codes[at] === 1).sort()).toEqual([0, 1, 2, 3, 4]);
  expect(new Set([0, 1, 2, 3, 4].map((fold) => folds.filter((each) => each === fold).length))).toEqual(new Set([12]));
});

it("knows short copies, reposts and cut-off copies", () => {
  const long = "the night ferry to the island was cancelled again and nobody told us why";
  const texts = [
    "So late!",
    "so LATE @ferry 2",
    "So early!",
    long,
    `RT @ann: ${long.slice(0, 58)}…`,
    "😡",
    "😍",
    "😡 https://a.example/b",
  ];
  const groups = copyGroupsOf(texts);
  expect(groups.map((group) => groups.indexOf(group))).toEqual([0, 0, 2, 3, 3, 5, 6, 5]);
});

it.each([
  [
    ["我想要退款", "请马上退款给我", "退款还没有到账"],
    ["轮船又晚点了", "晚点三个小时", "为什么总是晚点"],
    ["怎么申请退款", "今天也晚点"],
  ],
  [
    ["верните деньги", "где мои деньги", "деньги не пришли"],
    ["паром опоздал", "опять опоздали", "опоздал на час"],
    ["что с деньгами", "опоздаем снова"],
  ],
])("learns in any script (%#)", async (refunds, delays, unseen) => {
  const coded = [...refunds, ...delays].map((text, at) => ({ text, code: Number(at >= 3), copyGroup: at }));
  const { predict } = await trainClassifier(coded, unseen, 2);
  expect(unseen.map((text) => predict({ text }).code)).toEqual([0, 1]);
  expect(predict({ text: "" }).probability).toBeGreaterThanOrEqual(0.5);
});
