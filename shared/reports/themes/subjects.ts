// Tells posts that share a subject from those that are held together by their language, by one account or by chance.
import { tally } from "../keywords/term-counts.ts";
import type { SampledText } from "./sample.ts";
import type { Space } from "./space.ts";

const FEWEST_POSTS = 3;
/** Posts have several words in common if this share of them has two of their telling words, or three in a long post. */
const SHARE_WITH_SEVERAL = 0.4;
const WORDS_OF_A_LONG_POST = 14;
/** A telling word is so many times as frequent in its posts as in the others. */
const LEAST_RATIO = 3;
const MOST_TELLING_WORDS = 8;
/** Where the sample has plenty of accounts, one account must not write most of a theme, as a bot with a template does. */
const PLENTY_OF_ACCOUNTS = 100;
const MOST_BY_ONE_ACCOUNT = 0.8;

/**
 * How many posts of a theme must have its leading word: more if that is all that they have in common. The larger the
 * sample, the more posts agree by chance, and the less a reader cares for a small theme.
 */
const fewestPostsIn = (sampleSize: number): { severalWords: number; oneWord: number } => ({
  severalWords: Math.max(FEWEST_POSTS, Math.min(5, sampleSize / 40), sampleSize / 1000),
  oneWord: Math.max(8, Math.min(16, sampleSize / 60), sampleSize / 400),
});

/** Makes a function that gives the parts of a cluster that have a subject: all of it, some of it, or none. */
export function subjectFinder(
  posts: readonly SampledText[],
  shareMeaning: Space["shareMeaning"],
): (rows: number[]) => number[][] {
  const postsWith = tally(posts.flatMap(({ words }) => words));
  const hasPlentyOfAccounts = new Set(posts.map(({ account }) => account)).size >= PLENTY_OF_ACCOUNTS;
  const fewest = fewestPostsIn(posts.length);
  const wordsOf = (row: number): string[] => posts[row]?.words ?? [];

  /** Commonest first. */
  function tellingWords(rows: readonly number[]): { word: string; count: number }[] {
    const elsewhere = Math.max(1, posts.length - rows.length);
    return [...tally(rows.flatMap(wordsOf))]
      .map(([word, count]) => ({ word, count, shareElsewhere: ((postsWith.get(word) as number) - count) / elsewhere }))
      .filter(
        ({ count, shareElsewhere }) => count >= FEWEST_POSTS && count / rows.length >= LEAST_RATIO * shareElsewhere,
      )
      .sort((a, b) => b.count - a.count)
      .slice(0, MOST_TELLING_WORDS);
  }

  function isOneVoice(rows: readonly number[]): boolean {
    const counts = tally(rows.map((row) => posts[row]?.account ?? row));
    return hasPlentyOfAccounts && [...counts.values()].some((count) => count > MOST_BY_ONE_ACCOUNT * rows.length);
  }

  function hasSubject(rows: readonly number[]): boolean {
    const telling = tellingWords(rows).filter(({ count }) => count >= rows.length / 10);
    const [leading] = telling;
    // The smaller the cluster, the more of it one word can reach by chance.
    if (!leading || leading.count < 0.2 * rows.length + Math.sqrt(rows.length)) return false;
    if (isOneVoice(rows.filter((row) => wordsOf(row).includes(leading.word)))) return false;
    const withSeveral = rows
      .map(wordsOf)
      .filter(
        (words) =>
          telling.filter(({ word }) => words.includes(word)).length >= (words.length < WORDS_OF_A_LONG_POST ? 2 : 3),
      );
    return (
      leading.count >= fewest.oneWord ||
      (leading.count >= fewest.severalWords &&
        withSeveral.length >= Math.max(FEWEST_POSTS, SHARE_WITH_SEVERAL * rows.length))
    );
  }

  return (rows) => {
    if (hasSubject(rows) || (rows.length >= fewest.severalWords && shareMeaning(rows) && !isOneVoice(rows)))
      return [rows];
    // A loose cluster, such as the posts of one language, can still hold subjects: try the posts of each telling word.
    const subjects: number[][] = [];
    let rest = rows;
    for (const { word } of tellingWords(rows)) {
      const having = rest.filter((row) => wordsOf(row).includes(word));
      // The word chose these posts, so a few of them would agree by chance.
      if (having.length < 1.5 * fewest.severalWords || !hasSubject(having)) continue;
      subjects.push(having);
      rest = rest.filter((row) => !wordsOf(row).includes(word));
    }
    return subjects;
  };
}
