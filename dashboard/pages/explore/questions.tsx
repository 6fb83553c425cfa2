import type { VNode } from "preact";
import type { ServedAnswer } from "../../../shared/adapters/http/lake-routes.ts";
import type { QuestionDescription } from "../../../shared/reports/questions.ts";
import { AnswerView, SHORT_LIST, whyEmpty } from "../../answers/answer.tsx";
import { useApi, useFigures } from "../../api.ts";
import { capitalised } from "../../format.ts";
import { useMask } from "../../masks.ts";
import { Choice } from "../../parts/choice.tsx";
import { FieldMenu } from "../../parts/field-menu.tsx";
import { Box } from "../../parts/filters.tsx";
import { Panel } from "../../parts/panel.tsx";
import { go, here, param, params, without } from "../../view.ts";

type Option = QuestionDescription["options"][string];

function OptionChoice({ name, option }: { name: string; option: Option }): VNode {
  const { label, choices = [], default: usual } = option;
  const links = [...(usual ? [] : [undefined]), ...choices].map((choice) => ({
    label: capitalised(choice ?? "auto"),
    href: here({ [name]: choice }),
    chosen: choice === (param(name) ?? usual),
  }));
  return (
    <div class="field">
      <span aria-hidden="true">{label}</span>
      <Choice label={label} options={links} />
    </div>
  );
}

/** A row of links for an option that has choices, a menu for one that names a field, and a box for any other. */
function OptionControls({ options, revision }: { options: [string, Option][]; revision: number }): VNode {
  const mask = useMask();
  const isField = ({ placeholder }: Option): boolean => placeholder === "field";
  const takesField = options.some(([, option]) => isField(option));
  const fields = useApi<{ fields: string[] }>(takesField ? "fields" : undefined, {}, revision).data?.fields;
  const boxes = options.filter(([, option]) => !option.choices && !isField(option)).map(([name]) => name);
  // A row of links is wide, so the menus and boxes go together after it.
  const inOrder = options.toSorted(([, a], [, b]) => Number(!a.choices) - Number(!b.choices));

  function submit(event: SubmitEvent): void {
    event.preventDefault();
    const form = new FormData(event.currentTarget as HTMLFormElement);
    // A box may show its value masked, so one that was not touched must keep what it stands for.
    const edited = boxes.filter((name) => form.get(name) !== mask(param(name) ?? ""));
    go(here(Object.fromEntries(edited.map((name) => [name, String(form.get(name)).trim()]))));
  }

  return (
    <form class="row level whole options" onSubmit={submit}>
      {inOrder.map(([name, option]) => {
        const { label, choices, example, default: usual, required, placeholder } = option;
        if (choices) return <OptionChoice key={name} name={name} option={option} />;
        if (isField(option)) {
          const unset = required ? "Choose a field" : usual ? `${usual} (usual)` : "Nothing";
          return <FieldMenu key={name} name={name} label={label} fields={fields} unset={unset} />;
        }
        return (
          <Box
            key={name}
            name={name}
            label={label}
            value={param(name) ?? ""}
            example={usual ?? example ?? placeholder}
          />
        );
      })}
      {boxes.length > 0 && <button type="submit">Ask</button>}
    </form>
  );
}

export function QuestionPanel({ revision }: { revision: number }): VNode {
  const listing = useApi<{ questions: QuestionDescription[] }>("questions", {}, revision);
  const tabs = listing.data?.questions ?? [];
  const question = tabs.find(({ name }) => name === param("ask")) ?? tabs[0];
  const options = Object.entries(question?.options ?? {});
  const settings = [...options.map(([name]) => name), "reposts", "limit"];
  const prompt = options.find(([name, { required }]) => required && !param(name))?.[1].required;
  const limit = param("limit") ?? (question?.limit ? undefined : SHORT_LIST);
  const path = question && !prompt ? `ask/${question.name}` : undefined;
  const answer = useFigures<ServedAnswer>(path, { ...params(settings), limit }, revision);
  const mask = useMask();
  const offersReposts =
    question?.ownWords ||
    param("reposts") ||
    answer.data?.noteDetails.some(({ remedy }) => remedy?.option === "reposts");
  const withoutAnswer = { ...listing, data: prompt ? null : undefined };

  return (
    <Panel
      title={question?.title ?? "The standing questions"}
      about="Click a bar or a row to filter the page by it."
      size="tall"
      answer={path ? answer : withoutAnswer}
      empty={(data) => (data ? whyEmpty(data, mask) : (prompt ?? false))}
      tools={
        <div class="row whole">
          <Choice
            label="Question"
            options={tabs.map(({ name, label }) => ({
              label,
              href: here({ ...without(settings), ask: name }),
              chosen: name === question?.name,
            }))}
          />
          {options.length > 0 && <OptionControls key={question?.name} options={options} revision={revision} />}
          {offersReposts && !param("kind") && (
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
      {(data) =>
        data &&
        question && <AnswerView answer={data} question={question.name} options={params(settings)} followsLimit />
      }
    </Panel>
  );
}
