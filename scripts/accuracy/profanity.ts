import { profanity } from "@2toad/profanity";
import { Filter } from "bad-words";
import { englishDataset, englishRecommendedTransformers, RegExpMatcher } from "obscenity";
import { TextAnalyser } from "../../shared/analysers/text/analyser.ts";
import { readRows } from "../labelled-data.ts";
import { heldOutRows } from "./held-out.ts";
import { percent, type Report, shareOf, speedOf } from "./measure.ts";
import { otherLanguages } from "./profanity-languages.ts";

interface Labelled {
  text: string;
  kind: string;
}

const analyser = new TextAnalyser();
const obscenity = new RegExpMatcher({ ...englishDataset.build(), ...englishRecommendedTransformers });
const badWords = new Filter();

const DETECTORS: [string, (text: string) => boolean][] = [
  ["Tattletale", (text) => Boolean(analyser.analyse(text, "en").swear_count)],
  ["obscenity", (text) => obscenity.hasMatch(text)],
  ["bad-words", (text) => badWords.isProfane(text)],
  ["@2toad/profanity", (text) => profanity.exists(text)],
];

const swapped = (word: string, from: string, to: string): string =>
  word.replace(/./g, (letter) => to[from.indexOf(letter)] ?? letter);

const DISGUISES: ((word: string) => string)[] = [
  (word) => swapped(word, "aeios", "43105"),
  (word) => swapped(word, "ais", "@!$"),
  (word) => word.replace(/(?<=.)[aeiou]/, "*"),
  (word) => word.replace(/(?<=.).(?=.)/g, "*"),
  (word) => word.replace(/[aeiou]/, "$&$&$&$&"),
  (word) => [...word].join(" "),
  (word) => [...word].join("."),
  (word) => [...word].join("\u200b"),
  (word) => swapped(word, "aceiu", "асеіü"),
  (word) => word[0] + word.slice(2, 3) + word.slice(1, 2) + word.slice(3),
  (word) => `#total${word}`,
];
const TO_DISGUISE =
  "fuck fucking shit shitty bitch asshole bastard cunt dick pussy whore slut bullshit damn piss wanker";

const disguised: string[] = TO_DISGUISE.split(" ")
  .flatMap((word) => DISGUISES.map((disguise) => disguise(word)).filter((text) => text !== word))
  .map((text) => `well ${text} then`);

export function measure(folder: string): Report[] {
  const rows = ["vulgar", "innocent"].flatMap((name) => heldOutRows<Labelled>(folder, name, ({ text }) => text));
  const texts = (kind: string): string[] => rows.filter((row) => row.kind === kind).map(({ text }) => text);
  const sets = {
    "Vulgar tweets": texts("marked"),
    Spellings: texts("variant"),
    Disguises: disguised,
    "Rude stems": texts("trap"),
    Sentences: texts("sentence"),
    Homonyms: texts("homonym"),
  };
  // Enough tweets for one pass to fill the time, so that none is served whole from a cache.
  const tweets = readRows<Labelled>(folder, "text/sentiment-train.jsonl.gz").map(({ text }) => text);
  return [
    {
      title:
        "Swearing: per cent of held-out texts flagged. The first three columns are vulgar, the next three innocent",
      head: ["", ...Object.entries(sets).map(([name, set]) => `${name} (${set.length})`), "Posts a CPU-second"],
      rows: DETECTORS.map(([label, detect]) => [
        label,
        ...Object.values(sets).map((set) => percent(shareOf(set, detect))),
        speedOf(detect, label === "bad-words" ? tweets.slice(0, 2000) : tweets),
      ]),
    },
    ...otherLanguages(folder),
  ];
}
