import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { conditionFor } from "../../shared/reports/condition-text.ts";
import type { FilterField } from "../../shared/reports/filter.ts";
import type { LabelSummary } from "../../shared/reports/labels.ts";
import { useApi } from "../api.ts";
import { capitalised, countryName, languageName } from "../format.ts";
import { filtered, OWN_WORDS } from "../links.ts";
import { useMask } from "../masks.ts";
import { go, param, repeatedParam, without } from "../view.ts";

interface Field {
  label: string;
  /** Makes it a box to type in. */
  example?: string;
  /** Makes it a menu. */
  choices?: readonly string[];
  /** A value in words. */
  name?(value: string): string;
}

const each = (name: (value: string) => string) => (values: string) =>
  values
    .split(",")
    .map((value) => name(value.trim()))
    .join(", ");

/** Fields with neither an example nor choices are set only by clicking a figure. */
const FIELDS: Record<Exclude<FilterField, "since" | "until" | "where" | "tz" | "limit">, Field> = {
  words: { label: "Words", example: 'train "running late"' },
  hashtag: { label: "Hashtag", example: "#matchday" },
  author: { label: "Author", example: "@name" },
  country: { label: "Country", example: "US, GB", name: each(countryName) },
  region: { label: "Region", example: "Texas" },
  lang: { label: "Language", example: "en, fr", name: each(languageName) },
  sentiment: { label: "Mood", choices: ["positive", "neutral", "negative", "unknown"], name: capitalised },
  vulgar: { label: "Swearing", choices: ["yes", "no"], name: capitalised },
  kind: {
    label: "Kind",
    choices: [OWN_WORDS.kind, "post", "reply", "quote", "repost"],
    name: (kinds) => (kinds === OWN_WORDS.kind ? "No reposts" : capitalised(kinds)),
  },
  county: { label: "County" },
  locality: { label: "Town" },
  placeBasis: { label: "Placed by" },
  topic: { label: "Topic" },
  swear: { label: "Swear word" },
  mention: { label: "Addressed to" },
  link: { label: "Link" },
};

const NAMES = Object.keys(FIELDS);

export function Filters(): VNode {
  const mask = useMask();
  const [open, setOpen] = useState(false);
  // A new form forgets what was typed and never applied.
  const [clearings, setClearings] = useState(0);
  const fields = Object.entries(FIELDS).map(([key, field]) => ({ ...field, key, value: param(key) ?? "" }));
  const active = fields.filter(({ value }) => value);
  const conditions = repeatedParam("where");

  function apply(form: HTMLFormElement): void {
    const typed = new FormData(form);
    // A box may show its value masked, so one that was not touched must keep what it stands for.
    const edited = fields.filter(({ key, value }) => typed.has(key) && typed.get(key) !== mask(value));
    const box = form.elements.namedItem("where") as HTMLInputElement;
    const where = [...new Set([...conditions, box.value.trim()])].filter(Boolean);
    box.value = "";
    go(filtered({ ...Object.fromEntries(edited.map(({ key }) => [key, String(typed.get(key)).trim()])), where }));
  }

  return (
    <>
      <search>
        <form
          key={clearings}
          onKeyDown={({ key }) => key === "Escape" && setOpen(false)}
          class={`fields filters${open ? " open" : ""}`}
          onSubmit={(event) => {
            event.preventDefault();
            apply(event.currentTarget);
          }}
        >
          {fields.map(({ key, label, example, choices, value, name }) =>
            choices ? (
              <label key={key} class="field">
                {label}
                <select name={key} value={value} onChange={(event) => event.currentTarget.form?.requestSubmit()}>
                  {[...new Set(["", ...choices, value])].map((choice) => (
                    <option key={choice} value={choice}>
                      {choice ? name?.(choice) : "Any"}
                    </option>
                  ))}
                </select>
              </label>
            ) : (
              example && <Box key={key} name={key} label={label} value={value} example={example} />
            ),
          )}
          <ConditionBox />
          <button type="button" class="more" aria-expanded={open} onClick={() => setOpen(!open)}>
            {open ? "Fewer" : "More"} filters
          </button>
          <button type="submit" class="main">
            Filter
          </button>
        </form>
      </search>
      {active.length + conditions.length > 0 && (
        <nav class="row" aria-label="Active filters">
          {active.map(({ key, label, value, name }) => (
            <a key={key} class="chip" href={filtered({ [key]: undefined })} title="Remove this filter">
              <span class="about">{label}</span> <bdi>{name ? name(value) : mask(value)}</bdi> ×
            </a>
          ))}
          {conditions.map((condition) => (
            <a
              key={condition}
              class="chip"
              href={filtered({ where: conditions.filter((other) => other !== condition) })}
              title="Remove this filter"
            >
              <span class="about">Where</span> <bdi>{mask(condition)}</bdi> ×
            </a>
          ))}
          <a class="chip" href={filtered(without([...NAMES, "where"]))} onClick={() => setClearings(clearings + 1)}>
            Clear all
          </a>
        </nav>
      )}
    </>
  );
}

/** Adds a condition on any field, label or column. Their names take a reading of the lake, so they wait until it is used. */
function ConditionBox(): VNode {
  const [isUsed, setUsed] = useState(false);
  const { data } = useApi<{ fields: string[] }>(isUsed ? "fields" : undefined);
  const labels = useApi<{ labels: LabelSummary[] }>(isUsed ? "labels" : undefined).data?.labels ?? [];
  const mask = useMask();
  // A suggestion is shown exactly as it would be sent, so one that needs a mask is not offered.
  const labelled = labels.flatMap(({ name, values }) =>
    values.filter(({ value }) => mask(value) === value).map(({ value }) => conditionFor(name, value)),
  );
  const suggestions = [...labelled, ...(data?.fields.map((name) => conditionFor(name, "")) ?? [])];
  return (
    <label class="field condition">
      And any field
      <input
        name="where"
        list="fields"
        placeholder="name=value"
        pattern=".+[=<>].*"
        title="A field, then =, !=, < or >, then a value, as in hashtag=ferry or likes>10"
        autocomplete="off"
        autocapitalize="off"
        onFocus={() => setUsed(true)}
      />
      <datalist id="fields">
        {suggestions.map((condition) => (
          <option key={condition} value={condition} />
        ))}
      </datalist>
    </label>
  );
}

/** A box that shows `value` masked, unless the reader typed it. What is being typed survives the page being drawn again. */
export function Box({ name, label, value, example }: Record<"name" | "label" | "value" | "example", string>): VNode {
  const mask = useMask();
  const [draft, setDraft] = useState<{ over: string; typed?: string }>({ over: value });
  if (draft.over !== value) setDraft({ over: value, typed: draft.typed?.trim() === value ? value : undefined });
  return (
    <label class="field">
      {label}
      <input
        name={name}
        value={draft.typed ?? mask(value)}
        placeholder={example}
        autocomplete="off"
        autocapitalize="off"
        onInput={(event) => setDraft({ over: value, typed: event.currentTarget.value })}
      />
    </label>
  );
}
