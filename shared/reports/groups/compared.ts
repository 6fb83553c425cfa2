// Which of a breakdown's groups are tested for a difference.
import { baseOf, type Counts, type ShareName } from "../shares.ts";

/** The work grows with the square of this. It takes in the hours of a day. */
export const MOST_COMPARED = 24;
/** The chi-squared distribution fits smaller groups badly. */
export const FEWEST_POSTS = 10;

/** Compares the whole mix of moods, or else one share with the rest. */
export type Compared = "mood" | ShareName;

/** The indexes of the groups that are compared: the first that have enough posts. */
export const placesCompared = (groups: readonly Counts[], compared: Compared): number[] =>
  groups
    .flatMap((group, place) =>
      baseOf(group, compared === "mood" ? "negative" : compared) >= FEWEST_POSTS ? place : [],
    )
    .slice(0, MOST_COMPARED);
