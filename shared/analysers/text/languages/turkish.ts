import type { Token } from "../tokens.ts";
import { affix, type LanguageRules } from "./rules.ts";

/** The few words that begin with a dotless ı. Any other capital I there is foreign, or typed on a foreign keyboard. */
const STARTS_DOTLESS = /^I(?:[şğ]|r[akmzg]|s[Iıs]|sla[kHtn]|sra[r]|spa|smar|stIr|stır|l[Iı]|zg|zd|hl)/;
const LAST_VOWEL_IS_BACK = /[aıou][^aeıioöuü]*$/;
const LONGEST_WORD = 60;

/** Turkish pairs I with ı and İ with i, but I is also typed for İ. Vowel harmony tells which was meant. */
function lowerCase({ raw, word }: Token): string {
  if (!raw.includes("I") || raw.length > LONGEST_WORD) return word;
  if (raw.includes("İ")) return raw.toLocaleLowerCase("tr");
  const rest = raw.replace(/[^I]+/g, (letters) => letters.toLowerCase());
  let lowered = "";
  for (const letter of rest) {
    if (letter !== "I") lowered += letter;
    else if (lowered === "") lowered = STARTS_DOTLESS.test(rest) ? "ı" : "i";
    else lowered += LAST_VOWEL_IS_BACK.test(lowered) || /^[^aeıioöuü]*I[^aeiIoöuü]*[aıI]/.test(rest) ? "ı" : "i";
  }
  return lowered;
}

/** An apostrophe parts a name from its endings: "Ankara'da" is about Ankara. */
function cut(token: Token): Token | Token[] {
  if (!token.word) return token;
  const word = lowerCase(token);
  const at = word.lastIndexOf("'");
  if (at < 0 || word === "kur'an") return { ...token, word };
  return [{ ...token, word: word.slice(0, at) }, affix(word.slice(at + 1))];
}

export const turkish: LanguageRules = {
  wordsIn: (tokens) => tokens.flatMap(cut),
  // Verbs in the present continuous, as written and as spoken.
  isNoise: (word) => /.[ıiuü]yor?(?:um|sun|uz|sunuz|lar|du|dum|muş|m|z)?$/.test(word),
};
