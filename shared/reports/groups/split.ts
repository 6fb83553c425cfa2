// `ask breakdown --split`: how each group's posts are shared among the values of a second field.
import type { Lake } from "../../storage/lake/reader.ts";
import type { Row } from "../../storage/lake/values.ts";
import { UsageError } from "../../util/errors.ts";
import { conditionFor } from "../conditions.ts";
import { comparable, type Field, nameOfGroup } from "../fields.ts";
import { CORRECTED_COLUMN, correctGroups, tallyColumns } from "../learning/corrected-shares.ts";
import { learntLabelOf } from "../learning/learnt-label.ts";
import { figure, methodNote, moreRowsNote, type Note, noteMissing } from "../notes.ts";
import { nameColumn, POSTS_COLUMN } from "../questions/measures.ts";
import type { Answer, AnswerColumn } from "../questions/question.ts";
import { holdPosts, postsOf, type SelectedPosts } from "../selected-posts.ts";
import type { Selection } from "../selection.ts";
import { percent } from "../shares.ts";
import { type ClusterSums, clusteredShare, type Share } from "../statistics/clustered-share.ts";
import { compareShares, widenedBy } from "../statistics/effective-counts.ts";
import { FEWEST_POSTS, MOST_COMPARED } from "./compared.ts";
import { noteTest } from "./differences.ts";
import { clusterColumn, groupPosts, leadingGroups, membersOf, noteUngrouped } from "./grouped-posts.ts";

const MOST_VALUES = 20;
/** Bounds the rows, which are groups times values. */
const MOST_GROUPS = 1000;

export interface SplitRequest {
  selection: Selection;
  field: Field;
  split: Field;
  limit: number;
  byAuthor: boolean;
  hasReposts: boolean;
}

interface Group {
  name: string;
  posts: number;
  /** For each value: its posts, their plain share, and the share to report, if there is one. */
  cells: { hits: number; plain: Share; best: Share | undefined }[];
}

const SHARE_COLUMN: AnswerColumn = {
  key: "share",
  title: "Share",
  type: "share",
  interval: { low: "low", high: "high" },
};

/** The sums over each group's clusters, for each value. A value that a group lacks has no row. */
const sumClusters = (lake: Lake, { table, parameters }: SelectedPosts, keys: readonly string[]) =>
  lake.rows<Omit<ClusterSums, "posts" | "postsSquared"> & { place: number; key: string }>(
    `SELECT place, split_key AS key, sum(n)::DOUBLE AS hits, sum(n * n)::DOUBLE AS hitsSquared, sum(n * size)::DOUBLE AS hitsTimesPosts
    FROM (SELECT place, split_key, count(*) AS n, sum(count(*)) OVER (PARTITION BY place, cluster) AS size
      FROM ${table} GROUP BY place, cluster, split_key)
    WHERE list_contains($keys, split_key) GROUP BY ALL`,
    { ...parameters, keys },
  );

function noteDifference({ field, split }: SplitRequest, all: readonly Group[], values: readonly string[]): Note[] {
  const groups = all.filter(({ posts, cells }) => posts >= FEWEST_POSTS && cells[0]?.best).slice(0, MOST_COMPARED);
  const sharesOf = ({ cells }: Group): Share[] => cells.map(({ best }) => best as Share);
  const difference = groups.length > 1 && compareShares(groups.map(sharesOf));
  if (!difference) return [];
  const [gap] = values
    .map((value, at) => {
      const shares = groups.map((group) => ({ name: group.name, ...(sharesOf(group)[at] as Share) }));
      const top = shares.reduce((a, b) => (b.low > a.low ? b : a));
      const bottom = shares.reduce((a, b) => (b.high < a.high ? b : a));
      return { value, ends: [top, bottom], width: top.low - bottom.high };
    })
    .sort((a, b) => b.width - a.width);
  const cited = gap?.ends.map(({ name, share }) => `${percent(share)} for ${nameOfGroup(field, name)}`);
  return [
    noteTest({ ...difference, name: "Adjusted" }, split.name, groups.length, {
      which:
        groups.length === all.length
          ? `${groups.length} groups`
          : `${groups.length} largest groups that can be compared`,
      what: split.name,
      gap: gap && gap.width > 0 ? ` The clearest gap is in "${gap.value}": ${cited?.join(" against ")}.` : "",
    }),
  ];
}

