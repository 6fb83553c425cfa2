import { expect, test } from "vitest";
import { masksFor } from "../../shared/adapters/http/masks.ts";
import { textAnalyser } from "../../shared/analysers/text/analyser.ts";
import { masker } from "../../shared/analysers/text/masker.ts";

const mask = masker(textAnalyser({}));

test.each([
  ["This FUCKING train, shit!", "This F****** train, s***!"],
  ["oh sh!t and f u c k", "oh s*** and f * * *"],
  ["so ｆｕｃｋ it", "so f*** it"],
  ["the f’ing bus", "the f**** bus"],
  ["ugh #FuckMondays", "ugh #F**********"],
  ["fuckmondays", "f**********"],
  ["hi @shit_example", "hi @s***_example"],
  ["see https://example.org/holy-shit now", "see https://example.org/holy-s*** now"],
  ["a class assignment, my ass", "a class assignment, my a**"],
  ["Scunthorpe", "Scunthorpe"],
  ["½ a shit™ deal… it´s ﬁne, ｆｕｃｋ", "½ a s***™ deal… it´s ﬁne, f***"],
  ["shit https://t.co/5h1t https://t.co/aFckx9 t.co/aSS", "s*** https://t.co/5h1t https://t.co/aFckx9 t.co/aSS"],
  ["by @shitlord420 at fuckyeah.example.com", "by @s********** at f*******.example.com"],
  ["bullshit.bsky.social", "b*******.bsky.social"],
  ["https://example.org/@bigdick69/1", "https://example.org/@b********/1"],
  ["you @sshole", "you @******"],
  ["did:plc:a5fckq2x", "did:plc:a5fckq2x"],
  ["", ""],
])("%s is shown as %s", (text, masked) => {
  expect(mask(text)).toBe(masked);
});

test.each([
  ["fr", "ce con d’enculé est en retard, fuck", "ce c** d’e***** est en retard, f***"],
  ["es", "café con huevos, hijo de puta", "café con huevos, h*** ** ****"],
  ["de", "hell und dick, Scheißwetter", "hell und dick, S***********"],
  ["nl", "hoe kut", "hoe k**"],
  ["en", "a bite of con, ass and assécher", "a bite of con, a** and assécher"],
  ["sv", "slut på fack, fucking hell", "slut på fack, f****** hell"],
  [undefined, "puta madre, con bite, fica suka, dick", "p*** madre, con bite, fica suka, d***"],
])("in %s, %s is shown as %s", (lang, text, masked) => {
  expect(mask(text, lang)).toBe(masked);
});

test("an answer is masked by each post's language, and by what each list holds", async () => {
  const answer = {
    posts: [
      { lang: "fr", text: "quel con" },
      { lang: "es", text: "voy con" },
    ],
    lists: {
      swearWords: { entries: [["bite", 2]] },
      cursedTopics: {
        entries: [
          ["hoe", 3],
          ["kurwa", 1],
        ],
      },
    },
  };
  expect(await masksFor({ get: async () => undefined }, answer)).toEqual([
    ["quel con", "quel c**"],
    ["bite", "b***"],
    ["kurwa", "k****"],
  ]);
});

test("a collection's own swear words are masked too", () => {
  expect(masker(textAnalyser({ swearWords: { add: ["smeg", "great scott"] } }))("Great Scott, what smeg")).toBe(
    "G**** *****, what s***",
  );
});
