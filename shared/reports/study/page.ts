// A report as one page of HTML, with no script and nothing to fetch. `html` escapes every value that it is given.
import { html, raw } from "hono/html";
import { plural } from "../../util/numbers.ts";
import { cellWithInterval } from "../answer-text.ts";
import { minuteText } from "../charts/plot.ts";
import { svgOf } from "../charts/svg.ts";
import { factsOf } from "../labels.ts";
import { figure, type Note } from "../notes.ts";
import type { Study } from "../study.ts";
import { LANGUAGE_ACCURACY } from "./analysers.ts";
import type { Finding } from "./findings.ts";
import type { StudyInput } from "./inputs.ts";
import { accuraciesText, accuracyText, leftOutSentences, methodsParagraph, periodText } from "./methods.ts";
import { STYLES } from "./styles.ts";

type Markup = ReturnType<typeof html>;
type Heading = { title: string; isNumber?: boolean };

/** A longer table starts folded. */
const MOST_ROWS_OPEN = 8;
const MOST_LANGUAGES = 8;

function table(headings: readonly Heading[], rows: readonly (string | Markup)[][]): Markup {
  const kindOf = (at: number): string => (headings[at]?.isNumber ? "number" : "text");
  const cells = (row: (string | Markup)[]) =>
    row.map((cell, at) => html`<td class="${kindOf(at)}"><bdi>${cell}</bdi></td>`);
  return html`<div class="table" tabindex="0"><table>
<thead><tr>${headings.map(({ title }, at) => html`<th scope="col" class="${kindOf(at)}">${title}</th>`)}</tr></thead>
<tbody>${rows.map((row) => html`<tr>${cells(row)}</tr>`)}</tbody></table></div>`;
}

function findingSection({ answer, command }: Finding, index: number): Markup {
  const { title, columns, rows, notes } = answer;
  const texts = (...kinds: Note["kind"][]): string[] =>
    notes.flatMap(({ kind, text }) => (kinds.includes(kind) ? text : []));
  const headings = columns.map(({ title, type }) => ({ title, isNumber: type !== "text" && type !== "time" }));
  const cells = rows.map((row) =>
    columns.map((column) => (column.type === "time" ? minuteText(row[column.key]) : cellWithInterval(row, column))),
  );
  const body = html`<figure>${raw(svgOf(answer, {}))}</figure>
<details ${rows.length <= MOST_ROWS_OPEN ? "open" : ""}><summary>The figures</summary>${table(headings, cells)}</details>`;
  return html`<section id="finding-${index + 1}"><h2>${title}</h2>
${texts("finding").map((text) => html`<p>${text}</p>`)}
${rows.length > 0 ? body : html`<p>Nothing was found.</p>`}
${texts("caution").map((text) => html`<p class="caution">${text}</p>`)}
<p class="note">${texts("method", "left-out", "more-rows").join(" ")}</p>
<p class="note"><code>${command}</code></p></section>`;
}

function loadText({ sha256, bytes, loadedAt, counts, isIncomplete }: StudyInput["loads"][number]): Markup {
  const fates = counts && [
    plural(counts.stored + counts.duplicates, "post"),
    `${figure(counts.filtered)} filtered out`,
    plural(counts.notices, "notice"),
    `${figure(counts.rejected)} rejected`,
  ];
  const facts = [
    `Loaded on ${new Date(loadedAt).toISOString().slice(0, 10)}`,
    bytes !== undefined && plural(bytes, "byte"),
    counts && `${plural(counts.records, "record")}: ${fates?.join(", ")}`,
    (isIncomplete || !counts) && "cut short",
  ];
  return html`<div>${sha256 ? html`<code>${sha256}</code>` : "No hash was taken."}<br>${facts.filter(Boolean).join("; ")}.</div>`;
}

