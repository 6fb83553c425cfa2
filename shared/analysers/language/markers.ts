// Letters and short words that one language has and its neighbours in the same script lack. The general detector
// learnt from formal writing, and on a short post it often takes a smaller language for the script's largest.
import { wordsOf } from "../text/english.ts";

interface Markers {
  /** Matches a word that is spelt as only this language spells. */
  spelling?: RegExp;
  words: ReadonlySet<string>;
}

export type Neighbours = Readonly<Record<string, Markers>>;

const markers = (words: string, spelling?: RegExp): Markers => ({ words: new Set(wordsOf(words)), spelling });

export const CYRILLIC: Neighbours = {
  ru: markers(
    `что это как если или только очень еще когда меня тебя себя тоже сейчас сегодня нет есть будет его она они почему
    спасибо хорошо конечно здесь где кто чем уже надо`,
    /^[^іўәғқңөұүһ]*[ыэё][^іўәғқңөұүһ]*$|(?:ться|ие|ую)$/,
  ),
  uk: markers(
    "що це дуже дякую як вже або але чому щоб якщо зараз гарно також навіть його вона вони був була було буде щось дуже хто й з",
    /^[^ўыэәғқңөұүһ]*[іїєґ][^ўыэәғқңөұүһ]*$|(?:ння|ття|цьк|ськ)/,
  ),
  be: markers("гэта што вельмі дзякуй ёсць няма быў каб калі яшчэ", /ў|і.*[ыэ]|[ыэ].*і/),
  bg: markers(
    "това съм към със във няма беше като който която което защо защото благодаря какво този тази тези има нещо трябва днес сега още",
    /ъ(?![еёюя])/,
  ),
  sr: markers("је није ово сам као али шта који која", /[ђћ]|[јљњџ]/),
  mk: markers("ќе што многу како само дека", /[ѓќѕ]/),
  kk: markers("мен және үшін емес", /[әғқұһ]|і.*[үөң]|[үөң].*і/),
};

// Persian is also typed on Arabic keyboards, so its words are listed with Arabic's ي and ك.
export const ARABIC: Neighbours = {
  ar: markers(
    "في على الى إلى عن هذا هذه اللي مش ولا انا أنا انت كان مع لي لك ليش عشان اللهم",
    /ة$|^[أإ]|^[وب]?ال(?!له$|ان$)../,
  ),
  fa: markers(
    `است اين را رو كه براي خيلي مي نمي هست نيست بود شد شده از تو اون يه چه چي هم با در ديگه خوب خوبم بايد دارم داره
    دوستان امروز كنم كن كرد كردن ميشه هاي ولي`,
    /[پژ]/,
  ),
  ur: markers("كا كي كے كو سے اور بھي نے يہ وہ تھا", /[ٹڈڑںےۓ]/),
  ps: markers("چې دې", /[ټځڅډړږښګڼۍ]/),
  ckb: markers("لە بۆ", /[ڕڵێ]/),
};

export const DEVANAGARI: Neighbours = {
  hi: markers("है हैं में नहीं और से था थी थे यह लिए भी क्या रहा रहे हूँ हूं"),
  mr: markers("आहे आहेत नाही आणि मला तुला काय मी आम्ही तुम्ही पण खूप होतं", /ळ|च्या$/),
  ne: markers("छ छन् छु छैन हुन्छ पनि र मा गर्न भएको भयो थियो हामी मलाई धेरै अनि भने", /(?:हरू|हरु|लाई|न्छ|र्छ|ेको)$/),
};

/** The language that has more markers in these words than any other, if one has. */
export function markedLanguage(words: readonly string[], neighbours: Neighbours): string | undefined {
  const [first, second] = Object.entries(neighbours)
    .map(([lang, own]) => ({
      lang,
      found: words.filter((word) => own.words.has(word) || own.spelling?.test(word)).length,
    }))
    .sort((a, b) => b.found - a.found);
  return first && first.found > (second?.found ?? 0) ? first.lang : undefined;
}

// As `proseOf` leaves them. The second list's words are common in other languages too, so they only add weight.
const HINDI_IN_LATIN = new Set(
  wordsOf(`hain nahi nahin nhi kya kyu kyun kyon aur bhi yeh woh koi kuch kuchh aap aapka aapki aapke aapko apka apki apko apna apne apni
    tumhe tumhara tumhari mujhe mujhko tujhe hume humein hamara hamare meri tera teri uska uski uske usko iska iski unka unki unke
    raha rahe rahi rha rhe rhi gaya gayi gya hoga hogi hota hoti hoon karo karna karne karta karte karti karke kiya kijiye
    diya liya liye chahiye sakta sakte wali wale bahut bohot bahot bhut accha acha achha achi bilkul lekin magar phir abhi kabhi
    sabhi aaj yaar bhai bhaiya didi kaise kaisa kaun kahan kitna aisa aise jaise matlab baat dekh dekho pyaar pyar zindagi
    maza aaya aayi pasand sirf logon hamesha jaldi theek thik bolo batao yaad khud wahi yahi`),
);
const ALSO_HINDI = new Set(
  wordsOf(
    `hai ho hi ka ki ke ko se ne na ye wo ek ab tu tum hum mai main mere tere tha thi kar par pe jo ji bas sab kab jab dil log h
    toh wala mein hua mera`,
  ),
);
const HINDI_SHARE = 0.25;

/** Hindi, or Urdu, in Latin letters: neither the model nor the detector has learnt it. */
export function isHindiInLatin(words: readonly string[]): boolean {
  const distinct = [...new Set(words)];
  const sure = distinct.filter((word) => HINDI_IN_LATIN.has(word)).length;
  const found = sure + distinct.filter((word) => ALSO_HINDI.has(word)).length;
  return (sure >= 1 && found >= 2 && found >= HINDI_SHARE * distinct.length) || sure >= 3;
}
