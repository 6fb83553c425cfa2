// `learn` on 500 labels of each set. scripts/learning-peer.py gives scikit-learn the same texts.
import { createHash } from "node:crypto";
import type { Cell } from "../../cli/output/table.ts";
import { trainClassifier } from "../../shared/analysers/learning/classifier.ts";
import { copyGroupsOf } from "../../shared/reports/copies/copy-groups.ts";
import { confusionOf, macroF1 } from "../../shared/reports/statistics/confusion.ts";
import { readRows } from "../labelled-data.ts";
import { percent, type Report } from "./measure.ts";

const TEXTS = 3000;
const CODED = 500;

const MOOD_SETS = ["goemotions", "sb10k", "arsarcasm", "smp2020", "wisesight", "turkcell"];
/** These had no part in choosing the classifier's settings. */
const FRESH_MOOD_SETS = ["sentipolc", "rusentiment", "jrte"];

const SETS: [file: string, field: string, sets: (string | undefined)[]][] = [
  ["text/sentiment-train", "label", [undefined]],
  ["languages/mood-train", "label", [...MOOD_SETS, ...FRESH_MOOD_SETS]],
  ["languages/swearing", "vulgar", ["told-br", "offendes"]],
  ["languages/themes", "theme", ["crisislex", "tweet89"]],
];

type Row = Record<string, string> & { text: string };

/** Different texts, in the order of their hashes. */
function drawn(rows: readonly Row[], field: string): { text: string; label: string }[] {
  return [...new Map(rows.map((row) => [row.text, String(row[field])]))]
    .map(([text, label]) => ({ text, label, order: createHash("md5").update(text).digest("hex") }))
    .sort((a, b) => (a.order < b.order ? -1 : 1))
    .slice(0, TEXTS);
}

async function measureSet(rows: ReturnType<typeof drawn>): Promise<Cell[]> {
  const labels = [...new Set(rows.map(({ label }) => label))];
  const codes = rows.map(({ label }) => labels.indexOf(label));
  const texts = rows.map(({ text }) => text);
  const coded = copyGroupsOf(texts.slice(0, CODED)).map((copyGroup, at) => ({
    text: texts[at] as string,
    code: codes[at] as number,
    copyGroup,
  }));
  const { heldOut, predict } = await trainClassifier(coded, texts.slice(CODED), labels.length);
  const predictions = texts.slice(CODED).map((text) => predict({ text }).code);
  return [
    labels.length,
    percent(macroF1(confusionOf(codes.slice(CODED), predictions, labels.length))),
    percent(macroF1(confusionOf(codes.slice(0, CODED), heldOut, labels.length))),
  ];
}

export async function measure(folder: string): Promise<Report[]> {
  const rows: Cell[][] = [];
  for (const [file, field, sets] of SETS) {
    const all = readRows<Row>(folder, `${file}.jsonl.gz`);
    for (const set of sets) {
      const own = all.filter((row) => row.set === set);
      rows.push([set ?? "semeval", ...(await measureSet(drawn(own, field)))]);
    }
  }
  return [
    {
      title: `Learning from ${CODED} labels: macro F1`,
      head: ["Set", "Classes", "On the other texts", "Cross-validated"],
      rows,
    },
  ];
}
