import { affix, eachWord, type LanguageRules } from "./rules.ts";

/** Cuts elided words from the front of the next, so that "l'école" and "d'école" are both about "école". */
function eliding(elided: string): LanguageRules {
  const start = new RegExp(`^(?:(?:${elided.replaceAll(" ", "|")})'){1,3}(?=.)`, "i");
  return {
    wordsIn: eachWord((token) => {
      const [inRaw, inWord] = [start.exec(token.raw)?.[0], start.exec(token.word)?.[0]];
      if (!inRaw || !inWord) return token;
      const rest = { ...token, raw: token.raw.slice(inRaw.length), word: token.word.slice(inWord.length) };
      return [...inWord.split("'").slice(0, -1).map(affix), rest];
    }),
  };
}

export const french = eliding("c ç d j l m n s t y z qu jusqu lorsqu puisqu quoiqu quelqu presqu");

export const italian = eliding(
  "c d l m n s t v ch gl un all dall dell nell sull coll quell quest quant qual cos com dov anch senz tutt nient " +
    "nessun qualcos qualcun alcun ciascun mezz bell buon brav grand",
);

export const catalan = eliding("d l m n s t");
