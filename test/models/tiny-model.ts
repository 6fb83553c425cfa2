// Invented ONNX models that are small enough to write out: each word has a vector, and a text's logits are their sum.
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { scratch } from "../support/cli.ts";

// ONNX is Protocol Buffers. A message is written here as { field number: value or values }, numbered as in onnx.proto.
const varint = (value) => (value < 128 ? [value] : [(value % 128) + 128, ...varint(Math.floor(value / 128))]);
const message = (fields) =>
  Buffer.concat(
    Object.entries(fields).flatMap(([number, values]) =>
      [values].flat().map((value) => {
        if (typeof value === "number") return Buffer.from([...varint(number * 8), ...varint(value)]);
        const bytes = Buffer.from(value);
        return Buffer.concat([Buffer.from([...varint(number * 8 + 2), ...varint(bytes.length)]), bytes]);
      }),
    ),
  );

const [FLOAT, INT64, INT_ATTRIBUTE] = [1, 7, 2];
const floats = (name, dims, values) => message({ 1: dims, 2: FLOAT, 8: name, 9: Float32Array.from(values).buffer });
const integers = (name, values) =>
  message({ 1: values.length, 2: INT64, 8: name, 9: BigInt64Array.from(values, BigInt).buffer });
const variable = (name, type) => message({ 1: name, 2: message({ 1: message({ 1: type }) }) });
const node = (operator, inputs, output, attributes = []) =>
  message({ 1: inputs, 2: output, 4: operator, 5: attributes });
const DROP_AXES = message({ 1: "keepdims", 3: 0, 20: INT_ATTRIBUTE });

function onnxOf(table, { output, perWord, slow }) {
  const side = slow ?? 1;
  const nodes = [
    node("Gather", ["table", "input_ids"], "words"),
    perWord ? node("Identity", "words", "sum") : node("ReduceSum", ["words", "axis"], "sum", DROP_AXES),
    // A product of two matrices of zeros, `slow` rows by `slow` columns, which takes time and changes nothing.
    node("ReduceSum", "sum", "total", DROP_AXES),
    node("Sub", ["total", "total"], "zero"),
    node("Expand", ["zero", "square"], "zeros"),
    node("MatMul", ["zeros", "zeros"], "product"),
    node("ReduceSum", "product", "nothing", DROP_AXES),
    node("Add", ["sum", "nothing"], output),
  ];
  const constants = [
    floats("table", [table.length, table[0].length], table.flat()),
    integers("axis", [1]),
    integers("square", [side, side]),
  ];
  const graph = message({
    1: nodes,
    2: "tiny",
    5: constants,
    11: variable("input_ids", INT64),
    12: variable(output, FLOAT),
  });
  return message({ 1: 8, 7: graph, 8: message({ 2: 13 }) });
}

const SPECIAL = ["[UNK]", "[CLS]", "[SEP]"];

/** A model's files by path. `words` gives the logits of each word, and may name the closing token, `[SEP]`. */
export function modelFiles(labels, words, { config, output = "logits", onnx = "onnx/model.onnx", ...shape } = {}) {
  const vocabulary = [...new Set([...SPECIAL, ...Object.keys(words)])];
  const table = vocabulary.map((word) => words[word] ?? labels.map(() => 0));
  const tokenizer = {
    added_tokens: SPECIAL.map((content, id) => ({ id, content, special: true })),
    normalizer: { type: "Lowercase" },
    pre_tokenizer: { type: "BertPreTokenizer" },
    post_processor: { type: "BertProcessing", cls: ["[CLS]", 1], sep: ["[SEP]", 2] },
    decoder: null,
    model: {
      type: "WordPiece",
      unk_token: "[UNK]",
      vocab: Object.fromEntries(vocabulary.map((word, id) => [word, id])),
    },
  };
  return {
    "config.json": JSON.stringify({ model_type: "invented", id2label: { ...labels }, ...config }),
    "tokenizer.json": JSON.stringify(tokenizer),
    "tokenizer_config.json": "{}",
    [onnx]: onnxOf(table, { output, ...shape }),
  };
}

export function folderOf(files, name = "tiny") {
  const folder = join(scratch(), name);
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content);
  }
  return folder;
}

export const MOODS = ["negative", "neutral", "positive"];

/** It reads "gloomy" as negative, "sunny" as positive and the rest as neutral, whatever the order of `moods`. */
export function moodFiles({ moods = MOODS, labels = moods, words = {}, ...options } = {}) {
  const only = (mood, logit) => moods.map((each) => (each === mood ? logit : 0));
  const leanings = { gloomy: "negative", sunny: "positive", ...words };
  const logits = Object.fromEntries(Object.entries(leanings).map(([word, mood]) => [word, only(mood, 3)]));
  return modelFiles(labels, { ...logits, "[SEP]": only("neutral", 1) }, options);
}
