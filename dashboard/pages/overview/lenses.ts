// What the map can show of each place.
import { conditionFor } from "../../../shared/reports/condition-text.ts";
import type { Narrowing } from "../../../shared/reports/narrow.ts";
import type { Group, Overview } from "../../../shared/reports/overview/overview.ts";
import { percent, ratio, short } from "../../format.ts";
import { OWN_WORDS } from "../../links.ts";
import type { Cell } from "../../parts/table.tsx";
import { scored } from "../../parts/totals.tsx";
import { param } from "../../view.ts";
import { swearsMuch } from "./findings.ts";

export interface Lens {
  label: string;
  about: string;
  /** The colours of the lowest and the highest value. */
  ramp: readonly string[];
  isShare: boolean;
  value(place: Group): number;
  sample(place: Group): number;
  /** What places are ranked by. */
  rank(place: Group): number;
  format(value: number): string;
  /** What selects the posts behind a place's figure. */
  filter: Narrowing;
  /** What selects the posts that it looks at, which its table counts. */
  scope: Narrowing;
  /** Its table's columns, after the place and its posts. */
  columns: readonly { name: string; share?: true; cell(place: Group): Cell }[];
}

const MOOD_COLUMNS: Lens["columns"] = (["positive", "neutral", "negative"] as const).map((name) => ({
  name,
  cell: (place) => place[name],
}));

const netMood = (place: Group): number => (place.positive - place.negative) / (scored(place) || 1);

export const SWEARING: Lens = {
  label: "Swearing",
  about: "Vulgar posts as a share of people's own checked posts. Ranked by the share's 95% lower bound.",
  ramp: ["swear-faint", "swear"],
  isShare: true,
  value: ({ ownVulgar, ownChecked }) => ownVulgar / (ownChecked || 1),
  sample: ({ ownChecked }) => ownChecked,
  rank: ({ vulgarAtLeast }) => vulgarAtLeast,
  format: percent,
  filter: { vulgar: "yes", ...OWN_WORDS },
  scope: OWN_WORDS,
  columns: [
    { name: "checked", cell: ({ ownChecked }) => ownChecked },
    { name: "vulgar", cell: ({ ownVulgar }) => ownVulgar },
    { name: "vulgar share", share: true, cell: ({ ownVulgar, ownChecked }) => ratio(ownVulgar, ownChecked) },
    {
      name: "at least (95%)",
      share: true,
      cell: ({ ownChecked, vulgarAtLeast }) => (ownChecked ? vulgarAtLeast : null),
    },
  ],
};

export const LENSES = new Map<string, Lens>([
  ["swearing", SWEARING],
  [
    "mood",
    {
      label: "Mood",
      about: "The share of positive posts less the share of negative ones, of those scored. Happiest first.",
      ramp: ["negative", "even", "positive"],
      isShare: true,
      value: netMood,
      sample: scored,
      rank: netMood,
      format: (value) => `${value < 0 ? "−" : "+"}${Math.abs(value * 100).toFixed(0)}`,
      filter: { where: [conditionFor("sentiment", "", "!=")] },
      scope: {},
      columns: MOOD_COLUMNS,
    },
  ],
  [
    "posts",
    {
      label: "Posts",
      about: "Posts from each place, reposts included.",
      ramp: ["plain-faint", "plain"],
      isShare: false,
      value: ({ posts }) => posts,
      sample: ({ posts }) => posts,
      rank: ({ posts }) => posts,
      format: short,
      filter: {},
      scope: {},
      columns: MOOD_COLUMNS,
    },
  ],
]);

/** The lens in the address. Until one is chosen, the map shows swearing only where that is common. */
export const lensFor = (data: Overview | undefined): Lens =>
  LENSES.get(param("map") ?? "") ?? (LENSES.get(data && swearsMuch(data.totals) ? "swearing" : "posts") as Lens);

/** How many posts are in a lens's `scope`. */
export const postsIn = (lens: Lens, { posts, reposts }: Pick<Group, "posts" | "reposts">): number =>
  lens.scope.kind ? posts - reposts : posts;