function inputsTable({ inputs }: Study): Markup {
  return table(
    [
      { title: "File or stream" },
      { title: "Posts here", isNumber: true },
      { title: "SHA-256 and records" },
      { title: "Read with" },
    ],
    inputs.map(({ name, posts, loads, options }) => [
      name ?? "not recorded",
      figure(posts),
      html`${loads.map(loadText)}`,
      html`${options.map((text) => html`<div><code>${text}</code></div>`)}`,
    ]),
  );
}

function analysersTable({ analysers, version }: Study): Markup {
  return table(
    [{ title: "Analyser" }, { title: "Version" }, { title: "Posts", isNumber: true }, { title: "Measured accuracy" }],
    [
      ...analysers.map((use) => [use.name, use.version, figure(use.posts), accuraciesText(use) || "not measured"]),
      ["language detection", version, "", accuracyText(LANGUAGE_ACCURACY)],
    ],
  );
}

function labelsTable({ labels }: Study): Markup {
  return table(
    [{ title: "Label" }, { title: "Posts here", isNumber: true }, { title: "How it was made" }],
    labels.map((label) => [
      label.name,
      figure(label.labelled),
      html`${factsOf(label).map(([title, text]) => html`<div>${title}: ${text}</div>`)}`,
    ]),
  );
}

function methodsSection(study: Study): Markup {
  const { settings, gaps, languages } = study;
  const leftOut = [
    ...leftOutSentences(study),
    ...gaps.map(({ source, from, to }) => `Nothing was collected from ${source} between ${from} and ${to}.`),
  ];
  const shown = languages.slice(0, MOST_LANGUAGES).map(([lang, posts]) => `${lang ?? "not known"} ${figure(posts)}`);
  const others = languages.length - shown.length;
  return html`<section id="methods"><h2>Methods</h2>
<blockquote id="methods-paragraph">${methodsParagraph(study)}</blockquote>
<h3>Files</h3>${inputsTable(study)}
<p class="note">The selected posts by language: ${shown.join(", ")}${others > 0 ? ` and ${others} more` : ""}.</p>
<h3>What was left out</h3>
${leftOut.length > 0 ? html`<ul>${leftOut.map((text) => html`<li>${text}</li>`)}</ul>` : html`<p>Nothing, beyond what each finding notes.</p>`}
<h3>Analysers</h3>${analysersTable(study)}
<p class="note">Accuracy on these posts may differ. To measure it, label a random sample and give the column to <code>--column</code>.</p>
${study.labels.length > 0 ? html`<h3>Labels</h3>${labelsTable(study)}` : ""}
<h3>Settings</h3>
${
  Object.keys(settings).length > 0
    ? html`<pre>${JSON.stringify(settings, null, 2)}</pre><p class="note">These are the settings now. Posts that were loaded before a change keep their values until a replay.</p>`
    : html`<p>The defaults.</p>`
}</section>`;
}

export async function pageOf(study: Study, title: string): Promise<string> {
  const { totals, conditions, by, findings } = study;
  const authors = totals.authors > 0 ? ` by ${plural(totals.authors, "account")}` : "";
  const summary = [plural(totals.posts, "post") + authors, periodText(study), by && `compared by ${by}`];
  const page = await html`<!doctype html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>${title}</title><style>${raw(STYLES)}</style></head>
<body><header><h1>${title}</h1>
<p class="summary">${summary.filter(Boolean).join(", ")}.</p>
${conditions.length > 0 ? html`<p>Selection: ${conditions.join("; ")}.</p>` : ""}
${study.analyserCautions.map((text) => html`<p class="caution">${text}</p>`)}
<nav aria-label="Contents"><ol>
${findings.map(({ answer }, index) => html`<li><a href="#finding-${index + 1}">${answer.title}</a></li>`)}
<li><a href="#methods">Methods</a></li></ol></nav></header>
<main>${findings.map(findingSection)}${methodsSection(study)}</main>
<footer class="note">Written by Tattletale ${study.version} on ${study.writtenAt.slice(0, 10)}.</footer></body></html>
`;
  return page.toString();
}
