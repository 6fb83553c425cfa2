import type { VNode } from "preact";
import type { FilterText } from "../../shared/reports/filter.ts";
import type { Narrowing } from "../../shared/reports/narrow.ts";
import type { Figures } from "../../shared/reports/overview/columns.ts";
import type { Summary } from "../../shared/reports/summary.ts";
import type { Fetched } from "../api.ts";
import { counted, exact, percent, ratio, short } from "../format.ts";
import { postsBehind } from "../links.ts";

export const scored = ({ positive, neutral, negative }: Figures): number => positive + neutral + negative;

interface Total {
  label: string;
  tone?: string;
  /** What selects the posts that `part` counts. */
  filter: Narrowing;
  part(figures: Figures): number;
  /** Makes it a share. */
  whole?(figures: Figures): number;
  basis(figures: Figures): string;
  meaning: string;
}

const moodTotal = (label: string, mood: "positive" | "negative"): Total => ({
  label,
  tone: mood,
  filter: { sentiment: mood },
  part: (figures) => figures[mood],
  whole: scored,
  basis: (figures) => `${short(figures[mood])} of ${short(scored(figures))} scored`,
  meaning: `Posts scored as ${mood}, as a share of the posts that have a score.`,
});

export const TOTALS: readonly Total[] = [
  {
    label: "Posts",
    filter: {},
    part: ({ posts }) => posts,
    basis: ({ posts, reposts }) =>
      (short(posts) === exact(posts) ? "" : `${exact(posts)}, `) +
      (reposts > 0 ? `${counted(reposts, "repost")} included` : "no reposts"),
    meaning: "Every selected post, counted once.",
  },
  moodTotal("Positive", "positive"),
  moodTotal("Negative", "negative"),
  {
    label: "Vulgar posts",
    tone: "swear",
    filter: { vulgar: "yes" },
    part: ({ vulgar }) => vulgar,
    whole: ({ checked }) => checked,
    basis: ({ vulgar, checked }) => `${short(vulgar)} of ${short(checked)} checked`,
    meaning: "Posts with a swear word, as a share of the posts in a language that the word list covers.",
  },
  {
    label: "Swear words",
    filter: { vulgar: "yes" },
    part: ({ swears }) => swears,
    basis: ({ vulgar }) => `in ${counted(vulgar, "post")}`,
    meaning: "Every use of a swear word in the selected posts.",
  },
];

const valueIn = (figures: Figures, { part, whole }: Total): number | undefined =>
  whole ? ratio(part(figures), whole(figures)) : part(figures);

function Shift({ total, now, before }: { total: Total; now: Figures; before: Figures }): VNode | null {
  const [value, baseline] = [valueIn(now, total), valueIn(before, total)];
  if (value === undefined || baseline === undefined || (!total.whole && baseline === 0)) return null;
  const shift = 100 * (total.whole ? value - baseline : value / baseline - 1);
  const was = total.whole ? percent(baseline) : short(baseline);
  return (
    <span class={`change${shift > 0 ? "" : " down"}`} title="Against the period of the same length just before">
      {shift === 0
        ? "no change"
        : `${shift > 0 ? "▲" : "▼"} ${Math.abs(shift).toFixed(1)}${total.whole ? " pts" : "%"}`}{" "}
      from {was}
    </span>
  );
}

export function Totals({ answer: { data, loading } }: { answer: Fetched<Summary & { filter: FilterText }> }): VNode {
  const { totals: figures, previous } = data ?? {};
  return (
    <ul class="totals" aria-label="Totals" aria-busy={loading}>
      {TOTALS.map((total) => (
        <li key={total.label} style={total.tone && { "--tone": `var(--${total.tone})` }}>
          <a
            href={data && postsBehind(data, total.filter)}
            title={`${figures ? exact(total.part(figures)) : "–"}. ${total.meaning}`}
          >
            <span class="about">{total.label}</span>
            <b>{!figures ? "–" : total.whole ? percent(valueIn(figures, total)) : short(total.part(figures))}</b>
            <span class="about">{figures && total.basis(figures)}</span>
            {figures && previous && <Shift total={total} now={figures} before={previous} />}
          </a>
        </li>
      ))}
    </ul>
  );
}
