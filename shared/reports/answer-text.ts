// An answer as text: its cells for people to read, and the whole of it as Markdown. The page imports this too.
import type { Row, Value } from "../storage/lake/values.ts";
import { nameOfCountry } from "./countries.ts";
import { figure } from "./notes.ts";
import type { Answer, AnswerColumn } from "./questions/question.ts";

export function cellText(value: Value | undefined, { type, format }: AnswerColumn): string {
  if (format === "country") return typeof value === "string" ? `${value} ${nameOfCountry(value) ?? ""}` : "unknown";
  if (typeof value !== "number") return Array.isArray(value) ? value.join(", ") : String(value ?? "");
  if (type === "share") return `${(100 * value).toFixed(1)}%`;
  return type === "score" ? value.toFixed(2) : figure(value);
}

/** A row's cell, with its interval if it has one: `62.1% (60.0–64.2)`. */
export function cellWithInterval(row: Row, column: AnswerColumn): string {
  const { key, interval } = column;
  const text = cellText(row[key], column);
  if (!interval || text === "") return text;
  const [low, high] = [interval.low, interval.high].map((end) => cellText(row[end], column).replace("%", ""));
  return `${text} (${low}–${high})`;
}

/** Users' text must not become markup, a link or the end of its cell. */
const escaped = (text: string): string => text.replace(/[\\`*_~[\]<>|&$]/g, "\\$&").replace(/\s+/g, " ");

export function markdownOf({ title, columns, rows, notes }: Answer): string {
  const line = (cells: string[]): string => `| ${cells.join(" | ")} |`;
  const table = [
    line(columns.map((column) => escaped(column.title))),
    line(columns.map(({ type }) => (type === "text" || type === "time" ? "---" : "--:"))),
    ...rows.map((row) => line(columns.map((column) => escaped(cellWithInterval(row, column))))),
  ];
  const footnote = escaped(notes.map(({ text }) => text).join(" "));
  return `${[`**${escaped(title)}**`, table.join("\n"), footnote].filter(Boolean).join("\n\n")}\n`;
}
