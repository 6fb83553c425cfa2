// Turns posts into the numbers that a student learns from, with the tokenisers that the product itself uses.
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { englishTokeniser } from "../../../shared/analysers/sentiment/english/tokens.ts";
import { eachSlot } from "../../../shared/analysers/sentiment/model.ts";
import type { Tokeniser } from "../../../shared/analysers/sentiment/token.ts";
import { tokeniser } from "../../../shared/analysers/sentiment/tokens.ts";
import { seeded } from "../random.ts";
import { wordKnowledge } from "./english-words.ts";
import { madeUpPosts } from "./templates.ts";
import { type Vocabulary, vocabularyOf } from "./vocabulary.ts";

interface Example {
  text: string;
  lang: string;
  set: string;
}

const LINES_A_TEMPLATE = 10;

const bytesOf = (numbers: Int32Array | Float32Array): string => Buffer.from(numbers.buffer).toString("base64");

function featuresOf(text: string, tokensOf: Tokeniser): object {
  const tokens = tokensOf(text);
  const slots: number[] = [];
  const values: number[] = [];
  eachSlot(tokens, (slot, value) => {
    slots.push(slot);
    values.push(value);
  });
  return {
    slots: bytesOf(Int32Array.from(slots)),
    values: bytesOf(Float32Array.from(values)),
    entries: tokens.flatMap(({ word }) => word.entries),
    contexts: tokens.flatMap(({ word, context }) => word.entries.map(() => context)),
  };
}

/** Reads the teacher's posts.jsonl and pieces.json, and writes features/LANG.json for each language. */
export function writeFeatures(work: string, vectorFile: string, languages: readonly string[]): void {
  const read = (name: string): string => readFileSync(join(work, name), "utf8");
  const encoderPieces: string[] = JSON.parse(read("pieces.json"));
  const templated = madeUpPosts(LINES_A_TEMPLATE, seeded(1)).map((post) => ({ ...post, lang: "en", set: "templates" }));
  const judged = read("posts.jsonl").trimEnd().split("\n");
  const all: Example[] = [...judged.map((line) => JSON.parse(line)), ...templated];
  mkdirSync(join(work, "features"), { recursive: true });

  for (const lang of languages) {
    const posts = all.filter((post) => post.lang === lang);
    const texts = posts.filter((post) => !("validation" in post)).map(({ text }) => text);
    const english = lang === "en" ? wordKnowledge(vectorFile, texts) : undefined;
    const vocabulary: Vocabulary = english
      ? new Map(english.vocabulary.map((word) => [word, word]))
      : vocabularyOf(texts, encoderPieces);
    const ranks = new Map([...vocabulary.keys()].map((entry, rank) => [entry, rank]));
    const tokensOf = (english ? englishTokeniser : tokeniser)(ranks);
    const features = {
      vocabulary: [...vocabulary],
      facts: english?.facts.map(bytesOf),
      posts: posts.map(({ text, ...post }) => ({ ...post, ...featuresOf(text, tokensOf) })),
    };
    writeFileSync(join(work, "features", `${lang}.json`), JSON.stringify(features));
  }
}
