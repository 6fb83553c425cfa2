import type { ThemeSummary, ThemesSummary } from "../../shared/reports/themes/summary.ts";
import { grouped, plural } from "../../shared/util/numbers.ts";
import { print } from "./terminal.ts";

const LONGEST_QUOTATION = 200;

const percent = (share: number): string => `${(100 * share).toFixed(share < 0.095 && share > 0 ? 1 : 0)}%`;

function moodOf({ posts, mood: { positive, neutral, negative } }: ThemeSummary): string {
  const known = positive + neutral + negative;
  if (known === 0) return "mood not known";
  const shares = `${percent(positive / known)} positive, ${percent(negative / known)} negative`;
  return known === posts ? shares : `${shares} of the ${grouped(known)} with a mood`;
}

function quotation(text: string): string {
  const letters = [
    ...text
      .slice(0, 4 * LONGEST_QUOTATION)
      .replace(/\s+/g, " ")
      .trim(),
  ];
  return `“${letters.slice(0, LONGEST_QUOTATION).join("")}${letters.length > LONGEST_QUOTATION ? "…" : ""}”`;
}

export function printThemes({ label, posts, unlabelled, themes }: ThemesSummary): void {
  const without = unlabelled > 0 ? `; ${plural(unlabelled, "more post has", "more posts have")} none` : "";
  print(`The label ${label} covers ${plural(posts, "post")}${without}.`);
  for (const theme of themes) {
    print(`\n${theme.name}\n  ${plural(theme.posts, "post")} (${percent(theme.share)}); ${moodOf(theme)}`);
    if (theme.typical) print(`  ${quotation(theme.typical.text)}`);
  }
}
