import { expect, onTestFinished, test, vi } from "vitest";
import { loadClassifier } from "../../shared/analysers/transformers/classifier.ts";
import { classify, countClasses, identityOf } from "../../shared/operations/classify.ts";
import { withLabelRun } from "../../shared/operations/labels/run.ts";
import { UNFINISHED_LABELS } from "../../shared/storage/lake/label-files.ts";
import { start } from "../support/cli.ts";
import { inProcess } from "../support/in-process.ts";
import { descriptions, query } from "../support/labels.ts";
import { folderOf, modelFiles } from "./tiny-model.ts";

const csvOf = (texts) => `id,text\n${texts.map((text, at) => `${at + 1},${text}`).join("\n")}`;
const topics = (options) =>
  folderOf(modelFiles(["refund", "delay", "food"], { money: [2, 0, 0], late: [0, 2, 0] }, options), "topics");
const rowsOf = (ports) =>
  query(ports, "SELECT text, name, value, score FROM labels JOIN posts USING (key) ORDER BY text, name");

test("each selected post gets its likeliest class", async () => {
  const { load, command, ports } = await inProcess();
  await load(csvOf(["ferry late", "ferry money", "bus late"]));
  const result = await command.json("classify", "--model", topics(), "--as", "reason", "--words", "ferry");
  expect(result).toMatchObject({ name: "reason", posts: 2, model: expect.stringMatching(/^topics@[0-9a-f]{40}$/) });
  expect(result.classes).toEqual([
    { name: "delay", posts: 1 },
    { name: "refund", posts: 1 },
    { name: "food", posts: 0 },
  ]);
  const score = expect.closeTo(Math.E ** 2 / (Math.E ** 2 + 2), 4);
  expect(await rowsOf(ports)).toEqual([
    { text: "ferry late", name: "reason", value: "delay", score },
    { text: "ferry money", name: "reason", value: "refund", score },
  ]);
  expect(await descriptions(ports)).toMatchObject([{ method: expect.stringContaining("text classifier topics") }]);
});

test("a model with several labels at once gives a score for each", async () => {
  const { load, command, ports } = await inProcess();
  await load(csvOf(["fool and doom", "hello"]));
  const words = { "[CLS]": [-2, -2], fool: [5, 0], doom: [0, 3] };
  const files = modelFiles(["insult", "Severe threat"], words, {
    config: { problem_type: "multi_label_classification" },
  });
  const { stdout } = await command.run(["classify", "--model", folderOf(files), "--as", "abuse"]);
  expect(stdout).toMatch(/abuse\.severe_threat\W+1\W+50\.0%/);
  const chance = (logit) => expect.closeTo(1 / (1 + Math.exp(-logit)), 3);
  expect((await rowsOf(ports)).map(({ name, value, score }) => [name, value, score])).toEqual([
    ["abuse", "insult", chance(3)],
    ["abuse.insult", "yes", chance(3)],
    ["abuse.severe_threat", "yes", chance(1)],
    ["abuse", "none", chance(2)],
    ["abuse.insult", "no", chance(-2)],
    ["abuse.severe_threat", "no", chance(-2)],
  ]);
});

test("a run that is killed goes on from what it had saved", async () => {
  const { load, command, ports } = await inProcess();
  await load(csvOf(Array.from({ length: 1500 }, (_, at) => `${at % 3 ? "late" : "money"} ${at}`)));
  const slow = topics({ slow: 1000 });
  const saved = () => ports.blobs.list(UNFINISHED_LABELS);
  const killed = start(command.args(["classify", "--model", slow, "--as", "reason"]));
  onTestFinished(() => killed.child.kill("SIGKILL"));
  await vi.waitFor(async () => expect(await saved()).not.toEqual([]), { timeout: 60_000, interval: 100 });
  killed.child.kill("SIGKILL");
  await killed.done;
  expect(await descriptions(ports)).toEqual([]);

  // The rest is scored by a quick copy of the model, under the slow one's identity.
  const classifier = { ...(await loadClassifier(slow)), scoresOf: vi.fn((await loadClassifier(topics())).scoresOf) };
  const request = { name: "reason", command: "classify", filter: {}, resume: identityOf(classifier) };
  await withLabelRun(ports, request, (run) => classify(run, classifier));
  expect(classifier.scoresOf.mock.calls.length).toBeLessThan(1500);
  expect((await countClasses(ports, "reason", classifier)).map(({ posts }) => posts)).toEqual([1000, 500, 0]);
});
