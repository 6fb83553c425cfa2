import { wordsOf } from "../english.ts";
import { affix, eachWord, type LanguageRules, plainWord } from "./rules.ts";

/** Lone letters, as in ㅋㅋㅋ and ㅠㅠ, in the form that Unicode's normalisation leaves them. */
const LONE_LETTERS = /[\u1100-\u11ff]+/g;

/** Nouns that only seem to end in a particle. */
const WHOLE_WORDS = new RegExp(
  `(?:${wordsOf(`고양이 어린이 원숭이 호랑이 젊은이 늙은이 떡볶이 목걸이 귀걸이 쌍둥이 빨갱이 멍청이 놀이 맞벌이 나들이 주의 회의 정치가
    투자가 만화가 애호가 휴가 평가 작가 국가 마을 가을 제주도 경기도 강원도 전라도 경상도 충청도 한반도 만족도 인지도 제도 온도
    속도 태도 도로 김정은 어린이집 아메리카 프로 효과 결과 사과 외과 내과 학과 제대로 절대로 함부로 억지로 마음대로`).join(
    "|",
  )})$`,
);

// A particle has one form after a consonant and another after a vowel, which rules out many false cuts.
const AFTER_CONSONANT = /^(.{2,}?)(이랑|이나|이라고|이라는|으로|으로는|으로도|은|을|이|과)$/;
const AFTER_VOWEL = /^(.{2,}?)(랑|라고|라는|로|는|를|가|와)$/;
const AFTER_ANY =
  /^(.{2,}?)(들[이은을의도아과만]?|(?:들?에게|들?한테|에서|에|까지|부터|보다|처럼)[는도만의]?|의|도|만)$/;

/** These are safe to cut from a noun of one syllable too. */
const AFTER_SHORT = /^(.)(에서[는도]?|에게|한테|까지|부터|처럼|으로)$/;

const endsInConsonant = (stem: string): boolean =>
  /[가-힣]$/.test(stem) && (stem.charCodeAt(stem.length - 1) - 0xac00) % 28 > 0;

function particleOf(word: string): RegExpExecArray | undefined {
  if (word.length > 20 || WHOLE_WORDS.test(word)) return undefined;
  const [consonant, vowel] = [AFTER_CONSONANT.exec(word), AFTER_VOWEL.exec(word)];
  return (
    AFTER_ANY.exec(word) ??
    AFTER_SHORT.exec(word) ??
    (consonant && endsInConsonant(consonant[1] as string) ? consonant : undefined) ??
    (vowel && !endsInConsonant(vowel[1] as string) ? vowel : undefined)
  );
}

const VERB_ENDING =
  /(?:니다|[어아네세해에예게나지까군데래]요|[는은한인던]데|[하되있없했같았었겠한된는싶좋많]다|[하되있없했같싶않]고|[하되있없같]는|[하되으]면|[하되있없]지|[하있없되]네|[하있없]냐|[해어아]서|[해어아]야|[하되]게|[하되]기|지만|면서|니까|다고|다는|는거|는게|는지|더라|구나|잖아|했음|겠지|겠네|..[하한할해했함되된])$/;

export const korean: LanguageRules = {
  wordsIn: eachWord((token) =>
    token.word.split(LONE_LETTERS).flatMap((word) => {
      if (!word) return [];
      const [, stem, particle] = (VERB_ENDING.test(word) ? undefined : particleOf(word)) ?? [];
      return stem && particle ? [plainWord(stem), affix(particle)] : { ...token, word };
    }),
  ),
  // Too short to cut, but still a noise word with its particle.
  isNoise: (word, isListed) =>
    VERB_ENDING.test(word) || (/^.[은는이가을를도만의에]$/.test(word) && isListed(word[0] as string)),
};
