import type { Lake } from "../../storage/lake/reader.ts";
import type { Row } from "../../storage/lake/values.ts";
import { UsageError } from "../../util/errors.ts";
import { conditionFor } from "../conditions.ts";
import { dominanceColumns, noteDominance, type Origin, originsFor } from "../dominance.ts";
import { type Field, findField, nameOfGroup } from "../fields.ts";
import { noteDifferences } from "../groups/differences.ts";
import { clusterColumn, groupPosts, noteUngrouped, postsToGroup } from "../groups/grouped-posts.ts";
import { groupLargest } from "../groups/largest-groups.ts";
import { splitGroups } from "../groups/split.ts";
import {
  comparedFor,
  firstBatch,
  type Group,
  isShare,
  RANKS,
  type Rank,
  rankGroups,
  sumsFor,
} from "../groups/summaries.ts";
import { CORRECTED_COLUMN, CORRECTED_INTERVAL, correctGroups, tallyColumns } from "../learning/corrected-shares.ts";
import { learntLabelOf } from "../learning/learnt-label.ts";
import { figure, methodNote, moreRowsNote, type Note } from "../notes.ts";
import { comparableName } from "../own-columns.ts";
import { SMALLEST_SAMPLE } from "../samples.ts";
import { postsOf, type SelectedPosts } from "../selected-posts.ts";
import { baseOf, MOODS, SHARE_NAMES, type ShareName } from "../shares.ts";
import { nameColumn, POSTS_COLUMN } from "./measures.ts";
import { MOOD_CHART } from "./mood-chart.ts";
import { type AnswerColumn, type Chart, defineQuestion, oneOf } from "./question.ts";

function rowOf(group: Group): Row {
  const { name, posts, authors, positive, neutral, negative, checked, vulgar, likes, reposts } = group;
  const scored = baseOf(group, "negative");
  const row: Row = {
    group: name,
    posts,
    authors,
    scored,
    positive,
    neutral,
    negative,
    checked,
    vulgar,
    likes,
    reposts,
  };
  for (const share of SHARE_NAMES) {
    for (const part of ["share", "low", "high"] as const) row[`${share}_${part}`] = group.shares[share]?.[part] ?? null;
  }
  return row;
}

const countColumn = (key: string): AnswerColumn => ({ ...nameColumn(key), type: "count" });
const intervalOf = (name: ShareName) => ({ low: `${name}_low`, high: `${name}_high` });

function columnsOf(field: Field, groups: Group[], rank: Rank, isCorrected: boolean): AnswerColumn[] {
  const shares: readonly ShareName[] = rank === "vulgar" ? ["vulgar"] : MOODS;
  const hasAuthors = rank === "authors" || (field.name !== "author" && groups.some(({ authors }) => authors));
  const isPartial = groups.some((group) => baseOf(group, shares[0] as ShareName) < group.posts);
  return [
    { ...nameColumn(field.name), key: "group", format: field.format },
    POSTS_COLUMN,
    ...(isCorrected ? [CORRECTED_COLUMN] : []),
    ...(hasAuthors ? [countColumn("authors")] : []),
    ...(rank === "likes" || rank === "reposts" ? [countColumn(rank)] : []),
    ...(isPartial ? [countColumn(rank === "vulgar" ? "checked" : "scored")] : []),
    ...shares.map(
      (name): AnswerColumn => ({
        ...nameColumn(name),
        key: `${name}_share`,
        type: "share",
        interval: intervalOf(name),
      }),
    ),
  ];
}

const CORRECTED_CHART: Chart = {
  type: "bars",
  category: "group",
  values: [CORRECTED_COLUMN.key],
  axis: "Corrected share of posts",
  interval: CORRECTED_INTERVAL,
};

function chartOf(rank: Rank, isMood: boolean): Chart {
  if (isShare(rank))
    return {
      type: "bars",
      category: "group",
      values: [`${rank}_share`],
      axis: `Share of posts that are ${rank}`,
      interval: intervalOf(rank),
    };
  if (rank === "posts" && isMood) return MOOD_CHART;
  return { type: "bars", category: "group", values: [rank] };
}

