import { isEnglish, lemmaOf, wordsOf } from "../text/english.ts";
import type { ListChanges } from "../text/noise.ts";
import { entryWords } from "../text/tokens.ts";
import type { Strength } from "./compounds.ts";
import { fold, skeleton, slipsOf, smallSlipsOf, squeeze } from "./disguises.ts";
import {
  INNOCENT_PHRASES,
  LOOKALIKE_WORDS,
  SLIPPED_IN_COMPOUNDS,
  SURE_STEMS,
  SWEAR_PHRASES,
  SWEAR_WORDS,
  WEAK_FORMS,
  WHOLE_FORMS,
} from "./lexicon.ts";

export type Spelling = "listed" | "stretched" | "disguised" | "masked" | "misspelt" | "compound" | "spaced" | "phrase";

export interface Swear {
  /** Its plain form. */
  word: string;
  spelling: Spelling;
}

export interface Phrase {
  words: string[];
  /** What it counts as. Left out for a phrase that is innocent. */
  plain?: string;
}

const FUCK_IN_SLANG = /^f(?:u[kq]|k)/;

/** Other slips turn up in names, as "shti" does in Shtisel, and so count only beside an insult. */
const UNMISTAKABLE_SLIP = /^(?:f|b|siht)/;

function inflections(word: string): string[] {
  if (!/^[a-z]{3,}$/.test(word)) return [];
  const stems = word.endsWith("e") ? [word.slice(0, -1)] : [word, word + word.at(-1)];
  const forms = [
    `${word}s`,
    `${word}es`,
    ...stems.flatMap((stem) => wordsOf("ed ing in er ers").map((end) => stem + end)),
  ];
  // "cow" gives "cows", but not "cower".
  return forms.filter((form) => !isEnglish(form) || lemmaOf(form) === word);
}

export function addTo<Value>(map: Map<string, Value[]>, key: string, value: Value): void {
  const values = map.get(key);
  if (values) values.push(value);
  else map.set(key, [value]);
}

/** The swear words in force, indexed for each way of spelling them. */
export class SwearList {
  /** Form to plain form. */
  readonly forms = new Map<string, string>();
  readonly slang = new Map<string, string>();
  readonly allowed = new Set<string>(LOOKALIKE_WORDS);
  readonly #added = new Set<string>();
  readonly bySqueeze = new Map<string, string[]>();
  readonly bySkeleton = new Map<string, string>();
  readonly slips = new Map<string, string>();
  /** The forms that are looked for in compounds and behind masks, also by their first letter and first three. */
  readonly parts = new Set<string>();
  readonly partsByInitial = new Map<string, string[]>();
  readonly #partStarts = new Map<string, string[]>();
  /** Slips that are looked for in compounds, each with its form. */
  readonly #slippedParts = new Map<string, string>();
  readonly #phrases = new Map<string, Phrase[]>();
  readonly innocentRuns: string[] = [];

