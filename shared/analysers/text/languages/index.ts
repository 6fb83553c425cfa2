import type { Token } from "../tokens.ts";
import { arabic } from "./arabic.ts";
import { chinese } from "./chinese.ts";
import { catalan, french, italian } from "./elision.ts";
import { japanese } from "./japanese.ts";
import { korean } from "./korean.ts";
import type { LanguageRules } from "./rules.ts";
import { thai } from "./thai.ts";
import { turkish } from "./turkish.ts";

const RULES = new Map<string, LanguageRules>(
  Object.entries({
    ar: arabic,
    ca: catalan,
    fr: french,
    it: italian,
    ja: japanese,
    ko: korean,
    th: thai,
    tr: turkish,
    zh: chinese,
  }),
);

export const rulesOf = (lang: string): LanguageRules => RULES.get(lang) ?? {};

/** The tokens of a text with no white space, as words of its language. */
export const wordsIn = (lang: string, tokens: Token[]): Token[] => RULES.get(lang)?.wordsIn?.(tokens) ?? tokens;
