import { hashOf, pieceHashesOf } from "../../hash.ts";
import { memoise } from "../../memoise.ts";
import { FragmentReader } from "../../text/fragments.ts";
import type { Ranks } from "../../vocabulary.ts";
import { type Token as AnyToken, CONCEDED, FROWN, NEGATED, PLAIN, SMILE, type Tokeniser, type Word } from "../token.ts";
import { EXCLAMATIONS, OPENERS, STAND_INS } from "./stand-ins.ts";
import { PIECES, wordsOf } from "./words.ts";

interface EnglishWord extends Word {
  role: "negator" | "contrast" | "pause" | "stop" | "exclamation" | "other";
  /** The phrases with a stand-in that start with it, longest first. */
  phrases: Phrase[] | undefined;
}

interface Phrase {
  words: string[];
  reading: string[];
}

type Token = AnyToken<EnglishWord>;
type Found = Omit<Token, "context">;

const LINK_OR_MENTION = /^(?:https?:\/\/|@\w+$)/;
const NEGATION_REACH = 4;
const NEGATORS = new Set("not no never nothing nobody none neither nor without hardly barely zero".split(" "));
const CONTRASTS = new Set(["but", "however"]);
const STOPS = new Set([".", "!", "!!", "?", "?!", SMILE, FROWN]);

const PHRASES = new Map<string, Phrase[]>();
for (const [phrase, reading] of [...STAND_INS].sort(([a], [b]) => b.length - a.length)) {
  const words = phrase.split(" ");
  const first = words[0] as string;
  PHRASES.set(first, [...(PHRASES.get(first) ?? []), { words, reading: reading ? reading.split(" ") : [] }]);
}

function roleOf(text: string): EnglishWord["role"] {
  if (NEGATORS.has(text) || text.endsWith("n't")) return "negator";
  if (CONTRASTS.has(text)) return "contrast";
  if (STOPS.has(text)) return "stop";
  if (EXCLAMATIONS.has(text)) return "exclamation";
  return text === "," || text === "..." ? "pause" : "other";
}

const isBreak = (token: Token | undefined): boolean =>
  token === undefined || token.word.role === "stop" || token.word.role === "pause";

const standsAlone = (before: Token | undefined, after: Token | undefined): boolean =>
  isBreak(before) && (isBreak(after) || OPENERS.has(after?.word.text ?? ""));

const isEmoji = (written: string): boolean => written.length <= 2 && written.charCodeAt(0) > 0x2100;

function phraseAt(tokens: readonly Token[], at: number, phrases: readonly Phrase[]): Phrase | undefined {
  for (const phrase of phrases) {
    let matched = 1;
    while (matched < phrase.words.length && tokens[at + matched]?.word.text === phrase.words[matched]) matched++;
    if (matched === phrase.words.length) return phrase;
  }
  return undefined;
}

function markContexts(tokens: Token[]): Token[] {
  let reach = 0;
  let sentenceStart = 0;
  for (let at = 0; at < tokens.length; at++) {
    const token = tokens[at] as Token;
    const { role } = token.word;
    if (role === "contrast") {
      for (; sentenceStart < at; sentenceStart++) (tokens[sentenceStart] as Token).context ||= CONCEDED;
      reach = 0;
    } else if (role === "negator") reach = NEGATION_REACH;
    else if (role === "stop" || role === "pause" || isEmoji(token.written)) reach = 0;
    else if (reach-- > 0) token.context = NEGATED;
    if (role === "stop") sentenceStart = at + 1;
  }
  return tokens;
}

/** Makes the function that turns an English text into what the model reads. */
export function englishTokeniser(ranks: Ranks): Tokeniser {
  const wordFor = memoise(
    (text): EnglishWord => ({
      text,
      entries: ranks.has(text) ? [ranks.get(text) as number] : [],
      hash: hashOf(text),
      pieceHashes: pieceHashesOf(text, 4, 4),
      saysSomething: text === SMILE || text === FROWN || /\p{L}/u.test(text),
      role: roleOf(text),
      phrases: PHRASES.get(text),
    }),
  );
  const fragments = new FragmentReader((fragment) => {
    const found: Found[] = [];
    if (LINK_OR_MENTION.test(fragment)) return found;
    for (const written of fragment.match(PIECES) ?? []) {
      if (written[0] === "@" || written.startsWith("http")) continue;
      for (const text of wordsOf(written, ranks)) found.push({ word: wordFor(text), written });
    }
    // This is cached, and a copy has none of the spare room that `push` leaves.
    return found.slice();
  });

  function withStandIns(found: readonly Token[]): Token[] {
    const tokens: Token[] = [];
    for (let at = 0; at < found.length; at++) {
      const token = found[at] as Token;
      const phrase = token.word.phrases && phraseAt(found, at, token.word.phrases);
      if (phrase) {
        const parts = found.slice(at, at + phrase.words.length).map((part) => part.written);
        const written = [...new Set(parts)].join(" ");
        for (const text of phrase.reading) tokens.push({ word: wordFor(text), written, context: PLAIN });
        at += phrase.words.length - 1;
      } else if (token.word.role !== "exclamation" || !standsAlone(tokens.at(-1), found[at + 1])) {
        tokens.push(token);
      }
    }
    return tokens;
  }

  return (text) => {
    const found: Token[] = [];
    for (const fragment of fragments.fragmentsOf(text))
      for (const { word, written } of fragment) found.push({ word, written, context: PLAIN });
    return markContexts(withStandIns(found));
  };
}
