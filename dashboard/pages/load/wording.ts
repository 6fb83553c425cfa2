import type { Choices } from "../../../shared/adapters/http/uploads/reader.ts";

/** Each option of `ingest` that a message may name, and what to do about it on the page. */
const REMEDIES: [choice: keyof Choices, flag: string, remedy: string][] = [
  ["map", "--map", "Under “Columns”, choose what each is read as."],
  ["sheet", "--sheet", "Choose one under “Sheet”."],
  ["encoding", "--encoding", "Choose the file's “Encoding”."],
  ["dateOrder", "--date-order", "Choose the “Date order”."],
  ["tz", "--tz", "Choose the “Time zone”."],
  ["table", "--table", "Say which under “Rows in common”."],
];

export const mentions = (messages: readonly string[], choice: keyof Choices): boolean =>
  REMEDIES.some(([name, flag]) => name === choice && messages.some((message) => message.includes(flag)));

/** Words a message of `ingest` for the page: the clause that names an option gives way to one that names its control. */
export function forPage(message: string): string {
  const [, flag, remedy] = REMEDIES.find(([, flag]) => message.includes(` ${flag}`)) ?? [];
  if (!flag) return message.replace("and --lang all", "and “Every language”");
  const before = message.slice(0, message.indexOf(` ${flag}`));
  const cause = /^(.*)(?:\. |: |, (?=which|or the file))/s.exec(before)?.[1];
  return cause ? `${cause.replace(/\. If it is text$/, "")}. ${remedy}` : message;
}
