import type { Token } from "../tokens.ts";
import { affix, eachWord, type LanguageRules, plainWord } from "./rules.ts";

/** ๆ says the word before it again, and a stretched letter (มากกก) adds stress. */
function unstressed(written: string): Token {
  const word = written.replace(/ๆ|(?<=([ก-๎]))\1{2,}/g, "");
  return word ? plainWord(word) : affix(written);
}

export const thai: LanguageRules = {
  // The segmenter leaves digits and Latin letters on a Thai word, as in the laugh ครับ555.
  wordsIn: eachWord((token) =>
    /\p{sc=Thai}/u.test(token.word) ? (token.word.match(/\p{sc=Thai}+|\P{sc=Thai}+/gu) ?? []).map(unstressed) : token,
  ),
  // What the segmenter leaves of a stretched or unknown word: bare consonants, or one letter with its marks.
  isNoise: (word) =>
    /^(?:([ก-ฮ])\1+|[ก-ฮ]\p{M}*[ะา]*|[ะาำเแ]+.?)$/u.test(word) && !/^(?:ยา|ป่า|ผ้า|ชา|หา|ตา|ขา|ฟ้า|ม้า|ฆ่า|ด่า)$/.test(word),
};
