import { KINDS } from "../model/post.ts";
import type { Gap } from "../storage/bookkeeping/gaps.ts";
import type { Lake } from "../storage/lake/reader.ts";
import { UsageError } from "../util/errors.ts";
import { listed } from "../util/lists.ts";
import { noteAnalysers } from "./analyser-versions.ts";
import { type FilterText, filterTextOf, parseFilter } from "./filter.ts";
import { withNotesOnLabels } from "./label-notes.ts";
import { narrow } from "./narrow.ts";
import { noteNoSwearing } from "./no-swearing.ts";
import { methodNote, type Note } from "./notes.ts";
import { parseYesNo } from "./parse.ts";
import { agreement } from "./questions/agreement.ts";
import { breakdown } from "./questions/breakdown.ts";
import { copies } from "./questions/copies.ts";
import { keywords } from "./questions/keywords.ts";
import { places } from "./questions/places.ts";
import { posts } from "./questions/posts.ts";
import type { Answer, Option, Question } from "./questions/question.ts";
import { spikes } from "./questions/spikes.ts";
import { authors, hashtags, sentiment, topics } from "./questions/swearing.ts";
import { timeline } from "./questions/timeline.ts";
import { bigrams, term } from "./questions/words.ts";
import { selectionOf } from "./selection.ts";

/** The standing questions. `ask` and its help, the API and the Explore page all read this list, in this order. */
export const QUESTIONS: Readonly<Record<string, Question>> = {
  places,
  sentiment,
  hashtags,
  topics,
  authors,
  bigrams,
  timeline,
  term,
  keywords,
  breakdown,
  spikes,
  copies,
  agreement,
  posts,
};

/** What `/api/questions` says of a question. */
export interface QuestionDescription extends Pick<Question, "label" | "summary" | "title" | "ownWords"> {
  name: string;
  /** Null if it gives every row. */
  limit: number | null;
  options: Record<string, Omit<Option, "parse">>;
}

export const describeQuestions = (): QuestionDescription[] =>
  Object.entries(QUESTIONS).map(([name, question]) => JSON.parse(JSON.stringify({ name, ...question })));

/** A question as it is typed: the filter, `reposts` (yes or no) and the question's own options. */
export type QuestionText = FilterText & Record<string, unknown>;

/** What a question holds beyond this goes to disk, so that no collection is too large to ask. */
export const MEMORY_BYTES = 800e6;

const OWN_KINDS = KINDS.filter((kind) => kind !== "repost").join();

const REPOSTS_LEFT_OUT: Note = {
  kind: "left-out",
  text: "Reposts are left out.",
  values: { kind: "repost" },
  remedy: { option: "reposts", effect: "counts them" },
};

const ON_SWEARING: readonly Question[] = [places, sentiment, hashtags, topics, authors];

function parseOptions(name: string, { options }: Question, text: QuestionText): Record<string, unknown> {
  const given = (key: string): string => String(text[key] ?? "").trim();
  const stray = Object.values(QUESTIONS)
    .flatMap((other) => Object.entries(other.options))
    .find(([key]) => given(key) && !options[key]);
  if (stray) {
    const [key, { positional }] = stray;
    const takers = Object.keys(QUESTIONS).filter((other) => QUESTIONS[other]?.options[key]);
    throw new UsageError((option) =>
      positional
        ? `${name} takes no ${key}; filter it with ${option("words")}.`
        : `${option(key)} is for ${listed(takers)}, not ${name}.`,
    );
  }
  return Object.fromEntries(
    Object.entries(options).map(([key, option]) => {
      const value = given(key) || option.default;
      if (!value && option.required) throw new UsageError(option.required);
      return [key, value && option.parse(value, key)];
    }),
  );
}

/**
 * Checks a question as typed (a `UsageError` if it makes no sense), and returns the job to give to `readLake`.
 * The job takes the streams' record of their gaps, which is not in the lake.
 */
export function prepareQuestion(
  asked: string,
  text: QuestionText,
): (lake: Lake, gaps?: readonly Gap[]) => Promise<Answer> {
  const [name, question] = Object.entries(QUESTIONS).find(([name]) => name === asked.trim().toLowerCase()) ?? [];
  if (!name || !question) {
    throw new UsageError(`The question must be one of ${Object.keys(QUESTIONS).join(", ")}, not "${asked}".`);
  }
  const options = parseOptions(name, question, text);
  const { limit, ...typed } = filterTextOf(text);
  const reposts = parseYesNo(String(text.reposts || "no"), "reposts");
  const ownWords = (question.ownWords || question.ownWordsWith?.(options)) && !reposts && !typed.kind;
  const selected = { ...typed, ...(ownWords && { kind: OWN_KINDS }), ...question.narrow?.(options, typed) };
  const filter = parseFilter({ ...selected, limit });
  const fields = Object.entries(question.options).flatMap(([key, { placeholder }]) =>
    placeholder === "field" && options[key] ? String(options[key]) : [],
  );

  return async (lake, gaps = []) => {
    await lake.spillBeyond(MEMORY_BYTES);
    const selection = await selectionOf(lake, filter, { mayUseIndexes: true });
    const answer = await question.answer(lake, {
      ...options,
      filter,
      selection,
      gaps,
      limit: filter.limit ?? question.limit,
    });
    if (ON_SWEARING.includes(question) && !answer.rows.some(({ vulgar }) => vulgar))
      answer.notes.unshift(await noteNoSwearing(lake, selection));
    if (ownWords) answer.notes.push(REPOSTS_LEFT_OUT);
    else if (!selected.kind && answer.behind.length > 0) answer.notes.push(methodNote("Reposts are counted."));
    const behind = answer.behind.map((own) => narrow(selected, own));
    const gathered = [...(await noteAnalysers(lake, selection)), ...selection.notes, ...answer.notes];
    const notes = await withNotesOnLabels(lake, selection, fields, gathered);
    return { title: question.title, ...answer, behind, notes };
  };
}
