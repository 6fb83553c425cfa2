// A question reads its posts several times. Plain columns are read from the lake each time, which takes no memory.
// What is costly to work out, such as a search of the texts, is worked out once and held.
import type { Lake, Parameters } from "../storage/lake/reader.ts";
import { type Note, noteMissing } from "./notes.ts";
import type { Selection } from "./selection.ts";

/** A part of the selection is held if it has no more posts than this, and otherwise read from the lake again. */
export const MOST_HELD = 1_000_000;

export interface SelectedPosts {
  /** What follows FROM. */
  table: string;
  parameters: Parameters;
}

/** `lake.named` is `revisions` without its costly joins, which give the labels and the handles of mentioned accounts. */
const viewFor = (sql: string): string => (/\bmentions\b|"label/.test(sql) ? "revisions" : "lake.named");

/** `columns` is SQL on the `revisions` view. */
export const postsOf = ({ where, parameters }: Selection, columns: string): SelectedPosts => ({
  table: `(SELECT ${columns} FROM ${viewFor(`${columns} ${where}`)} WHERE ${where})`,
  parameters,
});

export const holdPosts = async (lake: Lake, { table, parameters }: SelectedPosts): Promise<SelectedPosts> => ({
  table: (await lake.hold(`FROM ${table}`, parameters)).table,
  parameters: {},
});

/** The selected posts, for reading more than once. `areCostly` is said of the columns. */
export async function postsToReread(
  lake: Lake,
  selection: Selection,
  columns: string,
  areCostly = false,
): Promise<SelectedPosts> {
  const posts = postsOf(selection, columns);
  return selection.isCostly || areCostly ? holdPosts(lake, posts) : posts;
}

/** The same selection, but cheap to test again. It is for readers of columns that are too bulky to hold. */
export async function selectedByKey(lake: Lake, selection: Selection): Promise<Selection> {
  if (!selection.isCostly) return selection;
  const { table } = await holdPosts(lake, postsOf(selection, "key"));
  return { ...selection, where: `key IN (FROM ${table})`, isCostly: false };
}

/** Says for how many of these posts the SQL `value` is NULL, if for any. */
export const noteMissingAmong = (
  lake: Lake,
  { table, parameters }: SelectedPosts,
  value: string,
  what: string,
): Promise<Note[]> => noteMissing(lake, { where: "true", parameters }, value, what, table);
