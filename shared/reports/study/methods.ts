// A report's methods in sentences that can be pasted into a paper.

import type { Accuracy } from "../../analysers/analyser.ts";
import { cutOffText } from "../../storage/bookkeeping/cut-off.ts";
import { listed } from "../../util/lists.ts";
import { plural, sum } from "../../util/numbers.ts";
import { languagesInWords, nameOfLanguage } from "../language-names.ts";
import { figure } from "../notes.ts";
import type { Study } from "../study.ts";
import type { AnalyserUse } from "./analysers.ts";
import type { StudyInput } from "./inputs.ts";
import { labelSentences } from "./labels.ts";

const MOST_NAMED = 4;
const HASH_DIGITS = 12;

const sentences = (all: readonly (string | false | undefined)[]): string[] =>
  all.filter((each) => typeof each === "string");

const dayOf = (time: string): string =>
  new Date(time).toLocaleDateString("en-GB", { dateStyle: "long", timeZone: "UTC" });

export function periodText({ totals: { first, last } }: Study): string | undefined {
  if (!first || !last) return undefined;
  return dayOf(first) === dayOf(last) ? `on ${dayOf(first)}` : `from ${dayOf(first)} to ${dayOf(last)}`;
}

export const accuracyText = ({ measure, percent, size, data, lang }: Accuracy): string =>
  `${lang ? `in ${nameOfLanguage(lang)}, ` : ""}${measure}: ${percent}% on ${data}, n = ${figure(size)}`;

/** Empty for an analyser that has no figure and judges no language. */
export const accuraciesText = ({ accuracy, unmeasured }: AnalyserUse): string =>
  sentences([
    ...accuracy.map(accuracyText),
    unmeasured.length > 0 && `not measured in ${languagesInWords(unmeasured)}`,
  ]).join("; ");

function inputText({ name, loads }: StudyInput): string {
  const hash = loads.at(-1)?.sha256?.slice(0, HASH_DIGITS);
  return name === null ? "files that were not recorded" : hash ? `${name} (SHA-256 ${hash}…)` : name;
}

function dataSentences(study: Study): string[] {
  const { totals, conditions, version } = study;
  const inputs = study.inputs.filter(({ posts }) => posts > 0);
  const from = inputs.length > MOST_NAMED ? `${figure(inputs.length)} files or streams` : listed(inputs.map(inputText));
  const by = totals.authors > 0 ? ` by ${plural(totals.authors, "account")}` : "";
  const when = periodText(study) ? `, posted ${periodText(study)} (UTC),` : "";
  return sentences([
    `We analysed ${plural(totals.posts, "post")}${by}${when} with Tattletale ${version}.`,
    `They came from ${from}, and each post was counted once.`,
    conditions.length > 0 && `They were selected from ${figure(totals.inCollection)} posts (${conditions.join("; ")}).`,
    totals.reposts > 0 &&
      `${plural(totals.reposts, "is a repost", "are reposts")}, which count towards volume and mood but not towards keywords or copies.`,
  ]);
}