function methodNotes(field: Field, rank: Rank, isClustered: boolean): Note[] {
  const base = rank === "vulgar" ? "checked posts (those in a language that the swear list covers)" : "scored posts";
  const intervals = isClustered
    ? "that allow for many posts by one author"
    : "that take posts as independent, unless they repost one text";
  const units = isClustered ? "authors" : "posts";
  return [
    `Shares are of ${base}, with 95% intervals ${intervals}.`,
    isShare(rank) &&
      `Ranked by the lower bound of the ${rank} share. Groups with under ${SMALLEST_SAMPLE} ${units} come last.`,
    (rank === "likes" || rank === "reposts") &&
      `Ranked by the ${rank} that posts had when they were collected. A repost adds none.`,
    field.isList && `A post is counted under each ${field.name} that it has.`,
  ].flatMap((text) => (text ? methodNote(text) : []));
}

/** Likes and reposts are so uneven that one post often has most of a group's. */
function noteTopPosts(field: Field, groups: Group[], rank: Rank): Note[] {
  if (rank !== "likes" && rank !== "reposts") return [];
  if (groups.length > 0 && !groups[0]?.[rank]) {
    const text = `No selected post is known to have ${rank}, so the groups are in order of size. A stream gives posts before they have any.`;
    return [{ kind: "caution", text }];
  }
  const cited = groups.flatMap((group) => {
    const [all, most] = [group[rank] ?? 0, group[`most_${rank}`] ?? 0];
    const name = nameOfGroup(field, group.name);
    return group.posts > 1 && most > all / 2 ? `${name} (${figure(all - most)} of ${figure(all)})` : [];
  });
  const text = `One post has most of the ${rank} of these, with what is left without it: ${cited.slice(0, 10).join(", ")}${cited.length > 10 ? `, and ${cited.length - 10} more` : ""}.`;
  return cited.length > 0 ? [{ kind: "caution", text, values: { measure: rank, rows: cited.length } }] : [];
}

function noteFewAuthors(groups: Group[]): Note[] {
  const isFew =
    groups.some(({ posts }) => posts > 4 * SMALLEST_SAMPLE) &&
    groups.every(({ authors }) => authors && authors < SMALLEST_SAMPLE);
  const text = `Each group has under ${SMALLEST_SAMPLE} authors, so the intervals, which speak of authors like them, are wide.`;
  return isFew
    ? [{ kind: "caution", text, remedy: { option: "by", value: "author", effect: "compares the accounts themselves" } }]
    : [];
}

/** With one author or none, or a group for each, what varies is the post. */
async function hasSeveralAuthors(lake: Lake, { table, parameters }: SelectedPosts): Promise<boolean> {
  const authors = `SELECT account_print::VARCHAR AS print FROM ${table} WHERE account_print IS NOT NULL`;
  const [first] = await lake.rows<{ print: string }>(`${authors} LIMIT 1`, parameters);
  if (!first) return false;
  return (await lake.rows(`${authors} AND account_print <> ${first.print}::UBIGINT LIMIT 1`, parameters)).length > 0;
}

/** Most tables have none, and then no post need be asked whether it is one. */
const holdsReposts = async (lake: Lake): Promise<boolean> =>
  (await lake.rows("SELECT 1 FROM lake.stored WHERE kind = 'repost' LIMIT 1")).length > 0;

/** A repost carries its original's counts, which would be added up once for each repost. */
const ownCount = (column: string): string => `if(kind = 'repost', NULL, ${column}) AS ${column}`;

/** Whether a post without an author has to be known again by its key, which is slow to read, in each of its groups. */
async function needsKeys(lake: Lake, { isList }: Field, byAuthor: boolean): Promise<boolean> {
  if (!isList) return false;
  return (
    !byAuthor ||
    (await lake.rows("FROM (SELECT account_print FROM lake.stored) WHERE account_print IS NULL LIMIT 1")).length > 0
  );
}

