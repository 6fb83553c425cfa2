// Puts today's output into docs/study.md, and redraws its figures. The sentences between them are left to be reread.
import { copyFileSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import wrapAnsi from "wrap-ansi";
import { packageFile } from "../shared/util/package-files.ts";
import { flat, runStudy, type Step } from "./study-steps.ts";

const PAGE = packageFile("docs/study.md");
const FIGURES = { "mood.svg": "docs/study.svg", "topics.svg": "docs/study-topics.svg" };
const PARAGRAPH = "We analysed";
const WIDTH = 110;

/** The printed text that differs from a line only in its numbers. */
function refreshLine(line: string, printed: string): string {
  if (flat(printed).includes(flat(line))) return line;
  const escaped = flat(line).replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
  const pattern = escaped.replace(/\d+(?:(?:\\\.|,)\d+)*/g, String.raw`\d+(?:[.,]\d+)*`).replaceAll(" ", " +");
  const [found] = new RegExp(pattern).exec(printed) ?? [];
  if (found) return found;
  console.error(`Nothing like "${line}" is printed any more. Choose from:\n${printed}`);
  process.exitCode = 1;
  return line;
}

function refresh({ shown, printed }: Step): string {
  if (shown.startsWith(PARAGRAPH)) return wrapAnsi(flat(printed.slice(printed.indexOf(PARAGRAPH))), WIDTH);
  return shown.replace(/.+/g, (line) => refreshLine(line, printed));
}

const folder = mkdtempSync(join(tmpdir(), "tattletale-study-"));
try {
  let page = readFileSync(PAGE, "utf8");
  for (const step of await runStudy(page, folder))
    page = page.replace(`text\n${step.shown}`, () => `text\n${refresh(step)}`);
  writeFileSync(PAGE, page);
  for (const [drawn, kept] of Object.entries(FIGURES)) copyFileSync(join(folder, drawn), packageFile(kept));
} finally {
  rmSync(folder, { recursive: true });
}
