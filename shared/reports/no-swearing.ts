// A swearing question can come back empty for three reasons, and only one of them is that nobody swore.

import { swearLanguages } from "../analysers/coverage.ts";
import type { Lake } from "../storage/lake/reader.ts";
import { listed } from "../util/lists.ts";
import { plural } from "../util/numbers.ts";
import { nameOfLanguage } from "./language-names.ts";
import { figure, type Note } from "./notes.ts";
import type { Selection } from "./selection.ts";

interface Counts {
  posts: number;
  checked: number;
  vulgar: number;
}

const OTHER_QUESTIONS =
  "For what the posts say, ask for keywords; for the top hashtags, authors or places, a breakdown; " +
  "for what happened, spikes; and for repeated texts, copies.";

function reasonFor({ posts, checked, vulgar }: Counts): string {
  if (vulgar > 0)
    return `${plural(vulgar, "selected post has", "selected posts have")} a swear word, but none of the rows holds one.`;
  if (checked === posts) return "This question is about swearing, and found none.";
  const languages = listed(swearLanguages().map(nameOfLanguage));
  const outcome =
    checked === 0
      ? "none of these posts was checked for it"
      : `found none in the ${figure(checked)} of ${plural(posts, "post")} that ${checked === 1 ? "was" : "were"} checked`;
  return `This question is about swearing, and ${outcome}. Swearing is counted in ${languages}.`;
}

/** For an answer in which no row has a vulgar post. */
export async function noteNoSwearing(lake: Lake, { where, parameters }: Selection): Promise<Note> {
  const [counts] = await lake.rows<Counts>(
    `SELECT count(*) AS posts, count(swear_count) AS checked, count(*) FILTER (swear_count > 0) AS vulgar
    FROM revisions WHERE ${where}`,
    parameters,
  );
  return { kind: "finding", text: `${reasonFor(counts as Counts)} ${OTHER_QUESTIONS}` };
}