export const breakdown = defineQuestion({
  label: "Groups",
  summary: "the top of any field or own column, and how its groups differ",
  title: "How do the groups differ?",
  ownWords: false,
  limit: 20,
  options: {
    by: {
      label: "Grouped by",
      help: "a field such as hashtag, author or hour, or a column of your own",
      placeholder: "field",
      example: "hashtag",
      required: "Name what to group by: a field such as hashtag, author or hour, or a column of your own.",
      parse: (text) => text,
    },
    rank: { label: "Ranked by", help: "what the groups are ranked by (default: posts)", ...oneOf(RANKS) },
    split: {
      label: "Split by",
      help: "a label or another field, for each group's shares of its values in place of moods",
      placeholder: "field",
      example: "lang",
      parse: (text) => text,
    },
  },
  ownWordsWith: ({ by, rank }) => rank === "vulgar" || comparableName(by) === "topic",
  async answer(lake, { filter, selection, limit, by, rank: asked, split }) {
    const field = await findField(lake, by, filter.tz);
    const rank = asked ?? "posts";
    // The hours and the days of the week come whole and in their own order, unless a ranking is asked for.
    const order = asked || filter.limit ? undefined : field.order;
    const byAuthor = field.name !== "author" && (await hasSeveralAuthors(lake, postsOf(selection, "account_print")));
    const origins: Origin[] = originsFor(filter.kind).filter((origin) => byAuthor || origin === "text");
    const hasReposts = origins.includes("text") && (await holdsReposts(lake));
    if (split) {
      if (rank !== "posts")
        throw new UsageError(
          (option) => `${option("split")} gives the largest groups, so it takes no ${option("rank")}.`,
        );
      const second = await findField(lake, split, filter.tz);
      return splitGroups(lake, {
        selection,
        field,
        split: second,
        limit,
        byAuthor,
        hasReposts,
      });
    }
    const learnt = learntLabelOf(field);
    const columns = [
      clusterColumn(byAuthor, hasReposts, (await needsKeys(lake, field, byAuthor)) ? undefined : "NULL::UBIGINT"),
      ...["likes", "reposts"].map((count) => (hasReposts ? ownCount(count) : count)),
      dominanceColumns(["text", "account"]),
      ...(learnt ? [tallyColumns(learnt)] : []),
    ];
    const selected = await postsToGroup(lake, selection, field, columns);
    const ranking = { rank, limit: order?.length ?? limit };
    const posts = await (rank === "posts"
      ? groupLargest(lake, field, selected, firstBatch(ranking.limit) + 1)
      : groupPosts(lake, field, selected, sumsFor(rank)));
    const from = `SELECT 0 AS place, * FROM ${selected.table}`;
    const correction =
      learnt &&
      (await correctGroups(lake, learnt, { from, parameters: selected.parameters, chosenBy: selection.where }));
    const { first: groups, hasMore, summaries } = await rankGroups(lake, posts, ranking);
    if (order) groups.sort((a, b) => order.indexOf(a.name) - order.indexOf(b.name));

    const compared = comparedFor(rank);
    const isCircular = field.name === "sentiment" && compared !== "vulgar";
    const differences = isCircular
      ? []
      : noteDifferences(summaries, {
          compared,
          field,
          shown: groups,
        });
    const { table, parameters } = summaries.members;
    const shown = {
      table: `(FROM ${table} WHERE place IN (${[-1, ...groups.map(({ place }) => place)]}))`,
      parameters,
    };
    const dominance = await noteDominance(lake, selection, shown, {
      names: summaries.groups.map(({ name }) => nameOfGroup(field, name)),
      shares: rank === "vulgar" ? ["vulgar"] : ["positive", "negative"],
      origins: origins.filter((origin) => groups.some(({ suspects }) => suspects.includes(origin))),
    });
    const rows = groups.map((group): Row => ({ ...rowOf(group), ...correction?.cellsOf(0, group.name) }));
    const isCorrected = rows.some(({ corrected_share }) => typeof corrected_share === "number");
    return {
      title: `How do posts differ by ${field.name}?`,
      columns: columnsOf(field, groups, rank, isCorrected),
      rows,
      behind: groups.map(({ name }) => ({ where: [conditionFor(field.name, name)] })),
      notes: [
        ...differences,
        ...(byAuthor ? noteFewAuthors(groups) : []),
        ...dominance.notes,
        ...noteTopPosts(field, groups, rank),
        ...field.notes,
        ...(correction?.notes ?? []),
        ...(groups.length > 0 ? methodNotes(field, rank, byAuthor) : []),
        ...(await noteUngrouped(lake, posts)),
        ...(hasMore ? [moreRowsNote("first", limit)] : []),
      ],
      chart:
        isCorrected && rank === "posts"
          ? CORRECTED_CHART
          : chartOf(
              rank,
              !isCircular && !order && groups.every((group) => baseOf(group, "negative") > group.posts / 2),
            ),
    };
  },
});
