import { hashOf } from "../hash.ts";

const SLOT_BITS = 17;
const SLOTS = 2 ** SLOT_BITS;
const LONGEST_KEPT = 40;
const LINE_FEED = 10;
const FOUR_LETTERS = 2 ** 28 - 1;

const isSpace = (code: number): boolean => code <= 32 || (code >= 0xa0 && isWideSpace(code));

const isWideSpace = (code: number): boolean =>
  code === 0xa0 ||
  code === 0x3000 ||
  code === 0x202f ||
  code === 0x2028 ||
  code === 0x2029 ||
  (code >= 0x2000 && code <= 0x200a);

/**
 * Cuts texts at white space into fragments, and caches what `read` made of each. A line break is a fragment too.
 * The cache is a fixed-size hash table in which a collision evicts the older entry. Unlike a Map, it can be
 * searched while the text is scanned, without making a substring for each fragment. All languages share it.
 */
export class FragmentReader<Fragment> {
  /** A fragment of up to eight ASCII characters is keyed by two numbers, at 7 bits a character, and needs no string comparison. */
  readonly #letters = new Int32Array(2 * SLOTS);
  /** Each slot's text, language and fragment lie side by side, so that one fetch from memory brings all three. */
  readonly #entries = new Array<string | Fragment>(3 * SLOTS).fill("");
  readonly #read: (text: string, lang: string) => Fragment;

  constructor(read: (text: string, lang: string) => Fragment) {
    this.#read = read;
  }

  fragmentsOf(text: string, lang = ""): Fragment[] {
    const seed = lang === "" ? 0 : hashOf(lang);
    const fragments: Fragment[] = [];
    let start = 0;
    let hash = seed;
    let head = 0;
    let tail = 0;
    let bits = 0;
    for (let at = 0; at <= text.length; at++) {
      const code = at < text.length ? text.charCodeAt(at) : 32;
      if (!isSpace(code)) {
        hash = Math.imul(hash ^ code, 0x9e3779b1);
        head = ((head << 7) | (tail >>> 21)) & FOUR_LETTERS;
        tail = ((tail << 7) | code) & FOUR_LETTERS;
        bits |= code;
        continue;
      }
      if (at > start) {
        const slot = hash >>> (32 - SLOT_BITS);
        fragments.push(this.#fragmentAt(text, lang, start, at, slot, head, at - start <= 8 && bits < 128 ? tail : 0));
      }
      if (code === LINE_FEED) fragments.push(this.#fragmentAt(text, lang, at, at + 1, 0, 0, LINE_FEED));
      start = at + 1;
      hash = seed;
      head = tail = bits = 0;
    }
    return fragments;
  }

  /** `head` and `tail` are those two numbers. `tail` is 0 for any other fragment, which is compared as a string. */
  #fragmentAt(
    text: string,
    lang: string,
    start: number,
    end: number,
    slot: number,
    head: number,
    tail: number,
  ): Fragment {
    const entries = this.#entries;
    if (this.#letters[2 * slot] === head && this.#letters[2 * slot + 1] === tail && entries[3 * slot + 1] === lang) {
      if (tail !== 0 || entries[3 * slot] === text.slice(start, end)) return entries[3 * slot + 2] as Fragment;
    }
    const part = text.slice(start, end);
    // Links and handles seldom come twice, and would push the words out.
    if (part.length > LONGEST_KEPT || part[0] === "@" || part.startsWith("http")) return this.#read(part, lang);
    // A long slice is a view that would keep its whole post alive. And any slice of a post with an emoji has two bytes
    // for each character, as would all that is made from it for later posts, which would be slower to write out.
    const copy = part.split("").join("");
    const fragment = this.#read(copy, lang);
    this.#letters[2 * slot] = head;
    this.#letters[2 * slot + 1] = tail;
    entries[3 * slot] = copy;
    entries[3 * slot + 1] = lang;
    entries[3 * slot + 2] = fragment;
    return fragment;
  }
}
