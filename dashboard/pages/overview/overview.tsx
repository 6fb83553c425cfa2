import type { VNode } from "preact";
import type { Overview } from "../../../shared/reports/overview/overview.ts";
import { useApi } from "../../api.ts";
import { counted, exact, FEWEST, percent } from "../../format.ts";
import { hasRange, RangeBar } from "../../parts/range.tsx";
import { shownBy, TimelinePanel } from "../../parts/timeline.tsx";
import { Totals } from "../../parts/totals.tsx";
import { params, RANGE } from "../../view.ts";
import type { PageProps } from "../page.ts";
import { LIST_VIEWS, ListPanel, MoodPanel } from "./lists.tsx";
import { PlacesPanel } from "./places.tsx";

/** How many times as often negative posts swear as positive ones, if both swear enough to tell and they clearly differ. */
function moodFactor({ moods }: Overview): number | undefined {
  const [negative, positive] = ["negative", "positive"].map((mood) => moods.find(({ name }) => name === mood));
  if (!negative || !positive || Math.min(negative.ownVulgar, positive.ownVulgar) < FEWEST) return undefined;
  const factor = negative.ownVulgar / negative.ownChecked / (positive.ownVulgar / positive.ownChecked);
  return factor >= 1.5 ? factor : undefined;
}

function Headline({ data }: { data: Overview }): VNode {
  const { posts, checked, vulgar } = data.totals;
  if (posts === 0) return <>No posts in this range.</>;
  if (checked === 0) return <>None of these posts is in a language that can be checked for swearing.</>;
  if (vulgar === 0) return <>Not one swear word in {counted(checked, "checked post")}.</>;
  const factor = moodFactor(data);
  const rare = vulgar * 4 < checked;
  return (
    <>
      <em>{rare ? `One in ${exact(Math.round(checked / vulgar))}` : percent(vulgar / checked)}</em>
      {rare ? " checked posts swears." : " of checked posts swear."}
      {factor && (
        <>
          {" "}
          Negative posts swear <em>{factor.toFixed(1)} times</em> as often as positive ones.
        </>
      )}
    </>
  );
}

export function OverviewPage({ revision }: PageProps): VNode {
  const answer = useApi<Overview>("overview", params([...RANGE, "interval", "tz"]), revision, { rests: true });
  const { data } = answer;
  return (
    <>
      <RangeBar shown={shownBy(data)} />
      <h1 class="headline">{data ? <Headline data={data} /> : "Overview"}</h1>
      <Totals answer={answer} />
      {data && data.undated > 0 && (
        <p class="about">
          {counted(data.undated, "post")} with no date:{" "}
          {hasRange()
            ? "left out, because a range is chosen."
            : "in the totals, map and lists, but not in the time chart or trending."}
        </p>
      )}
      <div class="grid">
        <TimelinePanel answer={answer} />
        <PlacesPanel answer={answer} />
        {LIST_VIEWS.map((view) => (
          <ListPanel key={view.title} view={view} answer={answer} />
        ))}
        <MoodPanel answer={answer} />
      </div>
    </>
  );
}
