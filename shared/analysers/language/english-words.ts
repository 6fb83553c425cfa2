import { isOrdinary, wordsOf } from "../text/english.ts";

// Words of one letter, and chat that the dictionary lacks. They are spelt as `proseOf` leaves them, with no letter more than twice in a row.
const CHAT_WORDS = new Set(
  wordsOf(`a i u lol lmao lmfao rofl omg omfg wtf smh idk ikr tbh imo gg ok okay yay yas yass yup nah aw aww ew hm hmm mm
    oof ooh whoa woah doh bruh bro wut gotcha gonna wanna im dont cant thats ya pls plz thx`),
);

const CONTRACTION = /(?:n't|'(?:s|m|d|ll|re|ve))$/;

const isListed = (word: string): boolean => CHAT_WORDS.has(word) || (word.length > 1 && isOrdinary(word));

/** Also when it is contracted, or stretched as in "wooow". */
export const isEnglishWord = (word: string): boolean =>
  isListed(word) || isListed(word.replace(CONTRACTION, "")) || isListed(word.replace(/(.)\1/g, "$1"));

/** "haha" and "hehe" are written in every language. */
export const isLaughter = (word: string): boolean => word.length > 3 && /^[ae]*(?:h+[ae]+){2,}h*$/.test(word);
