import "../../styles/overview.css";
import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import type { Overview } from "../../../shared/reports/overview/overview.ts";
import { type Fetched, useApi } from "../../api.ts";
import { counted } from "../../format.ts";
import { Command } from "../../health/command.tsx";
import { useMask } from "../../masks.ts";
import { Panel } from "../../parts/panel.tsx";
import { hasRange, RangeBar } from "../../parts/range.tsx";
import { shownBy, TimelinePanel } from "../../parts/timeline.tsx";
import { Totals } from "../../parts/totals.tsx";
import { hasLake, params, RANGE } from "../../view.ts";
import type { PageProps } from "../page.ts";
import { Headline } from "./headline.tsx";
import { lensFor } from "./lenses.ts";
import { ListPanel, TOP_HASHTAGS, TRENDING } from "./lists.tsx";
import { PlacesPanel } from "./places.tsx";
import {
  Cautions,
  inOrder,
  PEOPLE_LISTS,
  type ServedStory,
  SpikesPanel,
  StoryListPanel,
  TOPICS,
  TopPostsPanel,
} from "./story.tsx";
import { SwearingSection } from "./swearing.tsx";
import { ThemesPanel } from "./themes.tsx";

/** The lake's part of the page. It comes later than the board's, so an answer for an earlier range is never shown. */
function useStory(revision: PageProps["revision"]): Fetched<ServedStory> {
  const query = params([...RANGE, "tz", "themes"]);
  const answer = useApi<ServedStory>(hasLake ? "story" : undefined, query, revision, { rests: true });
  return answer.loading || answer.error ? { ...answer, data: undefined } : answer;
}

export function OverviewPage({ revision }: PageProps): VNode {
  const mask = useMask();
  const answer = useApi<Overview>("overview", params([...RANGE, "interval", "tz"]), revision, { rests: true });
  const story = useStory(revision);
  const { data } = answer;
  const told = answer.loading ? undefined : story.data;
  const marks = useMemo(
    () =>
      inOrder(told?.spikes ?? []).map(({ start, end, terms }) => ({
        since: start,
        until: end,
        words: terms.map(mask),
      })),
    [told, mask],
  );
  return (
    <>
      <RangeBar shown={shownBy(data)} />
      <Headline data={data} story={told} />
      <Cautions notes={told?.cautions.posts} />
      <Totals answer={answer} />
      {data && data.undated > 0 && (
        <p class="about">
          {counted(data.undated, "post")} with no date:{" "}
          {hasRange()
            ? "left out, because a range is chosen."
            : "in the totals, map and lists, but not in the time chart or trending."}
        </p>
      )}
      {(data?.timeline.columns.length !== 0 || data.totals.posts === 0 || answer.error) && (
        <TimelinePanel answer={answer} marks={marks} />
      )}
      <SpikesPanel answer={story} />
      <ThemesPanel answer={story} />
      <div class="tiles">
        {hasLake && !story.data && (
          <Panel title="Words, people, themes and spikes" size="list" answer={story}>
            {() => null}
          </Panel>
        )}
        <StoryListPanel list={TOPICS} answer={story} />
        <ListPanel view={TOP_HASHTAGS} answer={answer} />
        <ListPanel view={TRENDING} answer={answer} />
        {PEOPLE_LISTS.map((list) => (
          <StoryListPanel key={list.column} list={list} answer={story} />
        ))}
      </div>
      <Cautions notes={told?.cautions.hashtags} folded="A few texts or accounts carry some of the top hashtags" />
      {!hasLake && (
        <p class="about">
          Words, people, themes, spikes and top posts come from the lake. For those, run <Command>serve</Command> on
          your own machine.
        </p>
      )}
      <TopPostsPanel answer={story} />
      {data && data.countries.length > 0 && (
        <>
          <PlacesPanel answer={answer} />
          <Cautions
            notes={told?.cautions.places.filter(({ values }) => values?.measure === lensFor(data).label.toLowerCase())}
          />
        </>
      )}
      <SwearingSection answer={answer} />
    </>
  );
}
