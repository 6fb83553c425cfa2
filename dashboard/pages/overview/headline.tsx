import type { VNode } from "preact";
import type { Overview } from "../../../shared/reports/overview/overview.ts";
import { postsBehind } from "../../links.ts";
import { useMask } from "../../masks.ts";
import { type Finding, findingsOf } from "./findings.ts";
import type { ServedStory } from "./story.tsx";

const sentences = (findings: readonly Finding[]): VNode[] =>
  findings.map(({ before, figure, after, tone, filter }) => (
    <span key={after} class="finding" style={{ "--tone": `var(--${tone})` }}>
      {before}
      <a href={postsBehind({ filter })}>{figure}</a>
      {after}{" "}
    </span>
  ));

export function Headline({ data, story }: { data: Overview | undefined; story: ServedStory | undefined }): VNode {
  const mask = useMask();
  if (!data?.totals.posts) return <h1 class="headline">{data ? "No posts in this range." : "Overview"}</h1>;
  const { headline, details } = findingsOf(data, story, mask);
  return (
    <div>
      <h1 class="headline">{sentences(headline)}</h1>
      {details.length > 0 && <p class="standfirst">{sentences(details)}</p>}
    </div>
  );
}
