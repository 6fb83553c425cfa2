import type { VNode } from "preact";
import type { Choices, FilePreview } from "../../../shared/adapters/http/uploads/reader.ts";
import { counted, exact, languageName } from "../../format.ts";
import { choose } from "./session.ts";
import { mentions } from "./wording.ts";

const LANGUAGES_OFFERED = 8;

type Option = [value: string, label: string];
const asOptions = (values: readonly string[]): Option[] => values.map((value) => [value, value.replaceAll("_", " ")]);

const ENCODINGS: Option[] = [
  ["windows-1252", "Western European (Excel's usual)"],
  ["macintosh", "Western European (old Mac)"],
  ["utf-16le", "UTF-16"],
  ["windows-1250", "Central European"],
  ["windows-1251", "Cyrillic"],
  ["windows-1253", "Greek"],
  ["windows-1254", "Turkish"],
  ["windows-1255", "Hebrew"],
  ["windows-1256", "Arabic"],
  ["shift_jis", "Japanese"],
  ["gb18030", "Chinese, simplified"],
  ["big5", "Chinese, traditional"],
  ["euc-kr", "Korean"],
];

/** The first option of each leaves the choice unmade. */
function controlsFor({
  sheets,
}: FilePreview): [choice: Exclude<keyof Choices, "lang" | "map">, label: string, Option[]][] {
  return [
    ["sheet", "Sheet", [["", "The one that tells most"], ...sheets.map((name): Option => [name, name])]],
    ["encoding", "Encoding", [["", "UTF-8"], ...ENCODINGS]],
    [
      "dateOrder",
      "Date order",
      [
        ["", "As the dates show"],
        ["dmy", "Day first: 31/12"],
        ["mdy", "Month first: 12/31"],
      ],
    ],
    ["tz", "Time zone", [["", "UTC"], ...asOptions(Intl.supportedValuesOf("timeZone"))]],
    [
      "table",
      "Rows in common",
      [
        ["", "As the rows show"],
        ["same", "They are the same posts"],
        ["new", "They are other posts"],
      ],
    ],
  ];
}

function Languages({
  languages: { kept, seen, leftOut },
  chosen = kept,
}: Pick<FilePreview, "languages"> & { chosen: Choices["lang"] }): VNode {
  const posts = new Map(seen);
  const commonest = seen.flatMap(([lang]) => lang || []).slice(0, LANGUAGES_OFFERED);
  const offered = [...new Set([...commonest, ...(chosen === "all" ? [] : chosen)])];
  const toggle = (lang: string): void => {
    const before = chosen === "all" ? offered : chosen;
    const after = before.includes(lang) ? before.filter((other) => other !== lang) : [...before, lang];
    choose({ lang: after.length > 0 ? after : "all" });
  };
  const sampled = seen.reduce((sum, [, count]) => sum + count, 0);
  return (
    <fieldset>
      <legend class="about">Languages to keep</legend>
      <div class="row ticks">
        <label class="tick">
          <input
            type="checkbox"
            checked={chosen === "all"}
            onChange={() => choose({ lang: chosen === "all" ? [commonest[0] ?? "en"] : "all" })}
          />
          Every language
        </label>
        {offered.map((lang) => (
          <label key={lang} class="tick">
            <input type="checkbox" checked={chosen === "all" || chosen.includes(lang)} onChange={() => toggle(lang)} />
            {languageName(lang)} <span class="about">{exact(posts.get(lang) ?? 0)}</span>
          </label>
        ))}
      </div>
      <p class={leftOut * 2 > sampled ? "notice warning" : "about"}>
        {leftOut > 0 ? `This leaves out ${exact(leftOut)} of` : "This keeps all of"} the first{" "}
        {counted(sampled, "post")}.
      </p>
    </fieldset>
  );
}

interface Props {
  preview: FilePreview;
  choices: Choices;
  /** All that has been said about the file. */
  messages: readonly string[];
}

/** Offers each choice only where it matters: the file shows that it does, a message names it, or it has been made. */
export function ChoiceFields({ preview, choices, messages }: Props): VNode | null {
  const shown = new Set<string>([...preview.timesDependOn, preview.sheets.length > 1 ? "sheet" : ""]);
  const controls = controlsFor(preview).filter(
    ([choice]) => shown.has(choice) || choice in choices || mentions(messages, choice),
  );
  const hasPosts = preview.languages.seen.length > 0;
  if (controls.length === 0 && !hasPosts) return null;
  return (
    <section class="panel fit" aria-label="How to read it">
      {controls.length > 0 && (
        <div class="fields choices">
          {controls.map(([choice, label, options]) => (
            <label key={choice} class="field">
              {label}
              <select
                value={choices[choice] ?? ""}
                onChange={({ currentTarget }) => choose({ [choice]: currentTarget.value || undefined })}
              >
                {options.map(([value, text]) => (
                  <option key={value} value={value}>
                    {text}
                  </option>
                ))}
              </select>
            </label>
          ))}
        </div>
      )}
      {hasPosts && <Languages languages={preview.languages} chosen={choices.lang} />}
    </section>
  );
}
