import { wordsOf } from "../../text/english.ts";
import type { ListChanges } from "../../text/noise.ts";
import { entryWords, type Token } from "../../text/tokens.ts";
import { maskTests, squeeze, stretches, unleet } from "../disguises.ts";
import type { JudgedToken, Swearing } from "../find.ts";
import { NO_SWEARS } from "../spotter.ts";
import { addTo, type Phrase, type Spelling, type Swear } from "../swear-list.ts";
import { BORROWED, BORROWED_HOMONYMS } from "./borrowed.ts";
import { bare, type Excuse, excuseFor } from "./contexts.ts";
import { expand, type Lexicon } from "./lexicon.ts";

const LONGEST_WORD = 60;
const HASHTAG_PARTS = /[_\d]+|(?<=\p{Ll})(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll})/u;
/** Letters hidden by symbols inside a word, or by two or more stars at its end. One star there is a correction. */
const MASKED = /^[a-z]+(?:(?:[*#%$&@!]+[a-z]+)+\**|\*{2,}|\.{2,}[a-z]{1,2})$/;

const formsOf = (patterns: string): string[] => wordsOf(patterns).flatMap(expand).map(bare).filter(Boolean);

/**
 * Swearing in a language other than English. There is no dictionary to tell a disguise from an innocent word, so
 * inflections are listed, and only disguises that no ordinary word has are seen through.
 */
export class ListedSwearing implements Swearing {
  /** Form to plain form. */
  readonly #forms = new Map<string, string>();
  readonly #bySqueeze = new Map<string, string[]>();
  readonly #byInitial = new Map<string, string[]>();
  readonly #stems: [plain: string, stem: RegExp][];
  readonly #anyStem: RegExp;
  readonly #phrases = new Map<string, Phrase[]>();
  readonly #excuses = new Map<string, Excuse[]>();
  readonly #lookalikes: Set<string>;
  readonly #allowed: Set<string>;

  constructor(lexicon: Lexicon, { add = [], allow = [], replace }: ListChanges = {}) {
    const wanted = replace && new Set(replace.map(bare));
    const inForce = <Value>(...lists: Readonly<Record<string, Value>>[]): [string, Value][] =>
      lists.flatMap((list) => Object.entries(list)).filter(([plain]) => !wanted || wanted.has(bare(plain)));
    this.#lookalikes = new Set(wordsOf(lexicon.lookalikes));
    this.#allowed = new Set(allow.map(bare));
    for (const [plain, forms] of inForce(lexicon.words, BORROWED.words))
      for (const form of [bare(plain), ...formsOf(forms)]) this.#addForm(form, plain);
    this.#stems = inForce(lexicon.stems, BORROWED.stems);
    this.#anyStem = new RegExp(this.#stems.map(([, { source }]) => source).join("|"));
    for (const homonym of [...lexicon.homonyms, ...BORROWED_HOMONYMS]) {
      const excuse = excuseFor(homonym);
      for (const form of formsOf(homonym.forms)) addTo(this.#excuses, form, excuse);
    }

    for (const phrase of allow) this.#addPhrase(entryWords(phrase), undefined);
    for (const entry of [...(replace ?? []), ...add]) this.#addEntry(entry);
    for (const [plain, phrases] of inForce(lexicon.phrases))
      for (const phrase of phrases.split(", ").flatMap(expand)) this.#addPhrase(phrase.split(" "), plain);
    for (const list of this.#phrases.values()) list.sort((a, b) => b.words.length - a.words.length);
  }

  #addForm(form: string, plain: string): void {
    if (this.#forms.has(form)) return;
    this.#forms.set(form, plain);
    addTo(this.#bySqueeze, squeeze(form), form);
    addTo(this.#byInitial, form[0] as string, form);
  }

  /** A user's word counts in any context. */
  #addEntry(entry: string): void {
    const written = entry.toLowerCase().replace(/^#/, "");
    const form = bare(written);
    const plain = this.#forms.get(form) ?? written;
    if (/\s/.test(form)) this.#addPhrase(entryWords(entry), plain);
    for (const each of [form.replace(/\s/g, ""), `${form}s`]) this.#addForm(each, plain);
    this.#excuses.delete(form);
    this.#lookalikes.delete(written);
  }

  #addPhrase(written: string[], plain: string | undefined): void {
    const words = written.map(bare);
    if (words.length < 2) return;
    addTo(this.#phrases, words[0] as string, {
      words,
      plain: plain && this.#allowed.has(bare(plain)) ? undefined : plain,
    });
  }

  inWord(raw: string, inHashtag = false): readonly Swear[] {
    const short = raw.length > LONGEST_WORD ? raw.replace(/(.)\1{3,}/g, "$1$1$1") : raw;
    if (short.length > LONGEST_WORD || this.#lookalikes.has(short.toLowerCase())) return NO_SWEARS;
    const text = bare(short);
    if (this.#allowed.has(text)) return NO_SWEARS;
    const found =
      this.#found(text, "listed") ?? (/^[a-z]+$/.test(text) ? this.#inLetters(text) : this.#inSymbols(text));
    return found ?? (inHashtag ? this.#inHashtagParts(short) : NO_SWEARS);
  }

  /** An empty list if the settings allow the form, and undefined if it is no swear word. */
  #found(form: string | undefined, spelling: Spelling, word = this.#forms.get(form ?? "")): Swear[] | undefined {
    if (form === undefined || word === undefined) return undefined;
    return this.#allowed.has(form) || this.#allowed.has(bare(word)) ? [] : [{ word, spelling }];
  }

  #inLetters(text: string): Swear[] | undefined {
    // A doubled letter often makes another word: "baisser", "sleet". It does not at the end, or as a vowel of a long word.
    const isDrawnOut = /(.)\1(?:\1|$)/.test(text) || (text.length > 6 && /([aeiou])\1/.test(text));
    const stretched = isDrawnOut && this.#bySqueeze.get(squeeze(text))?.find((form) => stretches(text, form));
    if (stretched && (stretched.length > 3 || /(.)\1\1/.test(text))) return this.#found(stretched, "stretched");
    const readings = isDrawnOut ? [text, text.replace(/(.)\1{2,}/g, "$1"), text.replace(/(.)\1{2,}/g, "$1$1")] : [text];
    const reading = readings.find((each) => this.#anyStem.test(each));
    const plain = reading && this.#stems.find(([, stem]) => stem.test(reading))?.[0];
    return plain ? this.#found(text, "compound", plain) : undefined;
  }

  #inSymbols(text: string): Swear[] | undefined {
    if (text.length < 4 && !text.includes("*")) return undefined;
    // Digits for letters, or punctuation between every two: "m1erda", "p.u.t.a".
    const readings = /^(?:[a-z][._-]){3,}[a-z]\.?$/.test(text) ? [text.replace(/[._-]/g, "")] : unleet(text);
    const hasLetters = text.replace(/[^a-z]/g, "").length * 2 >= text.replace(/[._-]/g, "").length;
    const disguised = hasLetters ? readings.find((reading) => this.#forms.has(reading)) : undefined;
    if (disguised) return this.#found(disguised, "disguised");
    if (!MASKED.test(text)) return undefined;
    const candidates = this.#byInitial.get(text[0] as string) ?? [];
    const [fits] = maskTests(text);
    const masked = fits && candidates.find(fits);
    if (masked) return this.#found(masked, "masked");
    // A compound with a vowel starred out, such as "Sch*ißwetter".
    if (!/^[a-z]+\*[a-z]+$/.test(text)) return undefined;
    const found = [..."ueaio"].map((vowel) => this.#inLetters(text.replace("*", vowel))).find(Boolean);
    return found?.map(({ word }) => ({ word, spelling: "masked" }));
  }

  /** A part has no context to show its sense, so homonyms and short forms are passed over. */
  #inHashtagParts(tag: string): readonly Swear[] {
    const parts = tag.split(HASHTAG_PARTS);
    if (parts.length < 2) return NO_SWEARS;
    return parts.flatMap((part) => (part.length > 2 && !this.#excuses.has(bare(part)) ? this.inWord(part) : []));
  }

  phrasesAt({ word }: Pick<JudgedToken, "word">): readonly Phrase[] | undefined {
    return this.#phrases.get(bare(word));
  }

  spells({ word, swears }: JudgedToken, wanted: string): boolean {
    return bare(word) === wanted || (swears[0] !== undefined && bare(swears[0].word) === wanted);
  }

  excuse(tokens: readonly Token[], at: number): string | undefined {
    const text = bare(tokens[at]?.word ?? "");
    const form = this.#forms.has(text)
      ? text
      : this.#bySqueeze.get(squeeze(text))?.find((each) => stretches(text, each));
    return this.#excuses
      .get(form ?? text)
      ?.map((excuse) => excuse(tokens, at))
      .find(Boolean);
  }
}