  constructor({ add = [], allow = [], replace }: ListChanges = {}) {
    const wanted = replace && new Set(replace.map(fold));
    const inForce = (plain: string): boolean => !wanted || wanted.has(plain);
    for (const [plain, forms = "", slang] of SWEAR_WORDS.filter(([plain]) => inForce(plain))) {
      for (const form of [plain, ...wordsOf(forms)]) if (form) this.forms.set(form, plain);
      for (const form of slang ? wordsOf(slang) : [])
        if (!isEnglish(form) || form.length < 6) this.slang.set(form, plain);
    }
    const phrases = [...(replace ?? []), ...add].filter((entry) => !this.#addWord(fold(entry)));
    for (const entry of allow.map(fold)) this.allowed.add(entry);
    this.#index();

    for (const phrase of allow) this.#addPhrase(phrase, undefined);
    for (const phrase of phrases) this.#addPhrase(phrase, entryWords(phrase).join(" "));
    for (const phrase of INNOCENT_PHRASES) this.#addPhrase(phrase, undefined);
    for (const [phrase, plain] of SWEAR_PHRASES) if (inForce(plain)) this.#addPhrase(phrase, plain);
    for (const list of this.#phrases.values()) list.sort((a, b) => b.words.length - a.words.length);
  }

  #addWord(entry: string): boolean {
    if (/\s/.test(entry)) return false;
    const word = entry.replace(/^#/, "");
    const plain = this.forms.get(word) ?? word;
    for (const form of [word, ...inflections(word)]) if (!this.forms.has(form)) this.forms.set(form, plain);
    this.#added.add(word);
    this.allowed.delete(word);
    return true;
  }

  #addPhrase(phrase: string, plain: string | undefined): void {
    const written = entryWords(phrase);
    const words = written.map((word) => this.forms.get(word) ?? lemmaOf(word));
    if (words.length < 2) return;
    addTo(this.#phrases, words[0] as string, { words, plain: plain && this.allowed.has(plain) ? undefined : plain });
    if (!plain) this.innocentRuns.push(written.join(""));
    else if (!this.forms.has(written.join(""))) this.forms.set(written.join(""), plain);
  }

  #index(): void {
    for (const form of [...this.forms.keys(), ...this.slang.keys()]) {
      if (form.length > 2) addTo(this.bySqueeze, squeeze(form), form);
    }
    for (const [form, plain] of this.forms) {
      if (WHOLE_FORMS.has(form) || !/^[a-z]{3,}$/.test(form)) continue;
      this.parts.add(form);
      addTo(this.partsByInitial, form[0] as string, form);
      addTo(this.#partStarts, form.slice(0, 3), form);
      if (form.length < 4) continue;
      if (!WEAK_FORMS.has(form)) this.bySkeleton.set(skeleton(form), form);
      this.#indexSlips(form, plain);
    }
  }

  #indexSlips(form: string, plain: string): void {
    const isMain = !WEAK_FORMS.has(form) && (form === plain || form === `${plain}ing` || form === `${plain}ed`);
    const slips =
      isMain || form.length > 8 ? slipsOf(form) : form === plain || form.length > 5 ? smallSlipsOf(form) : [];
    for (const slip of slips) if (slip.length > 3 && (isMain || !this.slips.has(slip))) this.slips.set(slip, form);
    if (!SLIPPED_IN_COMPOUNDS.has(form)) return;
    for (const slip of smallSlipsOf(form).filter((slip) => !isEnglish(slip))) {
      this.#slippedParts.set(slip, form);
      addTo(this.#partStarts, slip.slice(0, 3), slip);
    }
  }

  /** The phrases that start with a lemma or a plain form, longest first. */
  phrasesFrom(first: string): readonly Phrase[] | undefined {
    return this.#phrases.get(first);
  }

  /** Whether the user listed this very word, which then counts in any context. */
  isAdded(word: string): boolean {
    return this.#added.has(word);
  }

  /** An empty list if the settings allow the form, and undefined if it is no swear word. */
  found(form: string | undefined, spelling: Spelling): Swear[] | undefined {
    if (form === undefined) return undefined;
    const word = this.forms.get(this.#slippedParts.get(form) ?? form) ?? this.slang.get(form);
    if (word === undefined) return undefined;
    return this.allowed.has(word) || this.allowed.has(form) ? [] : [{ word, spelling }];
  }

  holdsPart(text: string): boolean {
    for (let at = 0; at < text.length - 2; at++) {
      if (this.#partStarts.get(text.slice(at, at + 3))?.some((form) => text.startsWith(form, at))) return true;
    }
    return false;
  }

  strengthOf(part: string): Strength | undefined {
    if (this.parts.has(part)) {
      // A user's word is weak, because it may turn up inside innocent words that nobody has checked.
      return WEAK_FORMS.has(part) || (this.#added.has(this.forms.get(part) as string) && !SURE_STEMS.test(part))
        ? "weak"
        : "strong";
    }
    if (this.#slippedParts.has(part)) return part.length > 3 && UNMISTAKABLE_SLIP.test(part) ? "strong" : "slang";
    return FUCK_IN_SLANG.test(part) && (this.slang.has(part) || this.forms.has(part)) ? "slang" : undefined;
  }
}
