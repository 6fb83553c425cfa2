import { failed, joinVersions } from "../model/findings.ts";
import type { Finding, Versions } from "../model/messages.ts";
import { type Analyser, type Context, type Fields, type Input, isNamedIn, type Stage } from "./analyser.ts";
import { ANALYSERS } from "./registry.ts";

export const labelOf = ({ name, version }: { name: string; version: string }): string => `${name}@${version}`;

/** What a stage's analysers find in each post of a batch, in order. A gap in the batch gets null. */
export async function runAnalysers<S extends Stage>(
  stage: S,
  posts: readonly (Input<S> | null | undefined)[],
  context: Context,
  analysers: readonly { stage: Stage }[] = ANALYSERS,
): Promise<Finding<Partial<Fields<S>> & Versions>[]> {
  const findings: Finding<Partial<Fields<S>> & Versions>[] = posts.map(() => null);
  const answeredByTask = new Map<string, Set<number>>();
  const langs = posts.map((post) => (post as { lang?: string } | undefined)?.lang ?? "");
  const present = new Set(langs);
  for (const analyser of analysers as Analyser<S>[]) {
    if (analyser.stage !== stage) continue;
    const { task, refines, languages, provider } = analyser;
    if (!(await (analyser.isChosen?.(context) ?? (!provider || isNamedIn(context.settings, analyser))))) continue;
    if (languages && !languages.some((lang) => present.has(lang))) continue;
    const answered = answeredByTask.get(task) ?? new Set();
    answeredByTask.set(task, answered);

    const positions: number[] = [];
    const inputs: Input<S>[] = [];
    for (const [at, post] of posts.entries()) {
      const soFar = findings[at];
      if (!post || failed(soFar) || (answered.has(at) && !refines)) continue;
      if (languages && !languages.includes(langs[at] as string)) continue;
      positions.push(at);
      inputs.push(soFar ? { ...post, ...soFar } : post);
    }
    if (inputs.length === 0) continue;

    const results = await analyser.analyse(inputs, context);
    const label = labelOf(analyser);
    for (const [index, at] of positions.entries()) {
      const result = results[index];
      if (!result) continue;
      const soFar = findings[at] as (Partial<Fields<S>> & Versions) | null;
      const analysed_by = joinVersions(soFar?.analysed_by, (result as Versions).analysed_by ?? label);
      findings[at] = failed(result) ? result : ({ ...soFar, ...result, analysed_by } as (typeof findings)[number]);
      answered.add(at);
    }
  }
  return findings;
}
