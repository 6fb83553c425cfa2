import type { VNode } from "preact";
import type { Overview } from "../../../shared/reports/overview/overview.ts";
import { wilsonInterval } from "../../../shared/reports/samples.ts";
import type { Fetched } from "../../api.ts";
import { counted, exact, FEWEST, percent } from "../../format.ts";
import { ListPanel, MoodPanel, SWEARING_LISTS } from "./lists.tsx";

/** How many times as often negative posts swear as positive ones, if both swear enough to tell and they clearly differ. */
function moodFactor({ moods }: Overview): number | undefined {
  const [negative, positive] = ["negative", "positive"].map((mood) => moods.find(({ name }) => name === mood));
  if (!negative || !positive || Math.min(negative.ownVulgar, positive.ownVulgar) < FEWEST) return undefined;
  const factor = negative.ownVulgar / negative.ownChecked / (positive.ownVulgar / positive.ownChecked);
  const isClear = negative.vulgarAtLeast > wilsonInterval(positive.ownVulgar, positive.ownChecked).high;
  return isClear && factor >= 1.5 ? factor : undefined;
}

function Summary({ data }: { data: Overview }): VNode {
  const { checked, vulgar } = data.totals;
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

export function SwearingSection({ answer }: { answer: Fetched<Overview> }): VNode | null {
  if (!answer.data?.totals.posts) return null;
  return (
    <>
      <h2 class="headline chapter">
        <Summary data={answer.data} />
      </h2>
      <div class="tiles">
        {SWEARING_LISTS.map((view) => (
          <ListPanel key={view.title} view={view} answer={answer} />
        ))}
        <MoodPanel answer={answer} />
      </div>
    </>
  );
}
