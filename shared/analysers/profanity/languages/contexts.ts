import type { Token } from "../../text/tokens.ts";
import { fold } from "../disguises.ts";
import { LITERAL, NAME } from "../homonyms.ts";
import type { Homonym } from "./lexicon.ts";

/** Lower case without accents, in which the lists are searched. */
export const bare = (text: string): string => fold(text).replaceAll("ß", "ss");

/** How many tokens on each side a context can see. */
const REACH = 8;

function contextOf(tokens: readonly Token[], at: number): string {
  const words = (from: number, to: number): string =>
    tokens
      .slice(Math.max(0, from), to)
      .map(({ word }) => bare(word) || "%")
      .join(" ");
  const sides = [at <= REACH && "%", words(at - REACH, at), "_", words(at + 1, at + 1 + REACH)];
  return ` ${sides.filter(Boolean).join(" ")} ${at + REACH >= tokens.length - 1 ? "% " : ""}`;
}

const compiled = (contexts: string | undefined): RegExp | undefined =>
  contexts === undefined ? undefined : new RegExp(` (?:${contexts.split(/,\s+/).join("|")}) `);

const isName = (tokens: readonly Token[], at: number): boolean =>
  /^\p{Lu}\p{Ll}+$/u.test(tokens[at]?.raw ?? "") &&
  (tokens[at - 1]?.kind === "word" || /^\p{Lu}\p{Ll}/u.test(tokens[at + 1]?.raw ?? ""));

/** Says why the homonym at `at` is innocent there, if it is. */
export type Excuse = (tokens: readonly Token[], at: number) => string | undefined;

export function excuseFor({ only, unless, isAlsoName }: Homonym): Excuse {
  const [vulgar, innocent] = [compiled(only), compiled(unless)];
  return (tokens, at) => {
    if (isAlsoName && isName(tokens, at)) return NAME;
    const context = contextOf(tokens, at);
    return innocent?.test(context) || (vulgar && !vulgar.test(context)) ? LITERAL : undefined;
  };
}
