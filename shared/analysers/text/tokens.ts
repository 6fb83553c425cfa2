export interface Token {
  kind: "word" | "hashtag" | "link" | "mention" | "punctuation";
  /** As it was written, without a hashtag's `#`. */
  raw: string;
  /** In lower case and without a possessive ending. Empty for all but words and hashtags. */
  word: string;
  /** Set on an elided article, a clitic or a particle that was cut from its word. It is never a topic. */
  isAffix?: true;
}

/** Says whether letters mixed with symbols, such as `sh!t`, are one word. */
export type KeepsWhole = (run: string) => boolean;

// Each pattern that scans a run looks behind itself first, so that it is tried once for the run and not at every letter.
const ADDRESS = new RegExp(
  [
    String.raw`(?:https?|ftp|at)://.*|(?<![a-z])www\.[a-z\d].*|(?<![a-z])h(?:t|tt|ttps?(?::/?)?)(?:…|\.\.\.)$`,
    String.raw`(?<![\w.+@-])\w[\w.+-]*@[a-z\d-]+\.[a-z][\w.-]+`,
    String.raw`(?<![\w.@-])(?:[a-z\d-]+\.){1,5}(?:[a-z]{2,6}/.*|(?:com|org|net|edu|gov|io|info|co\.uk)\b)`,
    String.raw`(?<![a-z\d_*$!#%@])@(?<handle>\w+(?:@[\w.-]*\w|(?:\.[\w-]+){2,}|\.(?:com|org|net|io|social|dev|app)\b)?)`,
  ].join("|"),
  "gi",
);
const RUN = /[\p{L}\p{M}\p{N}\p{Cf}*$@!#%?+_'.|^&•·-]+|[^\p{L}\p{M}\p{N}\p{Cf}*$@!#%?+_'.|^&•·-]+/gu;
const PIECE =
  /(?<![\p{L}\p{N}&])#(?<tag>\p{N}*[\p{L}_][\p{L}\p{M}\p{N}_]*)|(?<word>(?:\p{L}\.){2,}(?:\p{L}(?!\p{L}))?|[\p{L}\p{N}](?:[\p{L}\p{M}\p{N}\p{Cf}]|['&](?=\p{L})|(?<=\d)\.(?=\d))*)|#|[^\p{L}\p{N}#]+/gu;
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]/u;
const PLAIN = /^([A-Za-z]+(?:'[a-z]+)?)([.,!?:;]*)$/;
const NOT_ASCII = /[^ -~]/;
const SYMBOL = /[^\p{L}\p{M}\p{N}]/u;
const LONGEST_RUN = 60;

const other = (kind: Token["kind"], raw: string): Token => ({ kind, raw, word: "" });

function wordToken(raw: string, kind: Token["kind"] = "word"): Token {
  let word = raw.toLowerCase();
  // Turkish İ leaves its dot behind in lower case.
  if (NOT_ASCII.test(word)) word = word.replace(/\p{Cf}|(?<=i)\u0307/gu, "");
  return { kind, raw, word: word.endsWith("'s") ? word.slice(0, -2) : word };
}

let segmenter: Intl.Segmenter | undefined;

function addUnspaced(text: string, tokens: Token[]): void {
  segmenter ??= new Intl.Segmenter("und", { granularity: "word" });
  // The segmenter's time grows with the square of its input.
  for (const part of text.match(/.{1,200}/gu) ?? []) {
    for (const { segment } of segmenter.segment(part)) tokens.push(wordToken(segment));
  }
}

function addPieces(run: string, tokens: Token[]): void {
  for (const { 0: piece, groups } of run.matchAll(PIECE)) {
    if (groups?.tag) tokens.push(wordToken(groups.tag, "hashtag"));
    else if (!groups?.word) tokens.push(other("punctuation", piece));
    else if (UNSPACED.test(piece)) addUnspaced(piece, tokens);
    else tokens.push(wordToken(piece));
  }
}

/** Adds a run as one word if it is one, with or without the punctuation round it. */
function addWhole(run: string, keepsWhole: KeepsWhole, tokens: Token[]): boolean {
  if (run.length > LONGEST_RUN || !SYMBOL.test(run)) return false;
  const [, before = "", core = "", after = ""] = /^([#.'_?!-]*)(.*?)((?:[.'_?!]|(?<!-)-(?!-))*)$/.exec(run) ?? [];
  const emphasised = /^\*+([^*].*?)\*+$/.exec(core)?.[1];
  const whole = [emphasised, core].find((text) => text && SYMBOL.test(text) && keepsWhole(text));
  if (!whole) return false;
  if (before && before !== "#") tokens.push(other("punctuation", before));
  tokens.push(wordToken(whole, before === "#" ? "hashtag" : "word"));
  if (after) tokens.push(other("punctuation", after));
  return true;
}

/** One kind of apostrophe, and plain letters for wide, bold or circled ones. */
export const evenOut = (text: string): string =>
  NOT_ASCII.test(text)
    ? text
        .replace(/[‘’ʼ´]/g, "'")
        .replace(/[™℠]/g, "®")
        .normalize("NFKC")
        // That takes Thai's vowel ำ apart, and the segmenter's dictionary has it whole.
        .replaceAll("\u0e4d\u0e32", "\u0e33")
    : text;

function addText(text: string, keepsWhole: KeepsWhole | undefined, tokens: Token[]): void {
  const even = evenOut(text);
  if (!keepsWhole) addPieces(even, tokens);
  else for (const run of even.match(RUN) ?? []) if (!addWhole(run, keepsWhole, tokens)) addPieces(run, tokens);
}

/** Splits text that has no white space. `clean` is that text without its links, mentions and hash signs. */
export function tokenise(fragment: string, keepsWhole?: KeepsWhole): { tokens: Token[]; clean: string } {
  const plain = PLAIN.exec(fragment);
  if (plain) {
    const word = wordToken(plain[1] as string);
    return { tokens: plain[2] ? [word, other("punctuation", plain[2])] : [word], clean: fragment };
  }
  const tokens: Token[] = [];
  let clean = "";
  let from = 0;
  const addUpTo = (end: number): void => {
    const text = fragment.slice(from, end);
    if (text) addText(text, keepsWhole, tokens);
    clean += text;
  };
  if (/[.@…:]/.test(fragment)) {
    for (const { 0: address, index, groups } of fragment.matchAll(ADDRESS)) {
      // "@sshole" is no handle, and "@ss" hardly one.
      if (groups?.handle && /^@[s$5]{2}/i.test(address) && keepsWhole?.(address)) continue;
      addUpTo(index);
      tokens.push(other(groups?.handle ? "mention" : "link", address));
      from = index + address.length;
    }
  }
  const hadAddress = from > 0;
  addUpTo(fragment.length);
  if (hadAddress && /^(?:'s|’s)?\p{P}*$/u.test(clean)) return { tokens, clean: "" };
  return {
    tokens,
    clean: clean.includes("#") ? clean.replace(/(?<![\p{L}\p{N}*$@!#%&])#(?=\p{N}*\p{L})/gu, "") : clean,
  };
}

/** The words of a list's entry, read as a post would be. */
export const entryWords = (entry: string): string[] =>
  entry
    .split(/\s+/)
    .flatMap((fragment) => tokenise(fragment).tokens)
    .flatMap(({ word }) => word || []);
