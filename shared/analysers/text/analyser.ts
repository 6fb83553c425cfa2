import type { TextFeatures } from "../../model/post.ts";
import { lazy } from "../../util/lazy.ts";
import { hashOf, slotOf } from "../hash.ts";
import { type SwearChanges, swearingByLanguage } from "../profanity/by-language.ts";
import { findSwears, type JudgedToken, type Match, type Swearing } from "../profanity/find.ts";
import { NO_SWEARS } from "../profanity/spotter.ts";
import type { Spelling } from "../profanity/swear-list.ts";
import { lemmaOf } from "./english.ts";
import { FragmentReader } from "./fragments.ts";
import { wordsIn } from "./languages/index.ts";
import { type ListChanges, Noise } from "./noise.ts";
import { type Token, tokenise } from "./tokens.ts";

export interface TextSettings {
  swearWords?: SwearChanges;
  noiseWords?: ListChanges;
}

export interface SwearExplanation {
  /** As it was written. */
  text: string;
  word: string;
  spelling: Spelling;
  /** Why it does not count. */
  excuse?: string;
}

interface ReadToken extends JudgedToken {
  noise: boolean;
  /** A hash of its lemma. */
  slot: number;
}

/** What lies between two spaces. */
interface AnalysedFragment {
  tokens: ReadToken[];
  clean: string;
}

const LONGEST_TOPIC = 60;
const SLOT_BITS = 12;

const wordless = (kind: Token["kind"], raw: string): ReadToken => ({
  kind,
  raw,
  word: "",
  lemma: "",
  swears: NO_SWEARS,
  phrases: undefined,
  noise: true,
  slot: 0,
});

const wordlessFragment = (kind: Token["kind"]): AnalysedFragment => ({ tokens: [wordless(kind, "")], clean: "" });
const LINE_BREAK = wordlessFragment("punctuation");
const LINK = wordlessFragment("link");
const MENTION = wordlessFragment("mention");

