import { SOURCE_TRAITS, type Source } from "../model/sources.ts";
import { lazy } from "../util/lazy.ts";
import { isDetected } from "./language/detector.ts";
import { isEnglishWord, isLaughter } from "./language/english-words.ts";
import { isHindiInLatin } from "./language/markers.ts";
import {
  CLASSES,
  ENGLISH,
  type LanguageModelFile,
  OTHER,
  oddsOf,
  secondOpinion,
  signsOf,
  softmax,
  sureClass,
  voteCounter,
} from "./language/model.ts";
import { languageOfScript } from "./language/other-scripts.ts";
import { proseOf } from "./language/prose.ts";
import { normaliseLanguage } from "./language-codes.ts";
import { readModel, tableOf } from "./model-file.ts";
import { Vocabulary } from "./vocabulary.ts";

export interface LanguageClues {
  text: string;
  lang?: string;
  source: Source;
}

export interface LanguageVerdict {
  lang: string | undefined;
  /** One sentence on what decided. */
  reason: string;
}

const REASONS = {
  tag: "The platform tagged it so",
  empty: "It has no words, once links, mentions and laughter are left out",
  script: "Its script and spelling say so",
  words: "Its words leave no doubt",
  weighed: "Its words and their spelling make this the likeliest",
  hint: "Its words leave room for doubt, so its tag decided",
  doubt: "It has too few words to tell between languages",
};

export interface Decision {
  lang: string | undefined;
  /** Where its words leave `lang` in doubt, the languages that it could be. */
  candidates?: string[];
  by: keyof typeof REASONS;
}

/** What English gains when every word is in its dictionary. The model has met too few short posts to know this. */
const DICTIONARY_ODDS = 2.5;
/** A longer post with no clear winner mixes languages, and gets its main one. */
const FEW_WORDS = 5;
const LIKELY = 0.5;
/** A language is a candidate if it has this share of the likeliest one's chance. */
const CANDIDATE_SHARE = 1 / 8;
/** A tag is ignored if the general detector scores its language this far below another. */
const CLOSE_CALL = 0.1;
/** People who write these often have their apps set to Spanish, so that tag favours it over them by only `SPANISH_FIRST`. */
const BESIDE_SPANISH = ["ca", "gl", "eu"].map((lang) => CLASSES.indexOf(lang));
const SPANISH_FIRST = 0.5;
const WORDS_SHOWN = 5;

// Loaded late, because posts whose tag is trusted never need it.
const model = lazy(() => {
  const { vocabulary, votes, pieces, regression } = readModel<LanguageModelFile>("language");
  const countVotes = voteCounter({ ranks: new Vocabulary(vocabulary), votes: tableOf(votes), pieces: tableOf(pieces) });
  return { countVotes, regression };
});

const bestOf = (values: readonly number[]): number => values.indexOf(Math.max(...values));

function decideByWords(words: readonly string[], hint: string | undefined, hintOdds: number): Decision {
  if (words.length === 0) return { lang: undefined, by: "empty" };
  const tally = model().countVotes(words);
  const sure = sureClass(tally);
  // Malay is told from Indonesian by its tag alone.
  const languages: (string | undefined)[] = CLASSES.map((lang) => (lang === "id" && hint === "ms" ? hint : lang));
  if (sure !== undefined) return { lang: languages[sure], by: "words" };
  if (isHindiInLatin(words)) return { lang: hint === "ur" ? hint : "hi", by: "words" };

  const opinion = secondOpinion(words);
  const odds = oddsOf(signsOf(tally, opinion), model().regression);
  languages[OTHER] = opinion.other;
  if (words.every(isEnglishWord)) odds[ENGLISH] = (odds[ENGLISH] as number) + DICTIONARY_ODDS;
  const byText = languages[bestOf(odds)];

  const scoreOf = (code = ""): number => opinion.scores.get(code) ?? 0;
  const isRuledOut = (lang: string): boolean => isDetected(lang) && scoreOf(opinion.other) - scoreOf(lang) > CLOSE_CALL;
  if (hint && !languages.includes(hint) && !isRuledOut(hint)) languages[OTHER] = hint;
  const hinted = hint ? languages.indexOf(hint) : -1;
  if (hinted >= 0) odds[hinted] = (odds[hinted] as number) + hintOdds;
  if (hint === "es") for (const at of BESIDE_SPANISH) odds[at] = (odds[at] as number) + hintOdds - SPANISH_FIRST;

  const chances = softmax(odds);
  const best = bestOf(chances);
  const top = chances[best] as number;
  const isCandidate = (at: number): boolean => (chances[at] as number) >= top * CANDIDATE_SHARE;
  // The model takes short English for another language far more often than the other way round.
  const isInDoubt = tally.words <= FEW_WORDS && (top < LIKELY || (best !== ENGLISH && isCandidate(ENGLISH)));
  if (!isInDoubt) return { lang: languages[best], by: languages[best] === byText ? "weighed" : "hint" };
  const candidates = languages.flatMap((lang, at) => (lang && isCandidate(at) ? lang : []));
  return { lang: undefined, by: "doubt", candidates };
}

export function decideLanguage({ text, lang, source }: LanguageClues): Decision {
  const tag = normaliseLanguage(lang);
  const { languageTag } = SOURCE_TRAITS[source] ?? SOURCE_TRAITS.table;
  if (tag && languageTag === "trusted") return { lang: tag, by: "tag" };
  const prose = proseOf(text);
  if (!prose) return { lang: undefined, by: "empty" };
  if (prose.otherScript) {
    const verdict = languageOfScript(prose.otherScript, tag);
    return { ...verdict, by: verdict.candidates ? "doubt" : "script" };
  }
  return decideByWords(
    prose.words.filter((word) => !isLaughter(word)),
    tag,
    languageTag === "trusted" ? 0 : languageTag,
  );
}

/** A lower-case ISO 639 code. How far the post's own tag counts depends on its source. */
export const languageOf = (post: LanguageClues): string | undefined => decideLanguage(post).lang;

/** Whether a post may be in one of these languages. A post with no words may be in any. */
export const mayBeIn = (languages: readonly string[], { lang, candidates }: Decision): boolean =>
  lang ? languages.includes(lang) : (candidates?.some((candidate) => languages.includes(candidate)) ?? true);

/** The words that vote most for a language, against its nearest rival for each. */
function tellingWords(text: string, lang: string | undefined): string[] {
  const own = CLASSES.indexOf(lang ?? "");
  if (own < 0) return [];
  return [...new Set(proseOf(text)?.words)]
    .map((word) => {
      const { votes } = model().countVotes([word]);
      return { word, lead: (votes[own] as number) - Math.max(...votes.toSpliced(own, 1)) };
    })
    .filter(({ lead }) => lead > 0)
    .sort((a, b) => b.lead - a.lead)
    .slice(0, WORDS_SHOWN)
    .map(({ word }) => word);
}

export function explainLanguage(post: LanguageClues): LanguageVerdict {
  const { lang, by, candidates = [] } = decideLanguage(post);
  const details = by === "words" || by === "weighed" ? tellingWords(post.text, lang) : candidates;
  return { lang, reason: `${REASONS[by]}${details.length > 0 ? ` (${details.join(", ")})` : ""}.` };
}
