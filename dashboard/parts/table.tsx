import { stringify } from "csv-stringify/browser/esm/sync";
import type { RefObject, VNode } from "preact";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { exact, percent } from "../format.ts";

export type Cell = string | number | null | undefined;

interface Column {
  name: string;
  share?: boolean;
  /** Writes its numbers, if they are neither counts nor ordinary shares. */
  format?(value: number): string;
}

export interface Sheet {
  title: string;
  columns: readonly Column[];
  /** A row's `href` is where a click on it leads. */
  rows: readonly { cells: readonly Cell[]; href?: string }[];
  note?: string;
}

/** Saves a sheet as CSV, in which a text that begins like a formula stays text. */
export function Download({ sheet }: { sheet: Sheet }): VNode {
  const save = (): void => {
    const records = [sheet.columns.map(({ name }) => name), ...sheet.rows.map(({ cells }) => [...cells])];
    const link = document.createElement("a");
    link.href = URL.createObjectURL(new Blob([stringify(records, { bom: true, escape_formulas: true })]));
    link.download = `${sheet.title.toLowerCase().replace(/\W+/g, "-")}.csv`;
    link.click();
    URL.revokeObjectURL(link.href);
  };
  return (
    <button type="button" class="quiet" onClick={save}>
      Download CSV
    </button>
  );
}

const shown = (cell: Cell, { share, format = share ? percent : exact }: Column): string =>
  typeof cell === "number" ? format(cell) : (cell ?? "–");

/** Text up to this long, such as a date or a name, is never wrapped. */
const BRIEF_TEXT = 16;

function classOf(cells: readonly Cell[]): string {
  const texts = cells.filter((cell) => typeof cell === "string");
  if (texts.length === 0) return "figure";
  return texts.every(({ length }) => length <= BRIEF_TEXT) ? "brief" : "prose";
}

/** Where the columns don't fit side by side, sets each row out as a card, so that no figure is out of view. */
function useCardsWhenNarrow(sheet: Sheet): RefObject<HTMLDivElement | null> {
  const scroller = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const element = scroller.current as HTMLDivElement;
    let width: number;
    function fit(): void {
      const { scrollTop } = element;
      width = element.offsetWidth;
      element.classList.remove("cards");
      element.classList.toggle("cards", element.scrollWidth > element.clientWidth);
      element.scrollTop = scrollTop;
    }
    fit();
    // An observer must not resize what it observes until the next frame.
    const observer = new ResizeObserver(() => element.offsetWidth === width || requestAnimationFrame(fit));
    observer.observe(element);
    return () => observer.disconnect();
  }, [sheet]);
  return scroller;
}

export function Table({ sheet }: { sheet: Sheet }): VNode {
  const { title, columns, rows } = sheet;
  const classes = columns.map((_, at) => classOf(rows.map(({ cells }) => cells[at])));
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
    <div class="scroller" tabIndex={0} ref={useCardsWhenNarrow(sheet)}>
      <table aria-label={title}>
        <thead>
          <tr>
            {columns.map(({ name }, at) => (
              <th key={name} scope="col" class={classes[at]}>
                {name}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map(({ cells, href }, row) => (
            <tr key={row}>
              {columns.map((column, at) => (
                <td key={column.name} class={classes[at]} data-column={column.name}>
                  {at === 0 && href ? <a href={href}>{shown(cells[at], column)}</a> : shown(cells[at], column)}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

function SheetDialog({ sheet, onClose }: { sheet: Sheet; onClose(): void }): VNode {
  const dialog = useRef<HTMLDialogElement>(null);
  useEffect(() => {
    const close = (): void => dialog.current?.close();
    dialog.current?.showModal();
    addEventListener("popstate", close);
    return () => removeEventListener("popstate", close);
  }, []);
  return (
    <dialog ref={dialog} onClose={onClose} aria-label={sheet.title}>
      <header>
        <h2>{sheet.title}</h2>
        <Download sheet={sheet} />
        <button type="button" onClick={() => dialog.current?.close()}>
          Close
        </button>
      </header>
      {sheet.note && <p class="about">{sheet.note}</p>}
      <Table sheet={sheet} />
    </dialog>
  );
}

/** A button that opens the whole of a list or chart as a table. */
export function OpenTable({ label, sheet }: { label: string; sheet: Sheet }): VNode {
  const [open, setOpen] = useState(false);
  return (
    <>
      <button type="button" class="quiet" onClick={() => setOpen(true)}>
        {label}
      </button>
      {open && <SheetDialog sheet={sheet} onClose={() => setOpen(false)} />}
    </>
  );
}
