import type { ComponentChildren, VNode } from "preact";
import type { ServedAnswer } from "../../../shared/adapters/http/lake-routes.ts";
import type { Answer } from "../../../shared/reports/questions/question.ts";
import type { Summary } from "../../../shared/reports/summary.ts";
import { AnswerView, type PageAnswer, SHORT_LIST, whyEmpty } from "../../answers/answer.tsx";
import { type Fetched, useApi, useFigures } from "../../api.ts";
import { capitalised } from "../../format.ts";
import { useMask } from "../../masks.ts";
import { Choice } from "../../parts/choice.tsx";
import { ReportDownload } from "../../parts/downloads.tsx";
import { FieldMenu } from "../../parts/field-menu.tsx";
import { Filters } from "../../parts/filters.tsx";
import { Panel } from "../../parts/panel.tsx";
import { RangeBar } from "../../parts/range.tsx";
import { useRefresh } from "../../parts/refresh.tsx";
import { shownBy } from "../../parts/timeline.tsx";
import { type Change, here, param } from "../../view.ts";
import type { PageProps } from "../page.ts";
import { asMood, asVolume, LINES } from "./views.ts";

const PERIODS = [undefined, "hour", "day", "month"];
/** A chart has at most this many panels. */
const KEYWORD_GROUPS = "12";

interface Asked {
  question: string;
  options: Change;
  answer: Fetched<PageAnswer>;
}

function useQuestion(question: string, options: Change, revision: number, isAsked = true): Asked {
  return {
    question,
    options,
    answer: useFigures<ServedAnswer>(isAsked ? `ask/${question}` : undefined, options, revision),
  };
}

interface Props {
  title: string;
  about: string;
  asked: Asked;
  present?(answer: Answer): Answer;
  /** Why there is nothing to draw although there are rows. */
  empty?(answer: PageAnswer): string | false;
  wide?: boolean;
  tools?: ComponentChildren;
}

function ComparePanel({ asked: { answer, ...asked }, present, empty, ...panel }: Props): VNode {
  const mask = useMask();
  return (
    <Panel {...panel} size="list" answer={answer} empty={(data) => whyEmpty(data, mask) || (empty?.(data) ?? false)}>
      {(data) => (
        <AnswerView {...asked} answer={data} present={present} isFolded followsLimit={asked.question === "breakdown"} />
      )}
    </Panel>
  );
}

function Comparison({ by, split, revision }: { by: string; split?: string; revision: number }): VNode {
  const [limit, period] = [param("limit"), param("period")];
  const groups = useQuestion("breakdown", { by, limit }, revision);
  const shares = useQuestion("breakdown", { by, split, limit }, revision, Boolean(split));
  const timeline = useQuestion("timeline", { split: by, by: period, limit: SHORT_LIST }, revision);
  const keywords = useQuestion("keywords", { by, groups: KEYWORD_GROUPS, limit: "10" }, revision);
  const line = LINES.find(({ name }) => name === param("line")) ?? LINES[0];
  return (
    <div class="grid halves">
      <ComparePanel title="Volume" about="Click a bar for its posts." asked={groups} present={asVolume} />
      <ComparePanel
        title="Mood"
        about="Click a part of a bar for its posts."
        asked={groups}
        present={asMood}
        empty={({ rows }) => !rows.some(({ scored }) => scored) && "No post in these groups has a mood."}
      />
      {split && (
        <ComparePanel title={`Shares of ${split}`} about="A panel for each of its values." asked={shares} wide />
      )}
      <ComparePanel
        title="Over time"
        about="A line for each of the largest groups. Click a point for its posts."
        asked={timeline}
        present={line?.present}
        wide
        tools={
          <div class="row">
            <Choice
              label="Lines"
              options={LINES.map(({ name, label }) => ({
                label,
                href: here({ line: name }),
                chosen: name === line?.name,
              }))}
            />
            <Choice
              label="Periods"
              options={PERIODS.map((name) => ({
                label: capitalised(name ?? "auto"),
                href: here({ period: name }),
                chosen: name === period,
              }))}
            />
          </div>
        }
      />
      <ComparePanel title="Keywords" about="The words that set each group apart from the rest." asked={keywords} wide />
    </div>
  );
}

export function ComparePage({ revision }: PageProps): VNode {
  const [refreshes, offer] = useRefresh(revision);
  const summary = useFigures<Summary>("summary", {}, refreshes).data;
  const listing = useApi<{ fields: string[] }>("fields", {}, refreshes);
  const fields = listing.data?.fields;
  const [by, split] = [param("by"), param("split")];
  return (
    <>
      <h1 class="unseen">Compare</h1>
      <RangeBar shown={shownBy(summary)}>{offer}</RangeBar>
      <Filters />
      {by ? (
        <>
          <div class="row level comparing">
            <FieldMenu name="by" label="Compare by" fields={fields} unset="Choose a field" />
            <FieldMenu name="split" label="And their shares of" fields={fields} unset="Nothing more" />
            {summary && <ReportDownload query={{ ...summary.filter, by, split }} />}
          </div>
          <Comparison by={by} split={split} revision={refreshes} />
        </>
      ) : (
        <Panel
          title="What do you want to compare?"
          about="Choose a field, for the volume, mood, course and keywords of its groups. Labels and your own columns come first."
          size="fit"
          answer={listing}
        >
          {({ fields }) => (
            <nav class="row field-chips" aria-label="Fields">
              {fields.map((field) => (
                <a key={field} class="chip" href={here({ by: field })}>
                  {field}
                </a>
              ))}
            </nav>
          )}
        </Panel>
      )}
    </>
  );
}
