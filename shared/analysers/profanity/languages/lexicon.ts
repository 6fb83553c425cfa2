/**
 * The swear words of one language other than English.
 *
 * Forms are written as patterns, separated by spaces, in a small part of regular-expression syntax: `(a|b)`, `[ab]` and
 * `?`. Accents are ignored on both sides, and `ß` is `ss`, except in `lookalikes`.
 */
export interface Lexicon {
  /** Each plain form's other forms. The commonest come first, because `m*****` is read as the first that fits. */
  words: Readonly<Record<string, string>>;
  /** Phrases that count once, under the key. They are separated by commas, and a plain form stands for all its forms. */
  phrases: Readonly<Record<string, string>>;
  /** For a plain form, what marks any longer word or hashtag as a compound of it. Tested on lower case without accents. */
  stems: Readonly<Record<string, RegExp>>;
  homonyms: readonly Homonym[];
  /** Innocent words, spelt exactly, that would pass for a form, a compound or a borrowed English oath. */
  lookalikes: string;
}

/**
 * Forms that also have an everyday sense. A context is a regular expression for whole words near the form, without
 * accents: `_` is the form, `%` is punctuation or either end of the post, and commas separate alternatives.
 */
export interface Homonym {
  forms: string;
  /** It counts only in one of these contexts. */
  only?: string;
  /** It does not count in these contexts. */
  unless?: string;
  /** It does not count with a capital in mid-sentence. */
  isAlsoName?: true;
}

const CHOICE = /\(([^()]*)\)(\?)?|\[([^\]]*)\](\?)?|([^()[\]|])\?/;

/** Every text that a pattern stands for, in the order written. */
export function expand(pattern: string): string[] {
  const choice = CHOICE.exec(pattern);
  if (!choice) return [pattern];
  const [whole, group, optionalGroup, letters, optionalLetters, optionalLetter] = choice;
  const options = group?.split("|") ?? [...(letters ?? optionalLetter ?? "")];
  if (optionalGroup || optionalLetters || optionalLetter) options.unshift("");
  const [before, after] = [pattern.slice(0, choice.index), pattern.slice(choice.index + whole.length)];
  return options.flatMap((option) => expand(before + option + after));
}
