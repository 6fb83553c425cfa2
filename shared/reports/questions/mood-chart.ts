import { MOODS } from "../shares.ts";
import type { Chart } from "./question.ts";

/** The moods of a breakdown's groups. The page draws it too, so it stands apart from what reads the lake. */
export const MOOD_CHART: Chart = {
  type: "stacked-bars",
  category: "group",
  values: [...MOODS],
  asShares: true,
  axis: "Share of scored posts",
  interval: { low: "positive_low", high: "positive_high" },
  lastInterval: { low: "negative_low", high: "negative_high" },
};
