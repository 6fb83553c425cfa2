import { wordsOf } from "../english.ts";
import type { Token } from "../tokens.ts";
import { affix, type LanguageRules, plainWord } from "./rules.ts";

/** Vowel points, Koranic signs and the stroke that stretches a word. */
const MARKS = /[\u0610-\u061a\u0640\u064b-\u065f\u0670\u06d6-\u06ed]/g;

/** Posts write the hamza on an alef or leave it off at will, and borrow Persian letter forms for ornament. */
export const plainArabic = (word: string): string =>
  word
    .replace(MARKS, "")
    .replace(/[أإآٱ]/g, "ا")
    .replace(/[کڪ]/g, "ك")
    .replaceAll("ی", "ي")
    .replace(/[ھہ]/g, "ه");

/** Common words that only seem to begin with a clitic. */
const WHOLE_WORDS = new Set(
  wordsOf(`والدة والده والدي والدتي والدك والدها والدين والديك والديه والدته والدتك بالون بالونات بالغة بالغين باليه
    كاليفورنيا فالنسيا فالنتاين فالفيردي بعيد وعيد بحار بريد برامج بديل بطولة بقية بداية وزير وزارة وحيد وحدة وجود وصول
    وصية وفاة ورقة وقود ولاية لعبة لطيف لقاء لباس لسان لحظة لجنة بصير بشارة بسيط بناء وسيلة وكالة وقاية وداع وسام`),
);

export const isWholeArabicWord = (word: string): boolean => WHOLE_WORDS.has(plainArabic(word));

/** "And", "so", "with" and "like" before the article, and "for", which swallows the article's alef. */
const CLITICS = /^(?:([وف]?[بك]|[وف])(?=ال...)|([وف]?ل)(?=ل...))/;

/** The article stays, as a word reads oddly without it. A clitic before a bare word cannot be told from its first letter. */
function cut(token: Token): Token | Token[] {
  if (!token.word) return token;
  const word = plainArabic(token.word);
  const clitics = token.kind === "word" && !WHOLE_WORDS.has(word) ? CLITICS.exec(word) : null;
  if (!clitics) return { ...token, word };
  return [affix(clitics[0]), plainWord((clitics[2] ? "ا" : "") + word.slice(clitics[0].length))];
}

const spellings = (word: string): string[] => [word, word.replace(/ى$/, "ي"), word.replace(/ه$/, "ة")];

export const arabic: LanguageRules = {
  wordsIn: (tokens) => tokens.flatMap(cut),
  isNoise: (word, isListed) =>
    /^(?:ه{3,}|خ{3,}|(?:ها){2,}ه?)/.test(word) ||
    spellings(word).some(
      (each) => isListed(each) || (each[0] === "و" && !WHOLE_WORDS.has(each) && isListed(each.slice(1))),
    ),
};
