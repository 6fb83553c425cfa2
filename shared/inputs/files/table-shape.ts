import { isUtf8 } from "node:buffer";
import { columnsOf, isKnownName, plainName, SENTIMENT140_COLUMNS } from "../../platforms/table/columns.ts";
import { InputError } from "../../util/errors.ts";
import { isBlank, type Punctuation, type Split, splitRow } from "./cells.ts";
import { NAME_THE_ENCODING } from "./decode.ts";
import { type FileOptions, listed, type Member, NotPostsError } from "./member.ts";

export interface Shape extends Punctuation {
  /** Distinct, and never empty. */
  names: string[];
  /** The header's cells as they stand, since joining files repeats it. */
  header?: string[];
  /** The byte and the line at which the data starts. */
  start: number;
  line: number;
  /** Whether the header's line has an LF at its end. */
  endsInLf?: boolean;
}

/** A header may stand below a title and an export's details. */
export const ROWS_SEARCHED = 50;
const USUAL_SEPARATORS = ",\t;|";
const ONE_COLUMN = -1;
const COMMA = 44;

interface Sample extends Punctuation {
  rows: (Split & { start: number; line: number })[];
}

function sample(head: Buffer, separator: number): Sample {
  const punctuation = { separator, padded: false };
  const rows: Sample["rows"] = [];
  for (let start = 0, line = 1; start < head.length && rows.length < ROWS_SEARCHED; ) {
    const row = (splitRow(head, start, punctuation, "standard", true) ??
      splitRow(head, start, punctuation, "none", true)) as Split;
    if (!isBlank(row.cells)) rows.push({ ...row, start, line });
    start = row.next;
    line += row.lines;
  }
  return { ...punctuation, rows };
}

function distinct(cells: readonly string[]): string[] {
  const taken = new Set(["tattletale"]);
  return cells.map((cell, index) => {
    const given = cell.trim() || `column ${index + 1}`;
    const name = taken.has(given) ? `${given} (${index + 1})` : given;
    taken.add(name);
    return name;
  });
}

const isSentiment140 = ({ cells }: Split): boolean =>
  cells.length === 6 &&
  /^[024]$/.test(cells[0] ?? "") &&
  /^\w{3} \w{3} \d\d [\d:]{8} \w{3} \d{4}$/.test(cells[2]?.trim() ?? "");

/** How many rows are as wide as the commonest width, counting only widths above one. */
function regularity({ rows }: Sample): { width: number; count: number } {
  const widths = rows.map((row) => row.cells.length).filter((width) => width > 1);
  const counted = widths.map((width) => ({ width, count: widths.filter((other) => other === width).length }));
  return counted.sort((a, b) => b.count - a.count)[0] ?? { width: 1, count: 0 };
}

const filledIn = (cells: string[]): number => cells.filter((cell) => cell.trim() !== "").length;

/** The row, under any separator, that names a text column and the most other known ones. */
function findHeader(samples: Sample[], map: Record<string, string>, trusted: boolean): Shape | undefined {
  const mapped = Object.values(map).map(plainName);
  let best: { score: number; shape: Shape } | undefined;
  for (const { separator, rows } of samples) {
    rows.forEach(({ cells, start, next, line, lines }, index) => {
      if ((cells.length === 1) !== (separator === ONE_COLUMN)) return;
      const known = cells.filter(
        (cell) => cell.length < 100 && (isKnownName(cell) || mapped.includes(plainName(cell))),
      );
      if (known.length === 0 || columnsOf(distinct(cells), map).at.text === undefined) return;
      const below = rows.slice(index + 1);
      // R writes row names with no name above them.
      const hasRowNames =
        below.length > 0 &&
        below.every((row, at) => row.cells.length === cells.length + 1 && row.cells[0] === String(at + 1));
      const fitting = below.filter((row) => hasRowNames || row.cells.length === cells.length).length;
      const fit = below.length === 0 ? Number(index === 0) : fitting / below.length;
      const isUsual = USUAL_SEPARATORS.includes(String.fromCharCode(separator));
      // One known word is also found in prose, so it needs more to go with it.
      if (known.length === 1) {
        if (separator === ONE_COLUMN ? index > 0 && !trusted : !(isUsual && index === 0) && fit < 0.8) return;
      }
      // Spaces, points and slashes also stand within names such as `caption.text`, so the rows must bear them out.
      if (" ./".includes(String.fromCharCode(separator)) && fit < 0.8) return;
      const filled = filledIn(cells);
      // A row of data may hold such a word too, as in a column that says "post" or "comment".
      const above = rows[index - 1];
      const continuesTable =
        above?.next === start && above.cells.length === cells.length && filledIn(above.cells) >= filled;
      if (index > 0 && !map.text && known.length < 3 && (continuesTable || cells.some((cell) => /^\d+$/.test(cell))))
        return;
      const score = known.length + (filled > 1 ? 0.25 + fit / 2 : 0) - index / 100;
      if (best && best.score >= score) return;
      const padded = cells.length > 1 && cells.slice(1).every((cell) => cell === "" || cell.startsWith(" "));
      const header = padded ? cells.map((cell) => cell.trim().replace(/^"(.*)"$/, "$1")) : cells;
      const names = distinct(hasRowNames ? ["", ...header] : header);
      best = { score, shape: { separator, padded, names, header, start: next, line: line + lines } };
    });
  }
  return best?.shape;
}