function fixedFragment(text: string): AnalysedFragment | undefined {
  if (text === "\n") return LINE_BREAK;
  if (text[0] === "h" && /^https?:\/\//.test(text)) return LINK;
  return text[0] === "@" && /^@(?![s5]{2})\w+:?$/i.test(text) ? MENTION : undefined;
}

function read(
  text: string,
  reader: FragmentReader<AnalysedFragment>,
  lang?: string,
): { tokens: ReadToken[]; clean_text: string } {
  const tokens: ReadToken[] = [];
  const clean: string[] = [];
  for (const fragment of reader.fragmentsOf(text, lang)) {
    for (const token of fragment.tokens) tokens.push(token);
    if (fragment.clean) clean.push(fragment.clean);
  }
  return { tokens, clean_text: clean.join(" ") };
}

/** Clean text, lemmas, topics and swear words, from one pass over a post. */
export class TextAnalyser {
  readonly #swearingIn: (lang: string | undefined) => Swearing | undefined;
  readonly #noise: Noise;
  /** For each hash of a lemma, the last post that had it. Only a post that has a hash twice can have a repeated topic. */
  readonly #lastSeen = new Float64Array(2 ** SLOT_BITS);
  #posts = 0;
  readonly #english = lazy(() => new FragmentReader((text) => fixedFragment(text) ?? this.#readEnglish(text)));
  readonly #foreign = lazy(
    () => new FragmentReader((text, lang) => fixedFragment(text) ?? this.#readForeign(text, lang)),
  );

  constructor({ swearWords, noiseWords }: TextSettings = {}) {
    this.#swearingIn = swearingByLanguage(swearWords);
    this.#noise = new Noise(noiseWords);
  }

  /** Only English has lemmas: in another language each word stands for itself. One with no swear list gets no count. */
  analyse(text: string, lang: string | undefined): TextFeatures {
    const { tokens, clean_text } = this.#read(text, lang);
    const swearing = this.#swearingIn(lang);
    if (!swearing) return { clean_text, ...this.#lemmasAndTopics(tokens, []) };
    const counted = findSwears(tokens, swearing).filter(({ excuse }) => !excuse);
    const { lemmas, topics } = this.#lemmasAndTopics(tokens, counted);
    return { clean_text, lemmas, topics, swear_count: counted.length, swear_words: counted.map(({ word }) => word) };
  }

  /** Everything in a text that reads as a swear word of its language, with how it was spelt and whether it counts. */
  explainSwears(text: string, lang = "en"): SwearExplanation[] {
    const swearing = this.#swearingIn(lang);
    if (!swearing) return [];
    const { tokens } = this.#read(text, lang);
    return findSwears(tokens, swearing).map(({ start, end, ...match }) => ({
      text: tokens
        .slice(start, end)
        .map(({ raw }) => raw)
        .join(" "),
      ...match,
    }));
  }

  #read(text: string, lang: string | undefined): ReturnType<typeof read> {
    return lang === "en" ? read(text, this.#english()) : read(text, this.#foreign(), lang);
  }

  #tokenise(fragment: string, lang: string): ReturnType<typeof tokenise> {
    const swearing = this.#swearingIn(lang);
    return tokenise(fragment, swearing && ((run) => swearing.inWord(run).length > 0));
  }

  #swearsIn({ kind, raw, word }: Token, lang: string): ReadToken["swears"] {
    return (word && this.#swearingIn(lang)?.inWord(raw, kind === "hashtag")) || NO_SWEARS;
  }

  #readEnglish(fragment: string): AnalysedFragment {
    const { tokens, clean } = this.#tokenise(fragment, "en");
    return { tokens: tokens.map((token) => this.#judgeEnglish(token)), clean };
  }

  #readForeign(fragment: string, lang: string): AnalysedFragment {
    const { tokens, clean } = this.#tokenise(fragment, lang);
    return {
      tokens: wordsIn(lang, tokens).map((token) => this.#judged(token, token.word, this.#swearsIn(token, lang), lang)),
      clean,
    };
  }

  #judgeEnglish(token: Token): ReadToken {
    const { kind, word } = token;
    const swears = this.#swearsIn(token, "en");
    if (kind !== "word") return this.#judged(token, word, swears);
    const plain = swears.find(({ spelling }) => spelling !== "compound")?.word;
    return this.#judged(token, plain ?? lemmaOf(word), swears);
  }

  #judged({ kind, raw, word, isAffix }: Token, lemma: string, swears: ReadToken["swears"], lang = "en"): ReadToken {
    if (!word) return wordless(kind, raw);
    const noise = isAffix || word.length > LONGEST_TOPIC || this.#noise.has(word, lemma, lang);
    const phrases = this.#swearingIn(lang)?.phrasesAt({ word, lemma });
    return { kind, raw, word, lemma, swears, phrases, noise, slot: slotOf(hashOf(lemma), SLOT_BITS) };
  }

  #lemmasAndTopics(tokens: ReadToken[], swears: Match[]): Pick<TextFeatures, "lemmas" | "topics"> {
    const swearing = swears.length > 0 ? new Uint8Array(tokens.length) : undefined;
    for (const { start, end } of swears) swearing?.fill(1, start, end);
    const lemmas: string[] = [];
    const topics: string[] = [];
    const post = ++this.#posts;
    let repeats = false;
    let previous = "";
    for (let at = 0; at < tokens.length; at++) {
      const token = tokens[at] as ReadToken;
      const isSwear = swearing?.[at] === 1;
      // An excused word, such as the name Dicks, is not an inflection of the swear word.
      const lemma = token.swears.length > 0 && !isSwear ? token.word : token.lemma;
      if (lemma !== "") lemmas.push(lemma);
      if (token.noise || isSwear) {
        if (token.raw !== "-") previous = "";
        continue;
      }
      repeats ||= this.#lastSeen[token.slot] === post || token.swears.length > 0;
      this.#lastSeen[token.slot] = post;
      topics.push(lemma);
      // A pair keeps its words as they were written: "star wars", not "star war".
      const pair = previous !== "" && token.kind === "word" ? `${previous} ${token.word}` : undefined;
      if (pair !== undefined && !this.#noise.hasPair(pair)) topics.push(pair);
      previous = token.kind === "word" ? token.word : "";
    }
    return { lemmas, topics: repeats ? [...new Set(topics)] : topics };
  }
}

const analysers = new WeakMap<TextSettings, TextAnalyser>();

/** One analyser for each settings object, so that its caches last from batch to batch. */
export function textAnalyser(settings: TextSettings): TextAnalyser {
  const analyser = analysers.get(settings) ?? new TextAnalyser(settings);
  analysers.set(settings, analyser);
  return analyser;
}
