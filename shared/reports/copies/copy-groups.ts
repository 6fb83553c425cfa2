// Groups of copies among texts that are in memory. Unlike `ask copies`, it takes short texts and reposts too.
import { entryWords } from "../../analysers/text/tokens.ts";
import { NearCopies } from "./near-copies.ts";

const MOST_WORDS = 100;

export class CopyGroups {
  readonly #nearCopies: NearCopies;
  /** The number of each different wording. */
  readonly #wordings = new Map<string, number>();

  constructor(mostTexts: number) {
    this.#nearCopies = new NearCopies(mostTexts);
  }

  /** Gives the number of the text's wording, which ignores letter case, accents, links, mentions, numbers and `RT`. */
  add(text: string): number {
    const words = entryWords(text.normalize("NFD").replace(/[\u0300-\u036f]/g, ""))
      .filter((word) => word !== "rt" && /\p{L}/u.test(word))
      .slice(0, MOST_WORDS);
    const wording = words.join(" ") || text.replace(/https?:\S+|@\S+|\s/g, "");
    if (!this.#wordings.has(wording)) {
      this.#wordings.set(wording, this.#wordings.size);
      this.#nearCopies.add(words);
    }
    return this.#wordings.get(wording) as number;
  }

  /** Adds a text, and says whether no earlier one is a copy of it. */
  addIfNew(text: string): boolean {
    const next = this.#wordings.size;
    return this.groupOf(this.add(text)) === next;
  }

  /** The first wording of this one's group. A text that is added later may join two groups. */
  groupOf(wording: number): number {
    return this.#nearCopies.groupOf(wording);
  }
}

/** For each text, a number that it shares with its copies. */
export function copyGroupsOf(texts: readonly string[]): number[] {
  const groups = new CopyGroups(texts.length);
  return texts.map((text) => groups.add(text)).map((wording) => groups.groupOf(wording));
}
