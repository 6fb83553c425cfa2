import { affix, eachWord, type LanguageRules, plainWord } from "./rules.ts";

export const thai: LanguageRules = {
  // ๆ says the word before it again, and a stretched last letter (มากกก) adds stress.
  wordsIn: eachWord((token) => {
    const word = token.word.replace(/ๆ+$|(?<=([ก-๎]))\1{2,}/g, "");
    return word === token.word ? token : word ? plainWord(word) : affix(token.word);
  }),
  // What the segmenter leaves of a stretched or unknown word: bare consonants, or one letter with its marks.
  isNoise: (word) =>
    /^(?:([ก-ฮ])\1+|[ก-ฮ]\p{M}*[ะา]*|[ะาำเแ]+.?)$/u.test(word) && !/^(?:ยา|ป่า|ผ้า|ชา|หา|ตา|ขา|ฟ้า|ม้า|ฆ่า|ด่า)$/.test(word),
};
