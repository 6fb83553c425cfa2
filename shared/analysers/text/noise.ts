import { lazy } from "../../util/lazy.ts";
import { memoise } from "../memoise.ts";
import { wordsOf, wordsPack } from "./english.ts";
import { plainArabic } from "./languages/arabic.ts";
import { rulesOf, wordsIn } from "./languages/index.ts";
import { NOISE_WORDS } from "./languages/noise-words.ts";
import { tokenise } from "./tokens.ts";

/** A user's changes to a built-in list. */
export interface ListChanges {
  add?: readonly string[];
  allow?: readonly string[];
  replace?: readonly string[];
}

// An inflected form is noise when its lemma is.
const ENGLISH = new Set(
  wordsOf(`
  a about above across actually after again against ago ah ain't aint all almost along already also although always am
  among amp an and another any anybody anymore anyone anything anyway are aren't arent around as at aw away aww b bc be
  because before behind being below between both btw but by can can't cannot cant cause come coming could could've
  couldn't couldnt cuz da dat did didn't didnt dis do doesn't doesnt doing don don't done dont down during each eh
  either else em enough etc even ever every everybody everyone everything few for from get gets getting give go going
  gon gonna got gotta gt had hadn't has hasn't have haven't havent having he he'd he'll her here hers herself hes hey hi
  him himself his hmm how however i i'd i'll i'm i've idk if im ima imma in instead into is isn't isnt it it'd it'll its
  itself ive just kinda know least less let like literally ll lmao lol lot lt make many maybe me might mine more most
  much must my myself na nah need neither never no nobody none nor not nothing now of off oh ok okay omg on once one
  only onto or other our ours ourselves out over own per please pls plz probably put quite rather re really rn rofl rt
  said same say see seem shall she she'd she'll shes should should've shouldn't since smh so some somebody someone
  something sometimes soon still such take tbh tell than that that'll thats the their theirs them themselves then there
  theres these they they'd they'll they're they've theyre thing think this tho those though through thru til till to too
  toward towards u ugh uh um under until up upon ur us ve very via vs wanna want was wasn't wasnt way we we'd we'll we're
  we've well were weren't what whatever whats when where whether which while who whom whose why will with within without
  won't wont would would've wouldn't wouldnt xd xx xxx y'all ya yall yea yeah yep yes yet yo you you'd you'll you're
  you've your youre yours yourself back feel happen keep look mean today try two use
`),
);

const publishedLists = lazy(() => new Map(wordsPack().json<[string, string][]>("noise")));

/** Laughter, and what has no letter or is one letter of an alphabet. */
const isFiller = (word: string): boolean =>
  /^(?:[^\p{L}]*|[^\p{sc=Han}\p{sc=Hangul}]\p{M}*|a?(?:h+[aei]){2,}h?|a?(?:j+[aei]){2,}j?|lo+l+|lmao+|k{3,}|w{3,}|(?:rs){2,}|(?:wk){2,}w?)$/u.test(
    word,
  );

/** As an entry of a list would be read in a post of that language. */
const spelt = (entry: string, lang: string): string =>
  entry
    .split(/\s+/)
    .flatMap((fragment) => wordsIn(lang, tokenise(fragment).tokens))
    .flatMap(({ word, isAffix }) => (word && !isAffix ? word : []))
    .join(" ");

/** People leave accents off, but seldom add them: "schon" is noise in German, and "schön" is not. */
const withoutAccents = (word: string): string =>
  word
    .normalize("NFD")
    .replace(/[\u0300-\u036f]/g, "")
    .normalize("NFC")
    .replaceAll("ı", "i")
    .replaceAll("ł", "l");

/** Whether a word is built-in noise in a language other than English. */
const noiseOf = memoise((lang): ((word: string) => boolean) => {
  const { words = "", laughter, meaningful = "" } = NOISE_WORDS[lang] ?? {};
  const entries = wordsOf(`${publishedLists().get(lang) ?? ""} ${words}`.normalize("NFC"));
  const listed = new Set(entries.flatMap((word) => [word, withoutAccents(word), plainArabic(word)]));
  const isListed = (word: string): boolean => listed.has(word) || ENGLISH.has(word);
  const kept = new Set(wordsOf(meaningful));
  const { isNoise } = rulesOf(lang);
  return (word) =>
    !kept.has(word) &&
    (isListed(word) ||
      // Stretched, as in "siiii".
      isListed(word.replace(/(.)\1{2,}/gu, "$1")) ||
      Boolean(laughter?.test(word) || isNoise?.(word, isListed)));
});

export class Noise {
  readonly #hasBuiltIn: boolean;
  /** The user's lists, as one language spells them. */
  readonly #changesIn: (lang: string) => { added: Set<string>; allowed: Set<string> };
  readonly #pairs = new Set<string>();

  constructor({ add = [], allow = [], replace }: ListChanges = {}) {
    this.#hasBuiltIn = !replace;
    this.#changesIn = memoise((lang) => {
      const added = [...(replace ?? []), ...add].map((entry) => spelt(entry, lang));
      for (const entry of added) if (entry.includes(" ")) this.#pairs.add(entry);
      return { added: new Set(added), allowed: new Set(allow.map((entry) => spelt(entry, lang))) };
    });
  }

  /** English noise is noise in every language, since posts mix it in. `lang` is empty for a post that has none. */
  has(word: string, lemma: string, lang: string): boolean {
    const { added, allowed } = this.#changesIn(lang);
    if (allowed.has(word) || allowed.has(lemma)) return false;
    if (added.has(word) || added.has(lemma) || isFiller(word)) return true;
    return this.#hasBuiltIn && (lang === "en" ? ENGLISH.has(word) || ENGLISH.has(lemma) : noiseOf(lang)(word));
  }

  /** To be asked after `has`, which reads the user's pairs in the post's language. */
  hasPair(pair: string): boolean {
    return this.#pairs.size > 0 && this.#pairs.has(pair);
  }
}
