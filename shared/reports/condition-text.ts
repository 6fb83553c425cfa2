// `NAME=VALUE`, read and written. The page imports this too.
import { refuse } from "./parse.ts";

export interface Condition {
  field: string;
  operator: "=" | "!=" | "<" | "<=" | ">" | ">=";
  /** With `=` and `!=`, "" stands for having no value. */
  value: string;
}

const QUOTED = /^"(?:[^"]|"")*"$/;
const CONDITION = /^("(?:[^"]|"")*"|[^=<>]*?)\s*(!=|<>|<=|>=|==?|<|>)\s*(.*)$/s;
const SYNONYMS: Record<string, string> = { "==": "=", "<>": "!=" };

const unquoted = (text: string): string => (QUOTED.test(text) ? text.slice(1, -1).replaceAll('""', '"') : text);

export function parseCondition(text: string, name: string): Condition {
  const [, field, operator = "", value = ""] = CONDITION.exec(text.trim()) ?? [];
  if (!field) refuse(name, "a field, then =, !=, < or >, then a value, as in airline=United", text);
  const known = (SYNONYMS[operator] ?? operator) as Condition["operator"];
  return { field: unquoted(field), operator: known, value: unquoted(value) };
}

/** The condition that selects one group of a field, or rules it out, as `where` takes it. */
export function conditionFor(field: string, value: string, operator: "=" | "!=" = "="): string {
  const quoted = (text: string): string => (/[=<>"]|^\s|[\s!]$/.test(text) ? `"${text.replaceAll('"', '""')}"` : text);
  return `${quoted(field)}${operator}${quoted(value)}`;
}
