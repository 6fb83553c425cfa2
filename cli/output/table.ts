import Table from "cli-table3";
import stringWidth from "string-width";
import wrapAnsi from "wrap-ansi";
import { sum } from "../../shared/util/numbers.ts";
import { harmless, print } from "./terminal.ts";

export type Cell = string | number | null | undefined;

type Grid = readonly (readonly string[])[];

const PART = 10;
const NARROWEST_TEXT = 12;
const FIGURE = /^[-+]?[\d,.]*%?$/;

const SIDES = ["left", "right"].flatMap((side) => [side, `top-${side}`, `bottom-${side}`, `${side}-mid`]);

/** With the room that each takes beside its cells. The open one is for a terminal that the boxed one does not fit. */
const BOXED = { padding: 1, chars: {}, room: (columns: number) => 3 * columns + 1 };
const OPEN = {
  padding: 0,
  chars: {
    ...Object.fromEntries(SIDES.map((name) => [name, ""])),
    ...Object.fromEntries(["top-mid", "mid-mid", "bottom-mid", "middle"].map((name) => [name, " "])),
  },
  room: (columns: number) => columns - 1,
};

const widest = (texts: readonly string[]): number =>
  texts.reduce((most, text) => text.split("\n").reduce((most, line) => Math.max(most, stringWidth(line)), most), 1);

const wrapped = (text: string, width: number): string =>
  widest([text]) > width ? wrapAnsi(text, width, { hard: true }) : text;

/** Takes from the columns that have the most to spare until all fit. */
function narrowed(natural: readonly number[], least: readonly number[], room: number): number[] {
  const withSpare = (spare: number): number[] => natural.map((width, at) => Math.min(width, (least[at] ?? 0) + spare));
  let spare = 0;
  while (spare < room && sum(withSpare(spare + 1)) <= room) spare++;
  return withSpare(spare);
}

function printRecords(head: readonly string[], rows: Grid, screen: number): void {
  const indent = widest(head) + 2;
  for (const row of rows) {
    const fields = head.map((name, at) => {
      const value = wrapped(row[at] ?? "", Math.max(NARROWEST_TEXT, screen - indent));
      return `${name}${" ".repeat(indent - widest([name]))}${value.replaceAll("\n", `\n${" ".repeat(indent)}`)}`.trimEnd();
    });
    print(`${fields.join("\n")}\n`);
  }
}

/**
 * Prints rows under a header. Columns of figures are set to the right, and what is not known is left blank.
 * On a terminal, text is wrapped to fit, and rows of too many columns are given one field a line.
 */
export function printTable(
  titles: readonly string[],
  cells: readonly (readonly Cell[])[],
  screen: number = process.stdout.columns || Infinity,
): void {
  const head = titles.map(harmless);
  const rows = cells.map((row) => row.map((cell) => harmless(String(cell ?? ""))));
  const columns = head.map((title, at) => {
    const texts = rows.map((row) => row[at] ?? "");
    const isFigures = texts.every((text) => FIGURE.test(text));
    const body = widest(texts);
    const least = Math.max(widest(title.split(" ")), isFigures ? body : Math.min(body, NARROWEST_TEXT));
    return { isFigures, natural: Math.max(body, widest([title])), least };
  });
  const natural = columns.map((column) => column.natural);
  const least = columns.map((column) => column.least);
  const look = [BOXED, OPEN].find(({ room }) => sum(least) + room(head.length) <= screen);
  if (!look) {
    if (rows.length > 0) printRecords(head, rows, screen);
    else print(head.join("\n"));
    return;
  }
  const room = screen - look.room(head.length);
  const widths = sum(natural) <= room ? natural : narrowed(natural, least, room);
  const fitted = (row: readonly string[]): string[] => row.map((text, at) => wrapped(text, widths[at] ?? 1));

  // The library's time grows with the square of the rows, so it draws a long table in parts, which are joined.
  for (let start = 0; start === 0 || start < rows.length; start += PART) {
    const table = new Table({
      head: start === 0 ? fitted(head) : [],
      colWidths: widths.map((width) => width + 2 * look.padding),
      colAligns: columns.map(({ isFigures }) => (isFigures ? "right" : "left")),
      chars: look.chars,
      style: { head: [], border: [], compact: true, "padding-left": look.padding, "padding-right": look.padding },
    });
    table.push(...rows.slice(start, start + PART).map(fitted));
    const lines = table.toString().split("\n");
    print(lines.slice(start === 0 ? 0 : 1, start + PART < rows.length ? -1 : undefined).join("\n"));
  }
}
