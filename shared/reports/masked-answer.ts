// Nothing here needs Node, so the page masks an answer as the server does.
import type { Row, Value } from "../storage/lake/values.ts";
import type { Answer } from "./questions/question.ts";

type Mask = (text: string) => string;

/** A chart has a line or a panel for each name, so groups whose names look alike once masked are numbered. */
function keepingApart(mask: Mask): Mask {
  const names = new Map<string, string>();
  const uses = new Map<string, number>();
  return (text) => {
    if (!names.has(text)) {
      const masked = mask(text);
      const count = (uses.get(masked) ?? 0) + 1;
      uses.set(masked, count);
      names.set(text, count > 1 ? `${masked} (${count})` : masked);
    }
    return names.get(text) as string;
  };
}

/** The answer with its rows and notes masked. The filters in `behind` stay exact. */
export function maskedAnswer(answer: Answer, mask: Mask): Answer {
  const maskGroup = keepingApart(mask);
  const masked = (value: Value, key: string): Value => {
    if (Array.isArray(value)) return value.map((item) => masked(item, key));
    return typeof value === "string" ? (key === answer.chart?.series ? maskGroup : mask)(value) : value;
  };
  return {
    ...answer,
    rows: answer.rows.map(
      (row): Row => Object.fromEntries(Object.entries(row).map(([key, value]) => [key, masked(value, key)])),
    ),
    notes: answer.notes.map((note) => ({ ...note, text: mask(note.text) })),
  };
}
