import { isCommon } from "../text/english.ts";
import { UNLIKE_OTHER_WORDS, WEAK_FORMS } from "./lexicon.ts";

const pairs = (from: string, to: string): Map<string, string> =>
  new Map([...from].map((character, at) => [character, to[at] as string]));

const LOOKALIKES = pairs(
  "авсԁеһніјкморѕтухαεικνορτυςıøłđƒᴀʙᴄᴅᴇꜰғɢʜɪᴋʟᴍɴᴏᴘʀꜱᴛᴜᴡʏ",
  "abcdehhijkmopstyxaeikvoptuciold" + "fabcdeffghiklmnoprstuwy",
);
const LEET = pairs("01345789@$!+|", "oieastbgasiti");

/** Lower case, without accents or invisible characters, and with Latin letters for those that look like them. */
export function fold(text: string): string {
  const lower = text.toLowerCase();
  if (!/[^ -~]/.test(lower)) return lower;
  const bare = lower.normalize("NFKD").replace(/[\p{M}\p{Cf}]/gu, "");
  // A word wholly in Cyrillic or Greek is no disguise.
  if (/^[\p{sc=Cyrillic}\p{sc=Greek}]+$/u.test(bare)) return bare;
  return bare.replace(/[^ -~]/g, (letter) => LOOKALIKES.get(letter) ?? letter);
}

/** The ways to read digits and symbols as letters. `1`, `!` and `|` stand for `i` or for `l`. */
export function unleet(text: string): string[] {
  const read = (source: string): string => source.replace(/[^a-z]/g, (symbol) => LEET.get(symbol) ?? symbol);
  return [...new Set([read(text), read(text.replace(/[1!|]/g, "l")), read(text.replace(/(?<=o)[1!|]/g, "l"))])];
}

export function squeeze(text: string): string {
  for (let at = 1; at < text.length; at++) if (text[at] === text[at - 1]) return text.replace(/(.)\1+/g, "$1");
  return text;
}

/** Whether `text` is `form` with letters repeated. The caller has checked that they are equal once repeats are removed. */
export function stretches(text: string, form: string): boolean {
  let matched = 0;
  for (const letter of text) if (letter === form[matched]) matched++;
  return matched === form.length;
}

/** Spells alike what sounds or looks alike: `phuk`, `kunt`, `shyt`, `azzhole`, `bltch`. */
export const skeleton = (text: string): string =>
  text
    .replace(/ph/g, "f")
    .replace(/[ckq]+/g, "k")
    .replace(/v/g, "u")
    .replace(/z/g, "s")
    .replace(/(?<=.)y(?=.)|(?<=[^aeioul])l(?=[^aeiouyl])/g, "i");

const LETTERS = [..."abcdefghijklmnopqrstuvwxyz"];

/** A word with two neighbouring letters swapped, other than its first, or with an inner vowel dropped. */
export function smallSlipsOf(form: string): string[] {
  const slips: string[] = [];
  for (let at = 1; at < form.length - 1; at++) {
    slips.push(form.slice(0, at) + form[at + 1] + form[at] + form.slice(at + 2));
    if ("aeiou".includes(form[at] as string)) slips.push(form.slice(0, at) + form.slice(at + 1));
  }
  return slips.filter((slip) => slip !== form);
}

/** The small slips of a word. A long one may also lose all its vowels, or lose or mistype any inner letter. */
export function slipsOf(form: string): string[] {
  const slips = smallSlipsOf(form);
  if (form.length > 5) slips.push(form.replace(/(?<=.)[aeiou]/g, ""));
  for (let at = 1; at < form.length - 1; at++) {
    if (form.length > 5) slips.push(form.slice(0, at) + form.slice(at + 1));
    if (UNLIKE_OTHER_WORDS.has(form))
      for (const letter of LETTERS) slips.push(form.slice(0, at) + letter + form.slice(at + 1));
  }
  return slips;
}

const MASKS = /[*#%?_^&@$!.•·-]+|(?<=.)x+(?=.)/g;

/** Tests for the words that a masked one may hide, the likeliest first. There are none for ordinary punctuation. */
export function maskTests(text: string): ((form: string) => boolean)[] {
  const shown = text.split(MASKS);
  const masks = text.match(MASKS);
  if (!masks || !shown.every((part) => /^[a-z]*$/.test(part))) return [];
  const letters = shown.join("");
  const hidden = masks.join("");
  const starred = hidden.includes("*");
  const inner = Boolean(shown[0] && shown.at(-1));
  if (letters.length < (shown[0] ? 1 : 2) || (!starred && text.length < 4)) return [];
  if (/^(?:\.+|&|x|_+|-+)$/.test(hidden) && shown.every((part) => part.length > 1 && isCommon(part))) return [];
  if (/^(?:&|[.?!]+\.[.?!]*|\.[?!]+)$/.test(hidden)) return [];
  // A star at a word's edge is as often emphasis, a footnote or a correction, and dashes there are a pause.
  if (!inner && letters.length > 1 && isCommon(letters) && (hidden.length < 3 || !starred)) return [];
  if (!inner && /^-+$/.test(hidden) && (!shown[0] || /^[ai]$/.test(letters))) return [];

  const blanked = text.replace(MASKS, (mask) => "*".repeat(mask.length));
  const fits = (form: string): boolean =>
    form.length === blanked.length && [...blanked].every((letter, at) => letter === "*" || letter === form[at]);
  // The number of stars often differs from the number of letters hidden.
  const [head = "", tail = ""] = shown;
  const fitsLoosely = (form: string): boolean =>
    form.startsWith(head) &&
    form.endsWith(tail) &&
    form.length > letters.length &&
    form.length <= text.length + 2 &&
    !WEAK_FORMS.has(form);
  return starred && masks.length === 1 && (inner || /^f.?\*\*/.test(text)) ? [fits, fitsLoosely] : [fits];
}
