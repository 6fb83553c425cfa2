import type { Ranks } from "../../vocabulary.ts";
import { FROWN, SMILE } from "../token.ts";

const LINK = String.raw`(?:https?:\/\/|www\.|pic\.twitter\.com\/)\S*`;
const MENTION = String.raw`@\w+(?:[.@]\w+)*`;
const HAPPY = String.raw`[:;=]['-]?(?:[)\]]+|[DPp]+(?!\w))|\({1,5}-?[:;](?![\w(])|<3+(?!\d)|\^[_.-]{0,3}\^|[xX]D+(?!\w)`;
const SAD = String.raw`[:=]['*-]?(?:[(\[]+(?!\w)|[/\\|](?![\w/]))|(?<!\S)\)-?:|<\/3|-_{1,9}-|T_T`;
const WORD = String.raw`#?[\p{L}\p{N}][\p{L}\p{N}\p{M}]*(?:['’*]{1,4}\p{L}+){0,3}`;

/** Cuts a text into links, mentions, emoticons, words, emoji and punctuation. */
export const PIECES = new RegExp(
  [LINK, MENTION, HAPPY, SAD, WORD, String.raw`\p{Extended_Pictographic}|♡|[!?]+|\.+|[,;:…\n]`].join("|"),
  "gu",
);

const IGNORED = new RegExp(`^(?:${LINK}|RT$)`);
const IS_HAPPY = new RegExp(`^(?:${HAPPY})$`);
const IS_SAD = new RegExp(`^(?:${SAD})$`);
const LONGEST_WORD = 40;

const MASKED: [RegExp, string][] = [
  [/^f[u*]?[c*]{0,2}k?ing?$/, "fucking"],
  [/^f[u*][c*][k*]$|^f\*+k$/, "fuck"],
  [/^s[h*][i*]t$/, "shit"],
  [/^d[a*][m*]n$/, "damn"],
];

/** The likeliest known words that spell a hashtag, if any do. */
function segment(tag: string, ranks: Ranks): string[] | undefined {
  const best: ({ cost: number; words: string[] } | undefined)[] = [{ cost: 0, words: [] }];
  for (let end = 1; end <= tag.length; end++) {
    for (let start = Math.max(0, end - 15); start < end; start++) {
      const before = best[start];
      if (!before) continue;
      const word = tag.slice(start, end);
      const rank = ranks.get(word);
      // Rare short words can spell anything.
      if (rank === undefined || (word.length < 4 && rank > 10 ** word.length * 3)) continue;
      const cost = before.cost + Math.log(rank + 10) + 3;
      if (cost < (best[end]?.cost ?? Infinity)) best[end] = { cost, words: [...before.words, word] };
    }
  }
  return best[tag.length]?.words;
}

function unstretch(word: string, ranks: Ranks): string {
  if (!/(.)\1/.test(word)) return word;
  const double = word.replace(/(.)\1{2,}/gu, "$1$1");
  if (double === word && ranks.has(word)) return word;
  const single = double === word ? word.replace(/(.)\1$/u, "$1") : word.replace(/(.)\1{2,}/gu, "$1");
  return (ranks.get(single) ?? Infinity) < (ranks.get(double) ?? Infinity) ? single : double;
}

function plain(written: string, ranks: Ranks): string {
  const word = written.toLowerCase().replaceAll("’", "'").replace(/'s$/, "");
  if (word.includes("*")) return MASKED.find(([mask]) => mask.test(word))?.[1] ?? word;
  if (/^a?(?:h+[ae]+){2,}h*$/.test(word)) return "haha";
  return /^\d/.test(word) ? word.replace(/\d+/g, "0") : unstretch(word, ranks);
}

/** The plain words that a piece of text stands for: none for a link, several for a hashtag. */
export function wordsOf(piece: string, ranks: Ranks): string[] {
  if (IGNORED.test(piece)) return [];
  const lowered = piece.toLowerCase();
  if (/^[a-z]{3,}$/.test(lowered) && ranks.has(lowered)) return [lowered];
  if (IS_HAPPY.test(piece)) return [piece.startsWith("<") ? "love" : SMILE];
  if (IS_SAD.test(piece)) return [FROWN];
  if (/^[!?]/.test(piece)) return [piece.includes("?") ? (piece.length > 1 ? "?!" : "?") : piece.slice(0, 2)];
  if (/^(?:\.\.|…)/.test(piece)) return ["..."];
  if (/^[;:\n]/.test(piece)) return [","];
  const written = piece.slice(0, LONGEST_WORD).normalize("NFKC");
  if (/^(?:it|that|this|he|she|what|who|there|here)['’]s$/i.test(written)) return [plain(written, ranks), "is"];
  if (!written.startsWith("#")) return [plain(written, ranks)];
  return written
    .slice(1)
    .split(/(?<=\p{Ll})(?=\p{Lu})|(?<=\p{L})(?=\d)/u)
    .map((part) => plain(part, ranks))
    .flatMap((word) => (ranks.has(word) ? word : (segment(word, ranks) ?? word)));
}
