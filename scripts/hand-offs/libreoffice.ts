import { execFileSync } from "node:child_process";
import { mkdtempSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { parse } from "csv-parse/sync";
import { FORMULA } from "../../shared/reports/export/csv.ts";
import { POST_COLUMNS } from "../../shared/storage/lake/columns.ts";
import type { Reading } from "./manual-blocks.ts";
import { COMPARED, type Seen } from "./posts.ts";

/** LibreOffice's codes for commas, double quotes and UTF-8, from the first line on. */
const UTF8_CSV = "Text - txt - csv (StarCalc):44,34,76,1";
const AS_TEXT = 2;
const ALL_AS_TEXT = Array.from({ length: POST_COLUMNS.length + 1 }, (_, at) => `${at + 1}/${AS_TEXT}`).join("/");

/** Opens a file and saves it again, and gives the new file. */
function resave(folder: string, file: string, as: string, openAs?: string): string {
  const out = mkdtempSync(join(folder, "saved-"));
  const profile = `-env:UserInstallation=${pathToFileURL(join(folder, "profile"))}`;
  const opening = openAs ? [`--infilter=${openAs}`] : [];
  execFileSync("soffice", [profile, "--headless", ...opening, "--convert-to", as, "--outdir", out, file], {
    cwd: folder,
    stdio: "pipe",
  });
  return join(out, readdirSync(out)[0] as string);
}

/** The cells as the spreadsheet shows them. */
function shown(path: string, fromCell: (cell: string, name: keyof Seen) => string): Seen[] {
  return parse<Record<string, string>>(readFileSync(path), { columns: true }).map(
    (row) => Object.fromEntries(COMPARED.map((name) => [name, row[name] ? fromCell(row[name], name) : null])) as never,
  );
}

const unguarded = (cell: string): string => (FORMULA.test(cell) ? cell.replace(/^'/, "") : cell);

export const SPREADSHEET_READINGS: readonly Reading[] = [
  {
    name: "LibreOffice: posts.xlsx",
    read: (folder) =>
      shown(resave(folder, "posts.xlsx", `csv:${UTF8_CSV}`), (cell, name) =>
        name === "created_at" ? `${cell.replace(" ", "T")}.000Z` : cell,
      ),
  },
  ...["posts.csv", "with-bom.csv"].map((file) => ({
    name: `LibreOffice: ${file}, as UTF-8 and with its columns as Text`,
    read: (folder: string) => shown(resave(folder, file, `csv:${UTF8_CSV}`, `${UTF8_CSV},${ALL_AS_TEXT}`), unguarded),
  })),
];

/** What someone saves who has opened an export and let the spreadsheet guess each column's type. */
export const SAVED_SHEETS: Readonly<Record<string, (folder: string) => string>> = {
  "xlsx saved as xlsx": (folder) => resave(folder, "posts.xlsx", "xlsx"),
  "CSV saved as CSV": (folder) => resave(folder, "posts.csv", `csv:${UTF8_CSV}`, UTF8_CSV),
  "CSV saved as xlsx": (folder) => resave(folder, "posts.csv", "xlsx", UTF8_CSV),
};
