import type { VNode } from "preact";
import type { Summary } from "../../../shared/reports/summary.ts";
import { useFigures } from "../../api.ts";
import { counted } from "../../format.ts";
import { ReportDownload } from "../../parts/downloads.tsx";
import { Filters } from "../../parts/filters.tsx";
import { RangeBar } from "../../parts/range.tsx";
import { useRefresh } from "../../parts/refresh.tsx";
import { shownBy, TimelinePanel } from "../../parts/timeline.tsx";
import { Totals } from "../../parts/totals.tsx";
import { param } from "../../view.ts";
import type { PageProps } from "../page.ts";
import { PostsPanel } from "./posts.tsx";
import { QuestionPanel } from "./questions.tsx";

export function ExplorePage({ revision, invented }: PageProps): VNode {
  const [refreshes, offer] = useRefresh(revision);
  const summary = useFigures<Summary>("summary", { interval: param("interval") }, refreshes);
  const { data } = summary;
  return (
    <>
      <h1 class="unseen">Explore</h1>
      <RangeBar shown={shownBy(data)}>{offer}</RangeBar>
      <Filters />
      <Totals answer={summary} />
      {data && data.undated > 0 && (
        <p class="about">{counted(data.undated, "post")} with no date: not in the time chart.</p>
      )}
      <div class="grid halves">
        <TimelinePanel answer={summary} />
        <PostsPanel revision={refreshes} invented={invented} />
        <QuestionPanel revision={refreshes} />
      </div>
      {data && <ReportDownload query={{ ...data.filter }} />}
    </>
  );
}
