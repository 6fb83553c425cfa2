import { lowestDiscovery, type Share, shareScore } from "../significance.ts";
import { isEverydayWord } from "./everyday-words.ts";
import { type Candidate, foldTerm, type Keyword, pickKeywords } from "./phrases.ts";
import { type TermsPost, tally, weigh } from "./term-counts.ts";
import { TermIndex } from "./term-index.ts";

const FALSE_DISCOVERY_RATE = 0.05;
/** In a large collection even a slight difference is significant, and says little. */
const LEAST_RATIO = 1.5;
/** A term needs so many accounts and so many texts behind it, where there are plenty of them. */
const FEWEST_VOICES = 3;
const PLENTY = { account: 10, wording: 30 } as const;
/** Fewer other posts than this are nothing to compare with. */
const FEWEST_OTHERS = 10;

/** Posts, with each term's total weight among them. */
export class Corpus<Post extends TermsPost = TermsPost> {
  readonly posts: readonly Post[];
  readonly weights: readonly number[];
  readonly size: number;
  readonly index: TermIndex;

  constructor(posts: readonly Post[], weights: readonly number[] = weigh(posts)) {
    this.posts = posts;
    this.weights = weights;
    this.size = weights.reduce((sum, weight) => sum + weight, 0);
    this.index = new TermIndex(posts);
  }

  /** The posts that have all of these terms. */
  having([first, ...others]: readonly string[]): number[] {
    const posts = this.index.postsOf(first as string);
    return others.length ? posts.filter((at) => others.every((term) => this.posts[at]?.terms.includes(term))) : posts;
  }
}

/** The posts of a corpus that meet a test. Several of these can share one corpus, which is then indexed only once. */
export interface Part {
  /** Their total weight. */
  size: number;
  isEmpty: boolean;
  language: string | undefined;
  shareWith(terms: readonly string[]): Share;
}

export function partOf<Post extends TermsPost>(corpus: Corpus<Post>, isIn: (post: Post) => boolean = () => true): Part {
  const weights = corpus.posts.map((post, at) => (isIn(post) ? (corpus.weights[at] as number) : 0));
  const size = weights.reduce((sum, weight) => sum + weight, 0);
  const posts = corpus.posts.filter(isIn);
  const languages = tally(posts.flatMap(({ lang }) => lang ?? []));
  return {
    size,
    isEmpty: posts.length < FEWEST_OTHERS,
    language: [...languages].find(([, count]) => 2 * count > posts.length)?.[0],
    shareWith: (terms) => ({
      hits: corpus.having(terms).reduce((sum, at) => sum + (weights[at] as number), 0),
      posts: size,
    }),
  };
}

interface Options {
  limit: number;
  /** Terms that selected the posts, and so say nothing of them. */
  given?: readonly string[];
  /** Lets one account or text carry a term, as it may be the very cause of a spike. */
  anyVoice?: boolean;
  /** How many groups are tested in this way, since each is another chance of a false finding. */
  groups?: number;
}

/**
 * The terms that set `corpus` apart from `others`, best first. With nothing to compare with they are its commonest
 * terms, and the score is the percentage of its weight that has the term.
 */
export function distinctiveTerms(
  corpus: Corpus,
  others: Part,
  { limit, given = [], anyVoice, groups = 1 }: Options,
): Keyword[] {
  const own = partOf(corpus);
  const voices = (["account", "wording"] as const).filter(
    (voice) => !anyVoice && new Set(corpus.posts.map((post) => post[voice])).size >= PLENTY[voice],
  );
  const hasVoices = (posts: readonly number[]): boolean =>
    voices.every((voice) => {
      const heard = new Set<unknown>();
      return posts.some((at) => heard.add(corpus.posts[at]?.[voice]).size >= FEWEST_VOICES);
    });
  // A language's everyday words cancel out only in a comparison with that language.
  const isEveryday = (term: string, posts: readonly number[]): boolean => {
    const languages = tally(posts.slice(0, 50).flatMap((at) => corpus.posts[at]?.lang ?? own.language ?? []));
    return [...languages].some(
      ([lang, count]) =>
        (others.isEmpty || lang !== others.language) &&
        4 * count >= Math.min(50, posts.length) &&
        term.split(" ").every((word) => isEverydayWord(word, lang)),
    );
  };

  function measure(terms: readonly string[]): Candidate {
    const [inside, outside] = [own.shareWith(terms), others.shareWith(terms)];
    const share = inside.hits / inside.posts;
    const posts = corpus.having(terms);
    if (others.isEmpty) return { terms, posts, score: 100 * share, share, shareElsewhere: null };
    return { terms, posts, score: shareScore(inside, outside), share, shareElsewhere: outside.hits / outside.posts };
  }

  const fewestPosts = others.isEmpty ? 2 : FEWEST_VOICES;
  const tested = corpus.index.termsWith(fewestPosts).map((term) => measure([term]));
  // G² overrates a term with very few posts, so the test takes half a post off the difference (Yates's correction).
  const evidence = tested.map(({ share, shareElsewhere }) =>
    shareScore(
      { hits: Math.max(0, share * corpus.size - 0.5), posts: corpus.size },
      { hits: Math.min(others.size, (shareElsewhere ?? 0) * others.size + 0.5), posts: others.size },
    ),
  );
  // Terms with too few posts here count as tests as well, since they could have had more.
  const lowest = others.isEmpty
    ? -Infinity
    : lowestDiscovery(evidence, FALSE_DISCOVERY_RATE, corpus.index.size * groups);
  const obvious = new Set(given.map(foldTerm));
  const candidates = tested
    .filter(
      ({ share, shareElsewhere }, at) =>
        (evidence[at] as number) >= lowest && share >= LEAST_RATIO * (shareElsewhere ?? 0),
    )
    .sort((a, b) => b.score - a.score || (String(a.terms) < String(b.terms) ? -1 : 1));
  const isSound = ({ terms: [term = ""], posts }: Candidate): boolean =>
    !obvious.has(foldTerm(term)) && hasVoices(posts) && !isEveryday(term, posts);
  return pickKeywords(candidates, { limit, isSound, measure });
}
