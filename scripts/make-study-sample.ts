// Writes the invented spreadsheets of docs/study.md: two weeks of posts about three ferry lines that do not exist,
// and a coded sample of them. It runs the built command line, which draws the sample.
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parse } from "csv-parse/sync";
import { stringify } from "csv-stringify/sync";
import { packageFile } from "../shared/util/package-files.ts";
import { seeded } from "./train/random.ts";

const DAY = 86_400_000;
const START = Date.UTC(2024, 2, 4);
const BREAKDOWN = START + 9 * DAY + 7 * 3_600_000;
const random = seeded(4);

const LINES = [
  { name: "Gullwing", negative: 0.2, liked: ["cafe", "crew", "sun deck"], disliked: ["fare", "car park"] },
  { name: "Saltmarsh", negative: 0.3, liked: ["cabin", "crew", "play room"], disliked: ["wifi", "coffee"] },
  { name: "Northquay", negative: 0.5, liked: ["app", "lounge"], disliked: ["queue", "refund desk", "timetable"] },
];
type Line = (typeof LINES)[number];

const OPENINGS = {
  positive: [
    "Loved the *",
    "What a great *",
    "Thanks for the lovely *",
    "Really happy with the *",
    "The * was not bad",
    "No complaints about the *",
  ],
  neutral: [
    "Does anyone know about the *",
    "Looking for the *",
    "Is there a new *",
    "A question on the *",
    "They have moved the *",
    "Just walked past the *",
  ],
  negative: [
    "The * is awful",
    "Fed up with the *",
    "Worst * ever",
    "So disappointed by the *",
    "Oh brilliant, that * again",
    "Somebody should look at the *",
  ],
};
const ROUTES = [
  "to the island",
  "to the mainland",
  "on the early boat",
  "on the late sailing",
  "at the terminal",
  "on the way home",
  "near the harbour",
  "before boarding",
];
const COMPANY = [
  "with my sister",
  "with two kids",
  "with the dog",
  "with a bike",
  "with colleagues",
  "with grandad",
  "for work",
  "for a wedding",
  "for a school trip",
];
const TIMES = ["today", "this week", "just now", "this time", "again", "once more", ""];
const STRANDED = [
  "Stranded by an engine failure",
  "Engine failure, sailing cancelled",
  "Awful, stranded for hours",
  "Cancelled and no information",
];

type Mood = keyof typeof OPENINGS;

function rowOf(time: number, line: Line, mood: Mood, opening: string): string[] {
  const text = [opening, random.pick(ROUTES), random.pick(COMPANY), random.pick(TIMES)].join(" ").trim();
  const author = `rider${Math.floor(400 * random.next() ** 1.5)}_example`;
  return [
    new Date(time).toISOString().slice(0, 16).replace("T", " "),
    author,
    text,
    line.name,
    random.next() < 0.2 ? mood : "",
  ];
}

function everydayRow(): string[] {
  const line = random.pick(LINES);
  const mood = random.next() < line.negative ? "negative" : random.pick(["positive", "neutral"] as const);
  const opening = random
    .pick(OPENINGS[mood])
    .replace("*", random.pick(mood === "negative" ? line.disliked : line.liked));
  const hour = 6 + 8 * (random.next() + random.next());
  return rowOf(START + Math.floor(14 * random.next()) * DAY + hour * 3_600_000, line, mood, opening);
}

const strandedRow = (): string[] =>
  rowOf(BREAKDOWN + 3 * 3_600_000 * random.next(), LINES[2] as Line, "negative", random.pick(STRANDED));

const rows = [...Array.from({ length: 840 }, everydayRow), ...Array.from({ length: 60 }, strandedRow)].sort();
writeFileSync(
  packageFile("sample/invented-ferries.csv"),
  stringify([["Date", "Author", "Text", "Line", "Label"], ...rows]),
);

const TOPICS = {
  Booking: /fare|app\b|refund desk/,
  Journey: /queue|timetable|car park|stranded|cancelled/i,
  "On board": /cafe|crew|sun deck|cabin|play room|wifi|coffee|lounge/,
};

/** As a person would code it: now and then with another topic, or in lower case. */
function codeOf(text: string): string {
  const [plain = ""] = Object.entries(TOPICS).find(([, words]) => words.test(text)) ?? [];
  const topic = random.next() < 0.1 ? random.pick(Object.keys(TOPICS)) : plain;
  return random.next() < 0.1 ? topic.toLowerCase() : topic;
}

const folder = mkdtempSync(join(tmpdir(), "tattletale-study-"));
const tattletale = (...words: string[]): Buffer =>
  execFileSync(process.execPath, [packageFile("dist/cli/main.js"), ...words, "--data", folder], { stdio: "pipe" });
tattletale("ingest", packageFile("sample/invented-ferries.csv"));
const drawn = parse<Record<string, string>>(tattletale("export", "--sample", "300", "--format", "csv"), {
  columns: true,
  bom: true,
});
rmSync(folder, { recursive: true });
writeFileSync(
  packageFile("sample/invented-ferries-coded.csv"),
  stringify([["key", "text", "Code"], ...drawn.map(({ key, text = "" }) => [key, text, codeOf(text)])]),
);
