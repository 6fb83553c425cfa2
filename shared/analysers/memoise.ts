/** Entries in all of a thread's caches together, since every language that it meets brings caches of its own. */
const CAPACITY = 120_000;
const LONGEST_KEY = 40;

const caches = new Set<Map<string, unknown>>();
let entries = 0;

function emptyLargestCache(): void {
  const largest = [...caches].reduce((most, cache) => (cache.size > most.size ? cache : most));
  entries -= largest.size;
  largest.clear();
  caches.delete(largest);
}

/** Caches a function of a word, in bounded memory. */
export function memoise<Value extends object>(compute: (word: string) => Value): (word: string) => Value {
  const known = new Map<string, Value>();
  return (word) => {
    let value = known.get(word);
    if (value) return value;
    if (word.length > LONGEST_KEY) return compute(word);
    // V8 stores a substring of 13 characters or more as a view, so caching it uncopied would keep its whole post alive.
    const copy = word.length < 13 ? word : Buffer.from(word).toString();
    value = compute(copy);
    if (entries >= CAPACITY) emptyLargestCache();
    if (known.size === 0) caches.add(known);
    known.set(copy, value);
    entries++;
    return value;
  };
}
