import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { loadClassifier } from "../../shared/analysers/transformers/classifier.ts";
import { loadEncoder } from "../../shared/analysers/transformers/encoder.ts";
import { loadMoodModel } from "../../shared/analysers/transformers/mood.ts";
import { InputError } from "../../shared/util/errors.ts";
import { scratch } from "../support/cli.ts";
import { COMMIT, standInHub } from "./stand-in-hub.ts";
import { folderOf, MOODS, moodFiles } from "./tiny-model.ts";

const PLAIN_WORDS = { love: "positive", great: "positive", hate: "negative", awful: "negative" };
const without = (files, path) => Object.fromEntries(Object.entries(files).filter(([each]) => each !== path));
const moodsOf = async (files, texts) => {
  const { moodOf } = await loadMoodModel(folderOf(files));
  return Promise.all(texts.map(async (text) => (await moodOf(text)).sentiment));
};

test("a model is downloaded once, with progress, and then works with no network", async () => {
  const hub = await standInHub({ "acme/mood": moodFiles() });
  const downloads = [];
  const first = await loadClassifier("acme/mood", { onProgress: (download) => downloads.push(download) });
  expect(first).toMatchObject({ name: "acme/mood", revision: COMMIT, labels: MOODS });
  const { length } = moodFiles()["onnx/model.onnx"];
  expect(downloads.at(-1)).toEqual({ model: "acme/mood", file: "onnx/model.onnx", bytes: length, total: length });

  hub.close();
  const again = await loadClassifier("https://huggingface.co/acme/mood");
  expect(await again.scoresOf("sunny")).toEqual(await first.scoresOf("sunny"));
});

test("a repository's code is neither downloaded nor run", async () => {
  const trace = join(scratch(), "ran");
  const code = `require("node:fs").writeFileSync(${JSON.stringify(trace)}, "")`;
  const config = { auto_map: { AutoModel: "modeling.Custom" } };
  const files = { ...moodFiles({ config }), "modeling.js": code, "modeling.py": "", "pytorch_model.bin": "" };
  const hub = await standInHub({ "acme/custom": files });
  await loadClassifier("acme/custom");
  await loadClassifier(folderOf(files));
  expect(hub.requests.filter((request) => /modeling|pytorch/.test(request))).toEqual([]);
  expect(existsSync(trace)).toBe(false);
});

test("a download that breaks off leaves nothing behind, and the next one works", async () => {
  const hub = await standInHub({ "acme/mood": moodFiles() });
  hub.cutsDownloads = true;
  await expect(loadClassifier("acme/mood")).rejects.toThrow(/acme\/mood could not be downloaded/);
  expect(readdirSync(hub.cache)).toEqual([]);
  hub.cutsDownloads = false;
  await expect(Promise.all([loadClassifier("acme/mood"), loadClassifier("acme/mood")])).resolves.toHaveLength(2);
});

test.each([
  ["no such model", () => "acme/absent", /has no model of that name, or refuses it \(HTTP 404\)/],
  ["no such folder", () => "./no/such/folder", /There is no folder/],
  ["a file", () => join(folderOf(moodFiles()), "config.json"), /Give the folder/],
  ["no ONNX file", () => "acme/torch", /acme\/torch has no ONNX file.*optimum-cli export onnx --model acme\/torch/s],
  ["no tokenizer", () => folderOf(without(moodFiles(), "tokenizer.json")), /has no tokenizer\.json/],
  ["a damaged config", () => folderOf({ ...moodFiles(), "config.json": "{" }), /config\.json of .* could not be read/],
  ["a damaged network", () => folderOf({ ...moodFiles(), "onnx/model.onnx": "oops" }), /could not be run/],
  ["an encoder", () => folderOf(moodFiles({ output: "last_hidden_state", perWord: true })), /vectors and no classes/],
  ["a tagger of words", () => folderOf(moodFiles({ perWord: true })), /an answer for each word/],
  ["a judge of pairs", () => folderOf(moodFiles({ labels: ["entailment", "neutral", "no"] })), /compares two texts/],
  [
    "too few names",
    () => folderOf(moodFiles({ config: { id2label: { 0: "a", 1: "b" } } })),
    /names 2 classes, but its ONNX file has 3/,
  ],
])("%s is refused with the cause", async (_, name, cause) => {
  await standInHub({ "acme/torch": { ...without(moodFiles(), "onnx/model.onnx"), "model.safetensors": "" } });
  const error = await loadClassifier(name()).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(InputError);
  expect(error.message).toMatch(cause);
});

test("a classifier is refused as an encoder", async () => {
  await expect(loadEncoder(folderOf(moodFiles()))).rejects.toThrow(/is not a sentence encoder/);
});

test.each([
  [{ labels: ["Negative", "Neutral", "Positive"] }],
  [{ labels: ["LABEL_0", "LABEL_1", "LABEL_2"], words: PLAIN_WORDS }],
  [{ config: { id2label: undefined }, onnx: "model.onnx" }],
  [{ labels: ["-1", "0", "1"], onnx: "onnx/model_quantized.onnx" }],
  [{ moods: ["positive", "negative", "neutral"], labels: ["POS", "NEG", "NEU"] }],
  [{ moods: ["neutral", "positive", "negative"], labels: ["neutre", "positif", "négatif"] }],
])("mood classes are known in any spelling and order: %j", async (options) => {
  expect(await moodsOf(moodFiles(options), ["gloomy", "Tuesday", "SUNNY"])).toEqual(MOODS);
});

test("a model whose classes are not the three moods is refused", async () => {
  const reversed = { moods: MOODS.toReversed(), labels: ["LABEL_0", "LABEL_1", "LABEL_2"], words: PLAIN_WORDS };
  await expect(moodsOf(moodFiles(reversed), [])).rejects.toThrow(/calls praise LABEL_0 and complaints LABEL_2/);
  await expect(moodsOf(moodFiles({ moods: ["negative", "positive"] }), [])).rejects.toThrow(
    /cannot give mood: its classes are negative, positive/,
  );
  await expect(moodsOf(moodFiles({ labels: ["negligent", "neutral", "possible"] }), [])).rejects.toThrow(/cannot give/);
});

test("a mood's score is the chance of positive less that of negative", async () => {
  const { moodOf } = await loadMoodModel(folderOf(moodFiles(), "my model"));
  const score = Number(((Math.E ** 3 - 1) / (1 + Math.E + Math.E ** 3)).toFixed(3));
  expect(await moodOf("sunny")).toEqual({ sentiment: "positive", sentiment_score: score, scored_by: "my model" });
});

test("a mood model sees mentions as @user and links as http", async () => {
  const files = moodFiles({ words: { user: "positive", http: "negative" } });
  const texts = ["Hi\n@gloomy.bsky.social!", "See https://example.com/sunny/sunny", "gloomy@example.com"];
  expect(await moodsOf(files, texts)).toEqual(["positive", "negative", "negative"]);
});

test("a long text is cut to what the model takes, and keeps its closing token", async () => {
  const files = moodFiles({ config: { model_type: "roberta", max_position_embeddings: 12 } });
  const after = (words) => `${"word ".repeat(words)}sunny${" word".repeat(100_000)}`;
  expect(await moodsOf(files, [after(7), after(8)])).toEqual(["positive", "neutral"]);
  const { scoresOf } = await loadClassifier(folderOf(files));
  expect(await scoresOf(after(8))).toEqual(await scoresOf("word"));
});
