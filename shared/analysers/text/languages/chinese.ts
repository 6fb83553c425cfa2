import { wordsOf } from "../english.ts";
import { joinWords, type LanguageRules } from "./rules.ts";

/** Characters that serve as grammar, pronouns, numbers, measures or the commonest verbs, in both ways of writing. */
const GRAMMAR = new Set(
  "的地得了着著过過是在有没沒不别別也都就还還又再才很太好真最更挺啊呀吧吗嗎呢嘛哦噢喔哈呵嘿嘻哇啦呐唉哎嗯哟喲咯我你妳您他她它咱们們这這那哪谁誰啥么麼什怎和跟与與及或但而且却卻因为為以于於从從到向对對把被给給让讓叫用要会會能可想说說看去来來做上下里裡中前后後个個些点點次只位种種件条條一二三四五六七八九十两兩几幾多少大小人年月日天时時之其此等已将將并並请請该該每各无無像当當真已",
);

const isContent = (character: string): boolean => /^\p{sc=Han}$/u.test(character) && !GRAMMAR.has(character);

/** Words that are made of those characters and are subjects all the same, and the few characters that are one alone. */
const SUBJECTS = new Set(
  wordsOf(
    "大会 大會 大人 小说 小說 天下 中年 少年 人大 地下 猫 貓 狗 钱 錢 车 車 酒 茶 雨 雪 书 書 歌 鱼 魚 肉 药 藥 税 稅 癌 枪 槍 股 房 爱 愛",
  ),
);

export const chinese: LanguageRules = {
  // The segmenter leaves a word that its dictionary lacks, such as a name, as single characters.
  wordsIn(tokens) {
    const singles = new Set(tokens.flatMap(({ word }) => (isContent(word) ? word : [])));
    return joinWords(
      tokens,
      (left, right) => left.length < 3 && isContent(right) && [...left].every((each) => singles.has(each)),
    );
  },
  // It also makes words of pure grammar, such as 我的 and 不知道.
  isNoise: (word, isListed) =>
    !SUBJECTS.has(word) &&
    (word.length === 1 ||
      [...word].every((character) => GRAMMAR.has(character)) ||
      (word.length > 2 && GRAMMAR.has(word[0] as string) && isListed(word.slice(1)))),
};
