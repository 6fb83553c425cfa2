import { isOrdinary, wordsOf } from "../text/english.ts";
import { bare } from "./languages/contexts.ts";
import { WEAK_FORMS, WHOLE_FORMS } from "./lexicon.ts";
import type { Swear } from "./swear-list.ts";

/** Plain forms that are everyday words or names in some other language, or have an inflection that is. */
const INNOCENT_ELSEWHERE: ReadonlySet<string> = new Set(
  wordsOf(`slut con bite cu negro nègre bunda suka figa hure kak pédé foutre baiser chier pisser tabarnak mear tetas tette
    cona corno rola pica sega troia mijar lul reet tering tyfus pissen cholera dupa srać cipa ruchać neger mongool teef
    bastardo pinga garchar chucha cacete pinche`),
);

/** Whether a word that was read as swearing in `lang` is swearing even if the text is in another language. */
export function isUnmistakable(swear: Swear & { text: string; excuse?: string }, lang: string): boolean {
  const { word, spelling, excuse } = swear;
  const text = bare(swear.text);
  if (spelling === "masked") return true;
  if (excuse || spelling === "misspelt" || INNOCENT_ELSEWHERE.has(word)) return false;
  if (lang === "en") {
    const isSpeltOut = spelling !== "listed" || text.includes(word) || text.length > 5;
    return isSpeltOut && !WEAK_FORMS.has(word) && !WHOLE_FORMS.has(word);
  }
  // The stems of compounds were checked only against the words of their own language.
  if (spelling === "compound") return word.length > 4 && text.includes(bare(word));
  return !isOrdinary(text) && (text === bare(word) || text.length > 4);
}