export async function splitGroups(lake: Lake, request: SplitRequest): Promise<Answer> {
  const { selection, field, split, byAuthor, hasReposts } = request;
  if (split.isList) throw new UsageError(`A post can have several of ${split.name}, so a group cannot be split by it.`);
  if (split.name === field.name) throw new UsageError(`${field.name} cannot be split by itself.`);
  const limit = Math.min(request.limit, MOST_GROUPS);
  const learnt = learntLabelOf(split);
  const columns = `${split.value} AS split_name, ${comparable(split, split.value)} AS split_key${learnt ? `, ${tallyColumns(learnt)}` : ""}`;
  const withValue = { ...selection, where: `${selection.where} AND ${split.value} IS NOT NULL` };
  const held = await holdPosts(
    lake,
    postsOf(withValue, `${field.value} AS value, ${clusterColumn(byAuthor, hasReposts)}, ${columns}`),
  );
  const posts = await groupPosts(lake, field, held);
  const leaders = await leadingGroups(lake, posts, "posts", limit + 1);
  const { table: members, parameters } = await membersOf(lake, posts, leaders.slice(0, limit));
  const totals = await lake.rows<{ name: string; posts: number; postsSquared: number }>(
    `SELECT min(name) AS name, sum(n)::DOUBLE AS posts, sum(n * n)::DOUBLE AS postsSquared
    FROM (SELECT place, min(group_name) AS name, count(*) AS n FROM ${members} GROUP BY place, cluster) GROUP BY place ORDER BY place`,
    parameters,
  );
  const found = await lake.rows<{ key: string; name: string }>(
    `SELECT split_key AS key, min(split_name) AS name FROM ${members} GROUP BY split_key ORDER BY count(*) DESC, key LIMIT ${MOST_VALUES + 1}`,
    parameters,
  );
  const values = found.slice(0, MOST_VALUES);
  const sums = await sumClusters(
    lake,
    { table: members, parameters },
    values.map(({ key }) => key),
  );
  const sumsOf = new Map(sums.map((row) => [`${row.place} ${row.key}`, row]));
  const chosenBy = `${selection.where} ${field.value}`;
  const correction =
    learnt && (await correctGroups(lake, learnt, { from: `FROM ${members}`, parameters, chosenBy, unit: "group" }));

  const groups = totals.map((total, place): Group => {
    const cells = values.map(({ key, name }) => {
      const own = sumsOf.get(`${place} ${key}`) ?? { hits: 0, hitsSquared: 0, hitsTimesPosts: 0 };
      const plain = clusteredShare({ ...own, ...total }) as Share;
      const corrected = correction?.groups.get(place)?.correctedShareOf(name);
      // The correction's interval is for these very posts. Groups are compared, so chance in who posted is added.
      return { hits: own.hits, plain, best: correction ? corrected && widenedBy(corrected, plain) : plain };
    });
    return { ...total, cells };
  });
  const rows = groups.flatMap(({ name, posts, cells }) =>
    cells.map(({ hits, plain, best }, at) => {
      const { share = null, low = null, high = null } = best ?? {};
      const shares: Row = correction
        ? { uncorrected_share: plain.share, corrected_share: share, corrected_low: low, corrected_high: high }
        : { share, low, high };
      return { group: name, value: values[at]?.name as string, posts: hits, group_posts: posts, ...shares };
    }),
  );
  const shown = correction ? CORRECTED_COLUMN : SHARE_COLUMN;
  const clusters = byAuthor
    ? "allow for many posts by one author"
    : "take posts as independent, unless they repost one text";
  const hasMoreValues: Note = {
    kind: "left-out",
    text: `Only the ${figure(MOST_VALUES)} commonest values of ${split.name} are shown.`,
  };
  return {
    title: `How does ${split.name} differ by ${field.name}?`,
    columns: [
      { ...nameColumn(field.name), key: "group", format: field.format },
      { ...nameColumn(split.name), key: "value", format: split.format },
      POSTS_COLUMN,
      ...(correction ? [{ key: "uncorrected_share", title: "Uncorrected", type: "share" } as const] : []),
      shown,
    ],
    rows,
    behind: rows.map(({ group, value }) => ({
      where: [conditionFor(field.name, group), conditionFor(split.name, value)],
    })),
    notes: [
      ...noteDifference(
        request,
        groups,
        values.map(({ name }) => name),
      ),
      ...(correction?.notes ?? []),
      ...field.notes,
      ...split.notes,
      methodNote(`Shares are of a group's posts, with 95% intervals that ${clusters}.`),
      ...(await noteMissing(lake, selection, split.value, split.name)),
      ...(await noteUngrouped(lake, posts)),
      ...(found.length > MOST_VALUES ? [hasMoreValues] : []),
      ...(leaders.length > limit
        ? [{ ...moreRowsNote("first", limit), text: `Only the ${figure(limit)} largest groups are shown.` }]
        : []),
    ],
    chart: {
      type: "bars",
      category: "group",
      series: "value",
      values: [shown.key],
      axis: shown.title,
      interval: shown.interval,
    },
  };
}
