import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { TextAnalyser } from "../../shared/analysers/text/analyser.ts";

const standard = new TextAnalyser();
const swears = (text, analyser = standard) => analyser.analyse(text, "en").swear_words;

test.each([
  ["This fucking kettle is shit. SHIT!", ["fuck", "shit", "shit"]],
  ["fuuuuck, bitchesss", ["fuck", "bitch"]],
  [`f${"u".repeat(200)}ck`, ["fuck"]],
  ["f*ck f***ing s**t b*tch a** f--- f#ck", ["fuck", "fuck", "shit", "bitch", "ass", "fuck", "fuck"]],
  ["sh!t $hit 5h1t a$$ @sshole b1tch", ["shit", "shit", "shit", "ass", "asshole", "bitch"]],
  ["what a f u c k i n g mess", ["fuck"]],
  ["s.h.i.t. and f-u-c-k", ["shit", "fuck"]],
  ["d/a/m/n or s. h. i. t. or b.tch", ["damn", "shit", "bitch"]],
  ["#damnadaexample bllsht Shiit fuck123", ["damn", "bullshit", "shit", "fuck"]],
  ["fück ѕhіt ｆｕｃｋ 𝐬𝐡𝐢𝐭 ⓕⓤⓒⓚ sh\u200bit", ["fuck", "shit", "fuck", "shit", "fuck", "shit"]],
  ["fukcing phuck shyt btch shxt", ["fuck", "fuck", "shit", "bitch", "shit"]],
  ["#WhatTheHell #fuckthisshit #kissmyass #holy_shit", ["hell", "fuck", "shit", "ass", "shit"]],
  ["you shitweasel, dickface, muthafukka", ["shit", "dick", "motherfucker"]],
  ["*shit* **damn** _fuck_ (crap) 'piss' shit😡", ["shit", "damn", "fuck", "crap", "piss", "shit"]],
  ["Sons of b*tches", ["son of a bitch"]],
  ["god damn, a big-ass son-of-a-bitch", ["goddamn", "ass", "son of a bitch"]],
  ["Don't be a Dick. What the Hell. Go to Hell", ["dick", "hell", "hell"]],
  ["dcik, dmn, cnut, prck, shtity, btiches, a cnt", ["dick", "damn", "cunt", "prick", "shit", "bitch", "cunt"]],
  ["sihtbag fukcface shitfcae douchbag #btichplease", ["shit", "fuck", "shit", "douche", "bitch"]],
  ["@ada_example:shit", ["shit"]],
])("counts %j under plain forms", (text, expected) => {
  expect(swears(text)).toEqual(expected);
});

test.each([
  "An assassin in Penistone assessed the bass, the cockpit and the shuttlecock",
  "Cockburn, Dickson, Hancock, Matsushita, Fukuoka, Phuket, Slutsk and Wankaner",
  "he'll say who're they, and she'll go",
  "https://example.org/shit example.com/fuck www.damn.example fuck@example.org @shit_example @ada@shit.example.org",
  "#Fukushima #dickinson #manassas #whoreads #PushIt #classof2020 #MassEffect #DickVanDyke #hellokitty",
  "Dick Turpin met Mr Dick, and read moby dick",
  "a sermon on heaven and hell",
  "Ho ho ho, a new hoe for the garden",
  "I always prick my finger. A chink in the armour, a pussy cat",
  "old 45s, the A55, the DLC, the FCA, a Shiite, T__T, 5*s, an A* grade",
  "I cnt see King Cnut, #Ashton, #Shtisel or the #cashtag shtick",
  "*hit* **as** b@ck c l a s s i c",
])("finds none in %j", (text) => {
  expect(swears(text)).toEqual([]);
});

test("gives no count for a language with no list, or for none", () => {
  for (const lang of ["sv", undefined])
    expect(standard.analyse("hell und dick", lang)).not.toHaveProperty("swear_count");
});

test("says why a word counts or does not", () => {
  expect(standard.explainSwears("sh*t, said Dick Example")).toEqual([
    { text: "sh*t", word: "shit", spelling: "masked" },
    { text: "Dick", word: "dick", spelling: "listed", excuse: "a name or title" },
  ]);
});

describe("a user's list", () => {
  const using = (swearWords) => new TextAnalyser({ swearWords });

  test("adds words with their inflections and disguises", () => {
    const analyser = using({ add: ["Frak", "cow"] });
    expect(swears("frakking fraaak fr*k #FrakOff cows cower shit", analyser)).toEqual(
      "frak frak frak frak cow shit".split(" "),
    );
  });

  test("adds phrases, which do not run across sentences", () => {
    const analyser = using({ add: ["smeg head"] });
    expect(swears("Smeg heads! smeg-head #smeghead. Smeg. Head", analyser)).toEqual(Array(3).fill("smeg head"));
  });

  test("counts an added word in any context", () => {
    expect(swears("heaven and hell, shiite", using({ add: ["hell", "shiite"] }))).toEqual(["hell", "shiite"]);
  });

  test("allows a word in all its forms, one form alone, or a phrase", () => {
    const analyser = using({ allow: ["Damn", "pissed", "bitch sesh", "goddamn"] });
    const text = "damned d*mn daaamn god damn, pissed piss, Bitch Sesh, bitch";
    expect(swears(text, analyser)).toEqual(["piss", "bitch"]);
  });

  test("replaces the list, keeping the forms of the built-in words that it names", () => {
    const text = "shitty fucking motherfucker son of a bitch, zarks";
    expect(swears(text, using({ replace: ["shit", "zark"] }))).toEqual(["shit", "zark"]);
    expect(swears(text, using({ replace: [] }))).toEqual([]);
  });

  test("takes symbols and names of properties as text", () => {
    expect(swears("constructor a.b axb (c+", using({ replace: ["constructor", "a.b", "(c+"] }))).toEqual([
      "constructor",
      "a.b",
    ]);
  });
});

test("any text gets an answer that does not depend on what came before", () => {
  const piece = fc.oneof(
    fc.constantFrom(..."fuck sh it a s * # @ . - ' ! $ \n http:// x".split(" "), " "),
    fc.string({ unit: "binary", maxLength: 3 }),
  );
  const texts = fc.sample(
    fc.array(piece, { maxLength: 25 }).map((pieces) => pieces.join("")),
    { seed: 1, numRuns: 3000 },
  );
  const other = new TextAnalyser();
  const backwards = texts.toReversed().map((text) => other.analyse(text, "en"));
  expect(texts.map((text) => standard.analyse(text, "en"))).toEqual(backwards.toReversed());
});
