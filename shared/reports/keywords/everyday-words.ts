// Words that any text in a language is full of. These lists are far longer than the noise words that topics already
// lack, and hold some that can matter, such as Spanish "trabajo". So they are used only where no comparison cancels them.

import { memoise } from "../../analysers/memoise.ts";
import { wordsOf } from "../../analysers/text/english.ts";
import { loadLibrary } from "../../util/late-libraries.ts";
import { foldTerm } from "./phrases.ts";

/** What posts are full of and the published lists lack, and that can matter too much to be a noise word. */
const INFORMAL: Readonly<Record<string, string>> = {
  ar: "الناس شخص",
  de: "leute",
  en: "day time good new people year now going",
  es: "año años gente mañana",
  fr: "gens",
  id: "orang hari",
  it: "gente",
  ja: "時間",
  ko: "사람",
  pt: "pessoa pessoas",
  ru: "день время люди",
  th: "เวลา",
  zh: "时间",
};

const listFor = memoise((lang: string): ReadonlySet<string> => {
  // The published English list has words such as "fire" and "help".
  const published = lang === "en" ? [] : (loadLibrary<Record<string, string[]>>("stopwords-iso")[lang] ?? []);
  return new Set([...published, ...wordsOf(INFORMAL[lang] ?? "")].map(foldTerm));
});

/** One character alone, as in Japanese, means too many things to say what posts are about. */
export const isEverydayWord = (word: string, lang: string): boolean =>
  word.length === 1 || listFor(lang).has(foldTerm(word));
