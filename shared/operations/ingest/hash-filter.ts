const BITS = 2 ** 26;

const placesOf = (hash: number): number[] => [hash % BITS, Math.floor(hash / BITS) % BITS];

/** A Bloom filter of `keyHash`es: it can say for certain that a hash was never added. */
export class HashFilter {
  readonly #bits = new Uint8Array(BITS / 8);

  add(hash: number): void {
    for (const place of placesOf(hash))
      this.#bits[place >> 3] = (this.#bits[place >> 3] as number) | (1 << (place & 7));
  }

  mayHave(hash: number): boolean {
    return placesOf(hash).every((place) => (this.#bits[place >> 3] as number) & (1 << (place & 7)));
  }
}
