import type { VNode } from "preact";
import type { ServedAnswer } from "../../../shared/adapters/http/lake-routes.ts";
import type { AnswerColumn } from "../../../shared/reports/questions/question.ts";
import type { QuestionDescription } from "../../../shared/reports/questions.ts";
import { useApi, useFigures } from "../../api.ts";
import { capitalised, countryName } from "../../format.ts";
import { postsBehind } from "../../links.ts";
import { type Mask, useMask } from "../../masks.ts";
import { Choice } from "../../parts/choice.tsx";
import { Box } from "../../parts/filters.tsx";
import { Panel } from "../../parts/panel.tsx";
import { type Cell, Download, type Sheet, Table } from "../../parts/table.tsx";
import { go, here, param, params, without } from "../../view.ts";
import { withOffset } from "../../zone.ts";

const LONG_LIST = "500";
/** For a question that would otherwise give every row. */
const SHORT_LIST = "100";

/** An empty answer may be a finding itself, as when nothing unusual happened. */
function whyEmpty({ noteDetails }: ServedAnswer, mask: Mask): string {
  const notes = (...kinds: string[]): string[] =>
    noteDetails.filter(({ kind }) => kinds.includes(kind)).map(({ text }) => mask(text));
  const reasons = notes("finding", "caution");
  return reasons.length > 0
    ? [...reasons, ...notes("left-out")].join(" ")
    : ["No post here answers this question.", ...notes("left-out"), "Remove a filter or widen the range."].join(" ");
}

function Result({ answer }: { answer: ServedAnswer }): VNode {
  const { title, columns: described, rows, behind, notes, noteDetails } = answer;
  const mask = useMask();
  const cell = ({ type, format }: AnswerColumn, value: unknown): Cell => {
    if (typeof value === "string" && type === "time") return withOffset(value);
    if (typeof value === "string") return format === "country" ? countryName(value) : mask(value);
    return (value as number | null) ?? (format ? "Unknown" : null);
  };
  const columns = described.flatMap((column) => [
    column,
    ...Object.entries(column.interval ?? {}).map(([end, key]) => ({
      ...column,
      key,
      title: `${column.title}, ${end}`,
    })),
  ]);
  const sheet: Sheet = {
    title,
    columns: columns.map(({ title, type }) => ({ name: title, share: type === "share" })),
    rows: rows.map((row, at) => ({
      href: behind[at] && postsBehind({ filter: behind[at] }),
      cells: columns.map((column) => cell(column, row[column.key])),
    })),
  };
  return (
    <>
      <Table sheet={sheet} />
      <p class="about">{notes.map(mask).join(" ")}</p>
      <footer>
        <p class="about">
          {noteDetails.some(({ kind }) => kind === "more-rows") && param("limit") !== LONG_LIST && (
            <a href={here({ limit: LONG_LIST })}>Show up to {LONG_LIST}</a>
          )}
        </p>
        <Download sheet={sheet} />
      </footer>
    </>
  );
}

/** A menu for an option that has choices, and a box for one that has an example. */
function OptionControl({
  name,
  option,
}: {
  name: string;
  option: QuestionDescription["options"][string];
}): VNode | null {
  const mask = useMask();
  const { label, choices, example } = option;
  const value = param(name) ?? option.default ?? "";
  if (choices) {
    const link = (choice: string) => ({
      label: capitalised(choice),
      href: here({ [name]: choice }),
      chosen: choice === value,
    });
    return <Choice label={label} options={choices.map(link)} />;
  }
  const submit = (event: SubmitEvent): void => {
    event.preventDefault();
    const typed = String(new FormData(event.currentTarget as HTMLFormElement).get(name)).trim();
    if (typed !== mask(value)) go(here({ [name]: typed }));
  };
  return example ? (
    <form class="row level" onSubmit={submit}>
      <Box name={name} label={label} value={value} example={example} />
      <button type="submit">Ask</button>
    </form>
  ) : null;
}

export function QuestionPanel({ revision }: { revision: number }): VNode {
  const listing = useApi<{ questions: QuestionDescription[] }>("questions", {}, revision);
  const tabs = listing.data?.questions.filter(({ label }) => label) ?? [];
  const question = tabs.find(({ name }) => name === param("ask")) ?? tabs[0];
  const options = Object.entries(question?.options ?? {});
  const settings = [...options.map(([name]) => name), "reposts", "limit"];
  const prompt = options.find(([name, { required }]) => required && !param(name))?.[1].required;
  const limit = param("limit") ?? (question?.limit ? undefined : SHORT_LIST);
  const path = question && !prompt ? `ask/${question.name}` : undefined;
  const answer = useFigures<ServedAnswer>(path, { ...params(settings), limit }, revision);
  const mask = useMask();
  const withoutAnswer = { ...listing, data: prompt ? null : undefined };

  return (
    <Panel
      title={question?.title ?? "The standing questions"}
      about="Click a row to filter the page by it."
      size="tall"
      answer={path ? answer : withoutAnswer}
      empty={(data) => (data ? data.rows.length === 0 && whyEmpty(data, mask) : (prompt ?? false))}
      tools={
        <div class="row whole">
          <Choice
            label="Question"
            options={tabs.map(({ name, label }) => ({
              label: label ?? name,
              href: here({ ...without(settings), ask: name }),
              chosen: name === question?.name,
            }))}
          />
          {options.map(([name, option]) => (
            <OptionControl key={name} name={name} option={option} />
          ))}
          {question?.ownWords && !param("kind") && (
            <label class="row about">
              <input
                type="checkbox"
                checked={param("reposts") === "yes"}
                onChange={(event) => go(here({ reposts: event.currentTarget.checked ? "yes" : undefined }))}
              />
              Count reposts
            </label>
          )}
        </div>
      }
    >
      {(data) => data && <Result answer={data} />}
    </Panel>
  );
}
