import { createRequire } from "node:module";
import { TextAnalyser } from "../../shared/analysers/text/analyser.ts";
import { SWEAR_LANGUAGES } from "../../shared/model/swear-languages.ts";
import { readRows } from "../labelled-data.ts";
import { languagePosts } from "../language-posts.ts";
import { isHeldOut } from "./held-out.ts";
import { percent, type Report, shareOf, speedOf } from "./measure.ts";

interface Row {
  text: string;
  lang: string;
  vulgar?: boolean;
}

type Detector = (row: Row) => boolean;

const LANGUAGES = SWEAR_LANGUAGES.filter((lang) => lang !== "en");
const analyser = new TextAnalyser();
const ours: Detector = ({ text, lang }) => Boolean(analyser.analyse(text, lang).swear_count);

// The package is only lists, so its entries are matched as whole words, in any letter case.
const naughtyWords: Record<string, string[]> = createRequire(import.meta.url)("naughty-words");
const patterns = new Map<string, RegExp>(
  LANGUAGES.map((lang) => {
    const entries = naughtyWords[lang]?.map((entry) => entry.replace(/[^\p{L}\p{N} '-]/gu, "."));
    return [lang, new RegExp(`(?<!\\p{L})(?:${entries?.join("|")})(?!\\p{L})`, "iu")];
  }),
);
const peer: Detector = ({ text, lang }) => Boolean(patterns.get(lang)?.test(text));

const sharesOf = (rows: Row[]): string[] => [ours, peer].map((detect) => percent(shareOf(rows, detect)));

export function otherLanguages(folder: string): Report[] {
  const labelled = readRows<Row>(folder, "languages/swearing.jsonl.gz").filter(({ text }) => isHeldOut(text));
  const unlabelled = [...readRows<Row>(folder, "languages/mood-train.jsonl.gz"), ...languagePosts(folder).stream];
  const inLanguage = (rows: Row[], wanted: string): Row[] => rows.filter(({ lang }) => lang === wanted);
  return [
    {
      title: "Swearing in other languages: per cent of held-out posts flagged",
      head: ["", "Vulgar posts", "Tattletale", "naughty-words", "Clean posts", "Tattletale", "naughty-words"],
      rows: LANGUAGES.filter((lang) => inLanguage(labelled, lang).length > 0).map((lang) => [
        lang,
        ...[true, false].flatMap((label) => {
          const rows = inLanguage(labelled, lang).filter(({ vulgar }) => vulgar === label);
          return [rows.length, ...sharesOf(rows)];
        }),
      ]),
    },
    {
      title: "Posts with no label for swearing: per cent flagged, which says nothing of who is right",
      head: ["", "Posts", "Tattletale", "naughty-words", "Posts a CPU-second"],
      rows: LANGUAGES.map((lang) => {
        const rows = inLanguage(unlabelled, lang);
        return [lang, rows.length, ...sharesOf(rows), speedOf(ours, rows)];
      }),
    },
  ];
}
