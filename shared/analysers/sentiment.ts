import type { Mood } from "../model/post.ts";
import { readModel } from "./model-file.ts";
import { englishTokeniser } from "./sentiment/english/tokens.ts";
import { hasMood } from "./sentiment/languages.ts";
import { SentimentModel, type SentimentModelFile } from "./sentiment/model.ts";
import { NEGATED, type Token, type Tokeniser } from "./sentiment/token.ts";
import { tokeniser } from "./sentiment/tokens.ts";
import { Vocabulary } from "./vocabulary.ts";

export interface MoodExplanation extends Mood {
  /** The words that moved the score most, strongest first. A weight above 0 pulls towards positive. */
  words: { word: string; weight: number }[];
}

const SCORED_BY = "tattletale";
const WORDS_WEIGHED = 500;
const WORDS_SHOWN = 8;
const LEAST_WEIGHT = 0.03;

const rounded = (score: number): number => Math.round(score * 1000) / 1000 + 0;

class MoodReader {
  readonly #model: SentimentModel;
  readonly #tokensOf: Tokeniser;

  constructor(lang: string) {
    const file = readModel<SentimentModelFile>(`sentiment-${lang}`);
    this.#model = new SentimentModel(file);
    this.#tokensOf = (lang === "en" ? englishTokeniser : tokeniser)(new Vocabulary(file.vocabulary));
  }

  /** Its score is the chance that the text is positive less the chance that it is negative. */
  moodOf(text: string): Mood {
    return this.#moodOfTokens(this.#tokensOf(text));
  }

  /** Weighs each word by how far the score moves without it. */
  explain(text: string): MoodExplanation {
    const tokens = this.#tokensOf(text);
    const mood = this.#moodOfTokens(tokens);
    const names = tokens.map(({ written, context }) => (context === NEGATED ? `${written} (negated)` : written));
    const words = [...new Set(names.slice(0, WORDS_WEIGHED))]
      .filter((word) => word.trim() !== "")
      .map((word) => {
        const without = this.#moodOfTokens(tokens.filter((_, at) => names[at] !== word));
        return { word, weight: rounded(mood.sentiment_score - without.sentiment_score) };
      })
      .filter(({ weight }) => Math.abs(weight) >= LEAST_WEIGHT)
      .sort((a, b) => Math.abs(b.weight) - Math.abs(a.weight));
    return { ...mood, words: words.slice(0, WORDS_SHOWN) };
  }

  #moodOfTokens(tokens: readonly Token[]): Mood {
    if (!tokens.some(({ word }) => word.saysSomething))
      return { sentiment: "neutral", sentiment_score: 0, scored_by: SCORED_BY };
    const { negative, neutral, positive } = this.#model.chancesOf(tokens);
    const leaning = positive > negative ? "positive" : "negative";
    return {
      sentiment: neutral >= Math.max(negative, positive) ? "neutral" : leaning,
      sentiment_score: rounded(positive - negative),
      scored_by: SCORED_BY,
    };
  }
}

const readers = new Map<string, MoodReader>();

/** `lang` must be one of `MOOD_LANGUAGES`. */
export function moodReader(lang: string): MoodReader {
  const reader = readers.get(lang) ?? new MoodReader(lang);
  readers.set(lang, reader);
  return reader;
}

/** The mood of an English text. */
export const sentimentOf = (text: string): Mood => moodReader("en").moodOf(text);

export const explainSentiment = (text: string): MoodExplanation => moodReader("en").explain(text);

/** The mood of a text in any language. Undefined if the language is unknown or has no model. */
export const sentimentIn = (text: string, lang: string | undefined): Mood | undefined =>
  lang !== undefined && hasMood(text, lang) ? moodReader(lang).moodOf(text) : undefined;
