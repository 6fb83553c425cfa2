import { isCommon, isOrdinary } from "../text/english.ts";
import { smallSlipsOf } from "./disguises.ts";
import { ENDINGS, INSULT_PARTS, LEAD_INS, SHORT_WORDS } from "./lexicon.ts";

/** In a compound, a slang spelling counts only beside an insult. A weak form also counts after "my" or the like in a hashtag. */
export type Strength = "strong" | "weak" | "slang";

const LONGEST_PART = 16;

const SLIPPED_INSULTS = new Set([...INSULT_PARTS].flatMap(smallSlipsOf).filter((slip) => slip.length > 2));

/** A strong form that is followed by a mistyped insult, as in "shitfcae". */
function beforeSlip(text: string, strengthOf: (part: string) => Strength | undefined): string[] {
  for (let end = 4; end < text.length - 2; end++) {
    if (SLIPPED_INSULTS.has(text.slice(end)) && strengthOf(text.slice(0, end)) === "strong")
      return [text.slice(0, end)];
  }
  return [];
}

/** The fewest parts that make up `text`, if there are any. */
function cut(text: string, isPart: (part: string, start: number) => boolean): string[] | undefined {
  const best: (string[] | undefined)[] = [[]];
  for (let start = 0; start < text.length; start++) {
    const before = best[start];
    if (!before) continue;
    for (let end = start + 1; end <= Math.min(text.length, start + LONGEST_PART); end++) {
      const part = text.slice(start, end);
      if (before.length + 1 < (best[end]?.length ?? Infinity) && isPart(part, start)) best[end] = [...before, part];
    }
  }
  return best[text.length];
}

/** The longest strong form that a hashtag starts with, where the rest may be a name: #damnobama. */
function beforeName(text: string, strengthOf: (part: string) => Strength | undefined): string[] {
  for (let end = Math.min(LONGEST_PART, text.length - 4); end > 3; end--) {
    if (strengthOf(text.slice(0, end)) === "strong") return [text.slice(0, end)];
  }
  return [];
}

/**
 * The swear forms among words that were run together. The whole must fall into known words, and into fewer
 * than any innocent reading does, so `whoreads` and `Scunthorpe` have none.
 */
export function formsInCompound(
  text: string,
  strengthOf: (part: string) => Strength | undefined,
  inHashtag: boolean,
): string[] {
  const isForm = (part: string): boolean => strengthOf(part) !== undefined;
  const isShort = (part: string): boolean => inHashtag && SHORT_WORDS.has(part);
  const isJoint = (part: string, start: number): boolean =>
    start > 0 && (ENDINGS.has(part) || part === "of" || part === "my");
  const parts = cut(
    text,
    (part, start) =>
      isForm(part) ||
      INSULT_PARTS.has(part) ||
      isJoint(part, start) ||
      (part.length > 2 ? isCommon(part) : isShort(part)),
  );
  const innocent = cut(
    text,
    (part) => !isForm(part) && !/fuck|shit/.test(part) && (part.length > 2 ? isOrdinary(part) : SHORT_WORDS.has(part)),
  );
  if (innocent && innocent.length <= (parts?.length ?? Infinity)) return [];
  if (!parts) return inHashtag ? beforeName(text, strengthOf) : beforeSlip(text, strengthOf);

  const isLedIn = (at: number): boolean => inHashtag && LEAD_INS.has(parts[at - 1] ?? "");
  const isRude = (part: string | undefined): boolean => part !== undefined && (INSULT_PARTS.has(part) || isForm(part));
  return parts.filter(
    (part, at) =>
      isForm(part) &&
      (strengthOf(part) === "strong" ||
        (isLedIn(at) && strengthOf(part) === "weak") ||
        isRude(parts[at - 1]) ||
        isRude(parts[at + 1])),
  );
}
