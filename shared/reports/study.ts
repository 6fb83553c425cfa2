// A report: the findings for a selection of posts, and what a reader needs to repeat them.

import { readFileSync } from "node:fs";
import { basename, isAbsolute } from "node:path";
import { withModelsRenamed } from "../analysers/transformers/mood-choice.ts";
import type { Settings } from "../model/settings.ts";
import type { Ports } from "../ports/index.ts";
import { readBans } from "../storage/bookkeeping/bans.ts";
import { type Gap, readGaps, readUnknownTimes } from "../storage/bookkeeping/gaps.ts";
import { readLimits } from "../storage/bookkeeping/limits.ts";
import { readLake } from "../storage/lake/reader.ts";
import { loadSettings } from "../storage/settings.ts";
import { InputError } from "../util/errors.ts";
import { sum } from "../util/numbers.ts";
import { packageFile } from "../util/package-files.ts";
import { notesOnAnalysers, readAnalysed } from "./analyser-versions.ts";
import { findField } from "./fields.ts";
import { type Filter, parseFilter } from "./filter.ts";
import { findCoding } from "./questions/agreement.ts";
import { type Retention, retentionOf } from "./retention.ts";
import { selectionOf } from "./selection.ts";
import { conditionsOf } from "./selection-text.ts";
import { type AnalyserUse, analysersUsed } from "./study/analysers.ts";
import { type Finding, gatherFindings, type StudyRequest } from "./study/findings.ts";
import { inputsOf, type StudyInput } from "./study/inputs.ts";
import { labelsOfStudy, type StudyLabel } from "./study/labels.ts";
import { postsBy, type Totals, totalsOf } from "./study/totals.ts";

export interface Study {
  version: string;
  writtenAt: string;
  /** The filter, in words. */
  conditions: string[];
  by?: string;
  totals: Totals;
  languages: [lang: string | null, posts: number][];
  inputs: StudyInput[];
  /** The times within the selection's in which a live source was not collected. */
  gaps: Gap[];
  /** Posts of that time that a platform said it did not send. */
  withheld: number;
  /** Whether `forget` has erased anything from the collection. */
  hasErasures: boolean;
  retention: Retention | null;
  settings: Settings;
  analysers: AnalyserUse[];
  /** Selected posts that were stored before analysers were recorded. */
  analysedByUnknown: number;
  /** Sentences on posts that were not all analysed alike. */
  analyserCautions: string[];
  labels: StudyLabel[];
  findings: Finding[];
}

async function missedBetween(
  from: string,
  to: string,
  { keyValues }: Ports,
): Promise<Pick<Study, "gaps" | "withheld">> {
  const [{ gaps, withheld }, limits] = await Promise.all([readGaps(keyValues), readLimits(keyValues)]);
  const counts = [
    ...withheld.filter(({ at }) => at >= from && at <= to).map(({ count }) => count),
    ...limits.filter(({ day }) => day >= from.slice(0, 10) && day <= to).map(({ atLeast }) => atLeast),
  ];
  return {
    gaps: gaps.filter((gap) => gap.to > from && gap.from < to),
    withheld: counts.reduce((sum, count) => sum + count, 0),
  };
}

/** Every figure comes from one view of the lake, so they agree even while posts arrive. */
export async function makeStudy(
  request: StudyRequest,
  ports: Ports,
  onQuestion: (question: string) => void = () => undefined,
): Promise<Study> {
  const filter: Filter = parseFilter(request);
  const { blobs, clock, keyValues } = ports;
  return readLake(blobs, async (lake) => {
    const selection = await selectionOf(lake, filter);
    // A mistyped name is refused before the slow questions.
    const by = request.by === undefined ? undefined : (await findField(lake, request.by)).name;
    if (request.split !== undefined) await findField(lake, request.split);
    if (request.column !== undefined) await findCoding(lake, request.column);
    const totals = await totalsOf(lake, selection);
    if (totals.posts === 0) throw new InputError("No post is selected, so there is nothing to report.");
    const fields = [by, request.split, request.column, ...(filter.where ?? []).map(({ field }) => field)].flatMap(
      (name) => name ?? [],
    );
    const analysed = await readAnalysed(lake, selection);
    return {
      version: JSON.parse(readFileSync(packageFile("package.json"), "utf8")).version,
      writtenAt: new Date(clock.now()).toISOString(),
      conditions: conditionsOf(request),
      by,
      totals,
      languages: await postsBy(lake, selection, "lang"),
      inputs: await inputsOf(keyValues, await postsBy(lake, selection, "file")),
      ...(await missedBetween(filter.since ?? totals.first ?? "", filter.until ?? totals.last ?? "", ports)),
      hasErasures: (await readBans(keyValues)).requested.size > 0,
      retention: await retentionOf(ports),
      // A report is for publishing, and a folder's path can name its owner.
      settings: withModelsRenamed(await loadSettings(blobs), (model) => (isAbsolute(model) ? basename(model) : model)),
      analysers: analysersUsed(analysed),
      analysedByUnknown: sum(analysed.map(({ analysed_by, posts }) => (analysed_by === null ? posts : 0))),
      analyserCautions: notesOnAnalysers(analysed).map(({ text }) => text),
      labels: await labelsOfStudy(lake, selection, fields),
      findings: await gatherFindings(lake, { ...request, by }, totals, await readUnknownTimes(keyValues), onQuestion),
    };
  });
}