/** What is not in the figures, and why. A file that was loaded with several contents counts by its last. */
export function leftOutSentences(study: Study): string[] {
  const { totals, inputs, gaps, withheld, retention } = study;
  const loads = inputs.flatMap(({ loads }) => loads.at(-1) ?? []);
  const rejected = sum(loads.map(({ counts }) => counts?.rejected ?? 0));
  const foreign = sum(loads.flatMap(({ leftOut = [] }) => leftOut.map(([, posts]) => posts)));
  const filters = inputs.flatMap(({ options }) =>
    options.flatMap((text) => /--lang (?!all)(\S+)/.exec(text)?.[1] ?? []),
  );
  const isCounted = inputs.every(({ loads, isRefiltered }) => loads.at(-1)?.counts && !isRefiltered);
  const removed = sum(loads.map(({ counts }) => counts?.removed ?? 0));
  const incomplete = loads.filter(({ counts, isIncomplete }) => isIncomplete || !counts).length;
  const lacking = (known: number, what: string): string | false =>
    known < totals.posts && `${plural(totals.posts - known, "post has", "posts have")} ${what}.`;
  return sentences([
    filters.length > 0 &&
      (foreign > 0 || !isCounted) &&
      `On loading, a language filter (${[...new Set(filters)].join("; ")}) ${isCounted ? `left out ${plural(foreign, "record")}` : "was applied"}.`,
    rejected > 0 && `${plural(rejected, "record")} could not be read when loaded.`,
    incomplete > 0 && `The loading of ${plural(incomplete, "file")} was cut short.`,
    removed > 0 && "Posts that the data marked as deleted were removed.",
    study.hasErasures && "Some posts or accounts were erased on request.",
    retention?.before
      ? `Posts from before ${cutOffText(retention.before)} (UTC) were erased${retention.retainDays ? `, as posts were kept for ${plural(retention.retainDays, "day")}` : ""}.`
      : undefined,
    gaps.length > 0 && `Live collection had ${plural(gaps.length, "gap")}.`,
    withheld > 0 && `The platform withheld at least ${plural(withheld, "matching post")}.`,
    lacking(totals.dated, "no time, and so cannot be in figures over time"),
    lacking(totals.scored, "no mood, as the language is not known or not covered, and cannot count in its shares"),
    totals.checked !== totals.scored &&
      lacking(totals.checked, "not been checked for swearing, as the language is not known or not covered"),
  ]);
}

/** Analysers of one version are named together, since each language has its own. */
function usedTexts(uses: readonly AnalyserUse[]): string[] {
  const keyOf = ({ model, version }: AnalyserUse): string => `${model}@${version}`;
  return [...new Map(uses.map((use) => [keyOf(use), use]))].map(([key, { model, version }]) => {
    const alike = uses.filter((use) => keyOf(use) === key);
    const who = model
      ? `the transformer model ${model}, revision ${version}`
      : `its ${alike.length > 1 ? "analysers" : "analyser"} ${listed(alike.map(({ name }) => `"${name}"`))}, version ${version}`;
    const accuracies = alike.map(accuraciesText).filter(Boolean).join("; ");
    return accuracies ? `${who} (${accuracies})` : who;
  });
}

function analysisSentences(study: Study): string[] {
  const { totals, settings, analysers, analysedByUnknown } = study;
  const moodLanguages = new Set(analysers.flatMap(({ task, languages }) => (task === "sentiment" ? languages : [])));
  const by = (task: string, start: string): string | false => {
    const used = analysers.filter((analyser) => analyser.task === task);
    return used.length > 0 && `${start} ${usedTexts(used).join(", and by ")}.`;
  };
  return sentences([
    by("sentiment", "Mood was classed as positive, neutral or negative by"),
    moodLanguages.size > 1 &&
      "The models differ between languages, so moods in different languages are not strictly comparable.",
    totals.checked > 0 && by("text", "Swearing was found with a word list by"),
    (settings.swearWords || settings.noiseWords) && "We changed its word lists.",
    by("places", `${plural(totals.placed, "post was", "posts were")} given a place by`),
    analysedByUnknown > 0 && `For ${plural(analysedByUnknown, "post")}, the analysers' versions were not recorded.`,
  ]);
}

/** The questions say how their own figures are made, so this cannot fall out of step with them. */
function statisticsSentences({ findings }: Study): string[] {
  const notesOf = (question: string, kind: string): string[] =>
    findings
      .find((finding) => finding.question === question)
      ?.answer.notes.flatMap((note) => (note.kind === kind ? note.text : [])) ?? [];
  const corrected = findings.flatMap(({ answer }) => answer.notes).find(({ values }) => values?.corrected);
  return sentences([
    corrected?.text,
    notesOf("breakdown", "method").find((text) => text.includes("95%")),
    notesOf("keywords", "method")
      .find((text) => text.includes("test"))
      ?.replace("The score is", "Keywords are ranked by"),
    ...notesOf("agreement", "finding").map((text) => text.replace(/^Your/, "Our own")),
  ]);
}

export const methodsParagraph = (study: Study): string =>
  [dataSentences, leftOutSentences, analysisSentences, labelSentences, statisticsSentences]
    .flatMap((part) => part(study))
    .join(" ");
