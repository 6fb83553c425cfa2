import type { Check } from "../../shared/operations/doctor/check.ts";
import { print, withCollectionOption, withQuotedCommandsWhole } from "./terminal.ts";

const MARKS = { ok: "ok", warning: "warning", failed: "FAILED", skipped: "skipped" } as const;
const INDENT = " ".repeat(9);

/** Makes each command name the collection, so that it can be typed as it stands. */
export const withWholeCommands = (check: Check): Check => ({
  ...check,
  detail: withQuotedCommandsWhole(check.detail),
  fixes: check.fixes.map((fix) =>
    fix.command?.startsWith("tattletale ") ? { ...fix, command: withCollectionOption(fix.command) } : fix,
  ),
});

export function printCheck({ name, status, detail, fixes }: Check): void {
  const lines = [
    ...`${name}: ${detail}`.split("\n"),
    ...fixes.flatMap(({ advice, command }) => (command ? [`${advice}:`, `  ${command}`] : `${advice}.`)),
  ];
  print(MARKS[status].padEnd(INDENT.length) + lines.join(`\n${INDENT}`));
}
