const CAPACITY = 50_000;
const LONGEST_KEY = 40;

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
    if (known.size >= CAPACITY) known.clear();
    known.set(copy, value);
    return value;
  };
}