/** Finds a table's separator and header in its first bytes. */
export function findShape(head: Buffer, { name, named }: Member, { map = {}, watcher }: FileOptions): Shape {
  const firstLine = /[^\r\n]+/.exec(head.toString("latin1", 0, 4096))?.[0] ?? "";
  const separators = new Set([...USUAL_SEPARATORS, ...firstLine.replace(/[\w"\x80-\xff]/g, "")]);
  const samples = [...[...separators].map((mark) => mark.charCodeAt(0)), ONE_COLUMN].map((byte) => sample(head, byte));
  const [likeliest] = samples
    .slice(0, USUAL_SEPARATORS.length)
    .sort((a, b) => regularity(b).count - regularity(a).count) as [Sample];
  const regular = regularity(likeliest);
  const width = regular.count > likeliest.rows.length * 0.6 ? regular.width : 1;
  const first = likeliest.rows.find((row) => row.cells.length === width) ?? likeliest.rows[0];
  const body = { separator: width > 1 ? likeliest.separator : ONE_COLUMN, width, first };
  const shape = shapeIn(samples, body, map, named || /\.[ct]sv$/i.test(name));

  if (!isUtf8(shape ? head.subarray(0, shape.start) : head.subarray(first?.start, first?.next))) {
    const message = `${name} is not valid UTF-8. ${NAME_THE_ENCODING}.`;
    throw shape ? new InputError(message) : new NotPostsError(message);
  }
  if (!shape) watcher?.onNoText(first?.cells ?? []);
  if (!shape) throw withoutText(`${name} is not JSON, and`, first?.cells);
  checkMap(name, shape.names, map);
  return { ...shape, endsInLf: head[shape.start - 1] === 10 };
}

/** Finds the header among a sheet's first rows. */
export function shapeOfSheet(
  given: { line: number; cells: string[] }[],
  name: string,
  { map = {}, watcher }: FileOptions,
): Shape {
  const width = Math.max(1, ...given.map(({ cells }) => cells.length));
  const separator = width > 1 ? COMMA : ONE_COLUMN;
  const rows = given.map(({ line, cells }) => {
    const padded = Array.from({ length: width }, (_, index) => cells[index] ?? "");
    return { cells: padded, line, lines: 1, start: line, next: line + 1, open: false };
  });
  const first = rows.find(({ cells }) => filledIn(cells) > width / 2) ?? rows[0];
  const shape = shapeIn([{ separator, padded: false, rows }], { separator, width, first }, map, true);
  if (!shape) watcher?.onNoText(first?.cells ?? []);
  if (!shape) throw withoutText(name, first?.cells);
  checkMap(name, shape.names, map);
  return shape;
}

/** `body` is how most rows look, with the first such row. */
function shapeIn(
  samples: Sample[],
  { separator, width, first }: { separator: number; width: number; first: Split | undefined },
  map: Record<string, string>,
  trusted: boolean,
): Shape | undefined {
  const headless = (names: string[]): Shape => ({ separator, padded: false, names, start: 0, line: 1 });
  const byPosition = Array.from({ length: width }, (_, index) => String(index + 1));
  if (map.text && byPosition.includes(map.text) && !first?.cells.every((cell) => /^\d*$/.test(cell)))
    return headless(byPosition);
  return first && isSentiment140(first) ? headless(SENTIMENT140_COLUMNS) : findHeader(samples, map, trusted);
}

export const withoutText = (subject: string, names: readonly string[] = []): NotPostsError =>
  new NotPostsError(
    `${subject} has no column of post text (it has: ${listed(names)}). ` +
      "Name the column with --map text=COLUMN, or by its number if there is no header.",
  );

export function checkMap(file: string, names: string[], map: Record<string, string> | undefined): void {
  const { missing } = columnsOf(names, map);
  if (missing)
    throw new InputError(`${file} has no column "${missing}", which --map names (it has: ${listed(names)}).`);
}
