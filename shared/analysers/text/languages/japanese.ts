// `Intl.Segmenter` knows dictionary forms, so it shreds inflections and new loanwords. Script mends most of that:
// nouns are written in kanji or katakana, and grammar in hiragana.
import { wordsOf } from "../english.ts";
import type { Token } from "../tokens.ts";
import { affix, joinWords, type LanguageRules } from "./rules.ts";

const KATAKANA = /^[\p{sc=Katakana}ー]+$/u;
const HIRAGANA = /^[\p{sc=Hiragana}ー]+$/u;
const KANJI = /^\p{sc=Han}+$/u;
const ONE_KANJI = /^\p{sc=Han}$/u;

/** What may follow a noun. Any other hiragana after one kanji is taken for a verb's or an adjective's ending. */
const PARTICLE = /^(?:[のはがをにともでへやだ]|から|まで|より|って|など|なら|です|じゃ|さん|ちゃん|くん|たち)/;

/** Nouns that are written with hiragana, and so look like grammar or verbs. */
const NOUNS = new Set(
  wordsOf(`いじめ うどん そば すし ねこ いぬ さくら こども おにぎり おでん ごはん いちご りんご みかん たばこ まんが おもちゃ ひまわり
    うさぎ ぬいぐるみ お菓子 子ども 祭り お祭り 夏休み 休み 値上げ 値下げ 引っ越し 釣り 買い物 誕生日 思い出 手作り 暮らし 眺め 香り
    匂い 臭い 痛み 怒り 悩み 眠い 暑い 寒い 怖い 痛い 辛い 悲しい 寂しい 嬉しい 楽しい 可愛い かわいい 美味しい おいしい 面白い 幸せ 好き
    嫌い お知らせ 振り込み 申し込み 取り消し 見晴らし 眺め 汚れ 遅れ 揺れ 子育て 片思い 占い 笑い 戦い`),
);

/** A time or a count, such as 3時 or 10日. */
const followsNumber = (token: Token, before: Token | undefined): boolean =>
  /^\d/.test(before?.word ?? "") &&
  /^(?:[年月日時分秒人回個円件位歳枚本名話点度万億番周]{1,2}[間目半前後]?|ヶ月)$/.test(token.word);

const isStem = (token: Token, next: Token | undefined): boolean =>
  ONE_KANJI.test(token.word) && HIRAGANA.test(next?.word ?? "") && !PARTICLE.test(next?.word ?? "");

function wordsIn(segments: Token[]): Token[] {
  const marked = segments.map((token, at) =>
    followsNumber(token, segments[at - 1]) ||
    (isStem(token, segments[at + 1]) && !KANJI.test(segments[at - 1]?.word ?? ""))
      ? affix(token.word)
      : token,
  );
  return joinWords(
    marked,
    (left, right) =>
      (KATAKANA.test(left) && KATAKANA.test(right)) ||
      (HIRAGANA.test(left) && HIRAGANA.test(right) && !NOUNS.has(left) && !NOUNS.has(right)) ||
      // A suffix, as in 警察官, or the rest of a name that the dictionary lacks.
      (KANJI.test(left) &&
        left.length < 4 &&
        ONE_KANJI.test(right) &&
        !/[私僕俺今皆何中後前時間等達]/.test(right) &&
        !/^(?:[私僕俺今皆何]|今日|明日|昨日)$/.test(left)),
  );
}

export const japanese: LanguageRules = {
  wordsIn,
  isNoise: (word) =>
    !NOUNS.has(word) && /(?:\p{sc=Hiragana}ー*|^[wー]+|^[笑草泣汗]+|^\p{sc=Katakana}[ーッ]*)$/u.test(word),
};
