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
const PARTICLE = /^(?:[のはがをにともでへやだ]|から|まで|より|など|なら|です|じゃ|さん|ちゃん|くん|たち)/;

/** Nouns that are written with hiragana, and so look like grammar or verbs. */
const NOUNS = new Set(
  wordsOf(`いじめ うどん そば すし ねこ いぬ さくら こども おにぎり おでん ごはん いちご りんご みかん たばこ まんが おもちゃ ひまわり
    うさぎ ぬいぐるみ お菓子 子ども 祭り お祭り 夏休み 休み 値上げ 値下げ 引っ越し 釣り 買い物 誕生日 思い出 手作り 暮らし 眺め 香り
    匂い 臭い 痛み 怒り 悩み 眠い 暑い 寒い 怖い 痛い 辛い 悲しい 寂しい 嬉しい 楽しい 可愛い かわいい 美味しい おいしい 面白い 幸せ 好き
    嫌い お知らせ 振り込み 申し込み 取り消し 見晴らし 汚れ 遅れ 揺れ 子育て 片思い 占い 笑い 戦い`),
);

/** A time or a count, such as 3時 or 10日. */
const followsNumber = (token: Token, before: Token | undefined): boolean =>
  /^\d/.test(before?.word ?? "") &&
  /^(?:[年月日時分秒人回個円件位歳枚本名話点度万億番周]{1,2}[間目半前後]?|ヶ月)$/.test(token.word);

const isStem = (token: Token, next: Token | undefined): boolean =>
  token.kind === "word" &&
  ONE_KANJI.test(token.word) &&
  HIRAGANA.test(next?.word ?? "") &&
  !PARTICLE.test(next?.word ?? "");

/** Words that stand alone, though a kanji follows or comes before them. */
const ALONE = /^(?:[私僕俺今皆何中前後時間等達]|今日|明日|昨日)$/;
const PREFIX = /^[大新不無非未再元]$/;

/** A noun and its prefix or suffix, as in 大浴場 and 警察官, or the parts of a name that the dictionary lacks. */
const isCompound = (left: string, right: string): boolean =>
  KANJI.test(left + right) &&
  !ALONE.test(left) &&
  !ALONE.test(right) &&
  (PREFIX.test(left) || (left.length < 4 && ONE_KANJI.test(right)));

const belongTogether = (left: string, right: string): boolean =>
  KATAKANA.test(left + right) ||
  (HIRAGANA.test(left + right) && !NOUNS.has(left) && !NOUNS.has(right)) ||
  isCompound(left, right);

function wordsIn(segments: Token[]): Token[] {
  const marked = segments.map((token, at) =>
    followsNumber(token, segments[at - 1]) || isStem(token, segments[at + 1]) ? affix(token.word) : token,
  );
  return joinWords(marked, belongTogether);
}

export const japanese: LanguageRules = {
  wordsIn,
  isNoise: (word) =>
    !NOUNS.has(word) && /(?:\p{sc=Hiragana}ー*|^[wー]+|^[笑草泣汗]+|^\p{sc=Katakana}[ーッ]*)$/u.test(word),
};
