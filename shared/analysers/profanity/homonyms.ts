import { wordsOf } from "../text/english.ts";
import type { Token } from "../text/tokens.ts";

/** A word in its post. `before` and `after` are the words beside it, empty where punctuation comes between. */
interface Use {
  tokens: readonly Token[];
  at: number;
  raw: string;
  before: string;
  after: string;
}

const setOf = (list: string): Set<string> => new Set(wordsOf(list));

const BEFORE_INSULT = setOf(`a an my your ur his her their that this these those some you u big little lil old dumb
  stupid fat ugly fucking fuckin damn dirty total complete absolute such suck sucking sucks eat no`);
const BEFORE_HELL = setOf("the da as oh aw ah holy bloody fucking fuckin like one from raise raising");
const AFTER_HELL = setOf("yeah yeahh yea ya yes no nah naw of");
const HELL_AS_SUBJECT = setOf("is was be has looks feels freezes froze exists");
const CURSES_TO_HELL = setOf("go went gone straight rot rots burn burns way chance hope wish how what who why");
const FAITH = setOf(`heaven heavens jesus christ lord satan lucifer devil sin sins sinner sinners bible church gospel
  salvation saved savior saviour preach preaching religion scripture eternal eternity repent purgatory`);
const FARMING = setOf("garden gardening gardener rake shovel spade weeds soil farm farmer tool tools");
const AFTER_HOW = setOf("long much many to do does did can about come");
const ABUSE = setOf("a dumb stupid fat ugly fucking fuckin dirty little total absolute");
/** Listed forms that are everyday words in Dutch, French, German, Italian or Spanish. */
const INNOCENT_ABROAD = setOf("hell dick ass damm damit hoe hoes dik fock ho retard retards douche douches kike");
const FOREIGN_GRAMMAR =
  setOf(`der das und ist nicht ich ein eine zu mit auf sehr schon noch aber auch wird sind es bin wir
  het een ik je niet dat en van op voor maar ook naar gaat zijn heb wat jij nog kan le la les des du de un une et est pas
  avec pour dans mon ma sous suis il che non di per sono ho una mi ti que el los las por con y del`);
const ENGLISH_GRAMMAR = setOf(`the a and to of you i i'm im it that this my your ur u with for on are be what so he she
  they his her as like not don't`);
const PRICKED = setOf("my your ur his her their the up finger fingers test");

const isCapitalised = (token: Token | undefined): boolean => token?.kind === "word" && /^\p{Lu}\p{Ll}/u.test(token.raw);

/** Whether a capital here marks a name, and not the start of a sentence. */
const isNamed = ({ tokens, at, raw }: Use): boolean =>
  /^\p{Lu}[\p{Ll}']+$/u.test(raw) && (tokens[at - 1]?.kind === "word" || isCapitalised(tokens[at + 1]));

/** How far to look for words that show the subject. */
const REACH = 30;
const isAbout = ({ tokens, at }: Use, subject: Set<string>): boolean =>
  tokens.slice(Math.max(0, at - REACH), at + REACH).some(({ word }) => subject.has(word));

/** Apps cut a long post in the middle of a word, and add dots and a link: "requires ass… https://". */
const isCutShort = ({ tokens, at, before }: Use): boolean =>
  at > 10 &&
  tokens[at + 1]?.raw === "..." &&
  tokens[at + 2]?.kind === "link" &&
  !BEFORE_INSULT.has(before) &&
  !BEFORE_HELL.has(before);

export const NAME = "a name or title";
export const FOREIGN = "a word of another language";
export const LITERAL = "its everyday sense";

const nameUnlessInsult = (use: Use): string | undefined =>
  isNamed(use) && !BEFORE_INSULT.has(use.before) ? NAME : undefined;

function onlyAsInsult(use: Use): string | undefined {
  if (isCapitalised(use.tokens[use.at])) return NAME;
  const isWhole = use.tokens[use.at + 1]?.raw !== "..." && use.after !== use.raw && use.after !== "hum";
  return BEFORE_INSULT.has(use.before) && isWhole ? undefined : LITERAL;
}

function hell(use: Use): string | undefined {
  const { tokens, at, before, after } = use;
  if (BEFORE_HELL.has(before) || AFTER_HELL.has(after)) return undefined;
  if (isAbout(use, FAITH)) return LITERAL;
  const isCurse =
    (before === "to" || before === "in") && (after === "with" || CURSES_TO_HELL.has(tokens[at - 2]?.word ?? ""));
  if (isCurse) return undefined;
  if (isNamed(use)) return NAME;
  return before === "to" || before === "of" || HELL_AS_SUBJECT.has(after) ? LITERAL : undefined;
}

function dick(use: Use): string | undefined {
  return /^(?:move|pics?|heads?|jokes?)$/.test(use.after) ? undefined : nameUnlessInsult(use);
}

function hoe(use: Use): string | undefined {
  if (isAbout(use, FARMING)) return LITERAL;
  return AFTER_HOW.has(use.after) && !BEFORE_INSULT.has(use.before) ? 'a slip for "how"' : nameUnlessInsult(use);
}

const prick = (use: Use): string | undefined =>
  PRICKED.has(use.after) && !BEFORE_INSULT.has(use.before) ? LITERAL : nameUnlessInsult(use);

const cock = (use: Use): string | undefined =>
  /^(?:it|my|your|his|her|their|an|the)$/.test(use.after) && !BEFORE_INSULT.has(use.before)
    ? LITERAL
    : nameUnlessInsult(use);

/** "Cnt" is far more often "can't". */
const onlyAfterAbuse = ({ before }: Use): string | undefined => (ABUSE.has(before) ? undefined : "an abbreviation");

/** A post that is tagged English may be in another language, or have a sentence of one. */
function isForeign({ tokens, at }: Use): boolean {
  const near = new Set(tokens.slice(Math.max(0, at - 6), at + 7).map(({ word }) => word));
  const count = (words: Set<string>): number => [...near].filter((word) => words.has(word)).length;
  return count(FOREIGN_GRAMMAR) > count(ENGLISH_GRAMMAR) + 1;
}

const RULES = new Map<string, (use: Use) => string | undefined>([
  ["hell", hell],
  ["dick", dick],
  ["dicks", dick],
  ["hoe", hoe],
  ["prick", prick],
  ["pricks", prick],
  ["cock", cock],
  ...wordsOf("ho dyke dykes chink chinks gook").map((word) => [word, onlyAsInsult] as const),
  ...wordsOf("cnt cnts slt cck").map((word) => [word, onlyAfterAbuse] as const),
  ...wordsOf("kike paki spic cocks").map((word) => [word, nameUnlessInsult] as const),
]);

/** Why the listed word at `at` is innocent there, if it is. */
export function excuse(tokens: readonly Token[], at: number): string | undefined {
  const { raw, word } = tokens[at] as Token;
  const use = { tokens, at, raw, before: tokens[at - 1]?.word ?? "", after: tokens[at + 1]?.word ?? "" };
  if (/^(?:ass|hell|cock|dick|hoe|crap|prick)$/.test(word) && isCutShort(use)) return "a longer word cut short";
  if (INNOCENT_ABROAD.has(word) && isForeign(use)) return FOREIGN;
  return RULES.get(word)?.(use);
}
