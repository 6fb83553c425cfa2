// For questions whose rows are topics. They read a part's word index where it has one, and else its topics.
import type { Lake } from "../storage/lake/reader.ts";
import type { Contest, Leader } from "../storage/lake/words/leading-topics.ts";
import type { UseVisitor } from "../storage/lake/words/topic-uses.ts";
import { postsOf, type SelectedPosts } from "./selected-posts.ts";
import type { Selection } from "./selection.ts";

interface Ranking extends Pick<Contest, "limit" | "onlyPairs" | "onUses"> {
  /** SQL on `revisions` for what has a ranking of its own. */
  group?: string;
  /** Says that only vulgar posts are selected, whose topics are stored apart. */
  areVulgar?: boolean;
}

/** The commonest topics of the selected posts, in order within each group. */
export async function rankTopics(
  lake: Lake,
  selection: Selection,
  { group, areVulgar, ...contest }: Ranking,
): Promise<Leader[]> {
  const { leadingTopics } = await import("../storage/lake/words/leading-topics.ts");
  await lake.indexed.open();
  const topics = areVulgar ? "unindexed_cursed_topics" : "unindexed_topics";
  const posts = postsOf(
    selection,
    `${group ?? "NULL::VARCHAR"} AS group_key, index_row, ${topics} AS unindexed_topics`,
  );
  return leadingTopics(lake, { ...posts, ...contest, isOneGroup: !group });
}

/** Holds some `columns` of the selected posts, once for each of these topics that they have, with its index as `place`. */
export async function holdByTopic(
  lake: Lake,
  selection: Selection,
  columns: string,
  topics: readonly string[],
  findIndexed?: (visit: UseVisitor) => void,
): Promise<SelectedPosts> {
  const { holdUses } = await import("../storage/lake/words/topic-uses.ts");
  await lake.indexed.open();
  const posts = postsOf(selection, `${columns}, index_row, unindexed_topics`);
  const phrases = topics.map((topic) => [topic]);
  return { table: await holdUses(lake, posts, phrases, findIndexed), parameters: {} };
}
