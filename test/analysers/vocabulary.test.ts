import fc from "fast-check";
import { expect, test } from "vitest";
import { Vocabulary } from "../../shared/analysers/vocabulary.ts";

const word = fc.string({ unit: fc.constantFrom("a", "b", "é", "語", "😀"), minLength: 1, maxLength: 4 });

test("a vocabulary gives each of its words its place, and no other word one", () => {
  const property = fc.property(
    fc.uniqueArray(word, { minLength: 1, maxLength: 60 }),
    fc.array(word),
    (words, others) => {
      const vocabulary = new Vocabulary(words.join(" "));
      const asked = [...words, ...others, ""];
      expect(asked.map((each) => vocabulary.get(each) ?? -1)).toEqual(asked.map((each) => words.indexOf(each)));
    },
  );
  fc.assert(property, { seed: 1 });
});
