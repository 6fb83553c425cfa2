import { hashOf, slotOf } from "../../analysers/hash.ts";
import type { TermsPost } from "./term-counts.ts";

/** Finds the posts of each term. Most terms have only one, so a `Map` of lists would take several times as long to fill. */
export class TermIndex {
  /** In the order of their first uses. */
  readonly #terms: string[] = [];
  readonly #bits: number;
  /** A hash table with open addressing, of the terms' numbers plus one. */
  readonly #slots: Int32Array;
  /** For each term: its hash, how many uses it has, and its last. */
  readonly #hashes: Int32Array;
  readonly #counts: Int32Array;
  readonly #lastUses: Int32Array;
  /** For each use: its post, and its term's use before it. */
  readonly #posts: Int32Array;
  readonly #earlierUses: Int32Array;
  readonly #listed = new Map<number, number[]>();

  constructor(posts: readonly Pick<TermsPost, "terms">[]) {
    const uses = posts.reduce((sum, { terms }) => sum + terms.length, 0);
    this.#bits = Math.ceil(Math.log2(2 * uses + 2));
    this.#slots = new Int32Array(2 ** this.#bits);
    this.#hashes = new Int32Array(uses);
    this.#counts = new Int32Array(uses);
    this.#lastUses = new Int32Array(uses);
    this.#posts = new Int32Array(uses);
    this.#earlierUses = new Int32Array(uses);
    let use = 0;
    for (const [at, { terms }] of posts.entries()) for (const term of terms) this.#add(term, at, use++);
  }

  /** How many different terms there are. */
  get size(): number {
    return this.#terms.length;
  }

  #slotOf(term: string, hash: number): number {
    for (let slot = slotOf(hash, this.#bits); ; slot = (slot + 1) & (this.#slots.length - 1)) {
      const number = (this.#slots[slot] as number) - 1;
      if (number < 0 || (this.#hashes[number] === hash && this.#terms[number] === term)) return slot;
    }
  }

  #add(term: string, post: number, use: number): void {
    const hash = hashOf(term);
    const slot = this.#slotOf(term, hash);
    if (this.#slots[slot] === 0) this.#slots[slot] = this.#terms.push(term);
    const number = (this.#slots[slot] as number) - 1;
    this.#hashes[number] = hash;
    (this.#counts[number] as number)++;
    this.#posts[use] = post;
    this.#earlierUses[use] = this.#lastUses[number] as number;
    this.#lastUses[number] = use;
  }

  /** The positions of the term's posts, in order. */
  postsOf(term: string): number[] {
    const number = (this.#slots[this.#slotOf(term, hashOf(term))] as number) - 1;
    if (number < 0) return [];
    const listed = this.#listed.get(number);
    if (listed) return listed;
    const posts: number[] = [];
    let use = this.#lastUses[number] as number;
    for (; posts.length < (this.#counts[number] as number); use = this.#earlierUses[use] as number)
      posts.push(this.#posts[use] as number);
    this.#listed.set(number, posts.reverse());
    return posts;
  }

  /** The terms that have at least so many posts. */
  termsWith(fewestPosts: number): string[] {
    return this.#terms.filter((_, number) => (this.#counts[number] as number) >= fewestPosts);
  }
}
