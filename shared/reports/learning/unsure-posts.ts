// `export --unsure`: the posts that a learnt label is least sure of, as a sheet to be coded and loaded back.
import type { Lake } from "../../storage/lake/reader.ts";
import { literal } from "../../storage/lake/sql.ts";
import { UsageError } from "../../util/errors.ts";
import { CopyGroups } from "../copies/copy-groups.ts";
import { findField } from "../fields.ts";
import { findLabel } from "../label-fields.ts";
import { figure, methodNote, type Note } from "../notes.ts";
import { findOwnColumn } from "../own-columns.ts";
import type { Selection } from "../selection.ts";
import { hasCodeSql, markerColumnOf } from "./chosen-posts.ts";
import { learntLabelOf } from "./learnt-label.ts";

const USUAL_COUNT = 100;
/** Bounds the memory: so many coded texts are compared, and so many of the least sure. */
const MOST_TEXTS = 50_000;
const BEGINNING = "left(text, 1000)";

export interface UnsurePosts {
  /** A query for the posts, with the columns of `revisions`. It takes no parameters. */
  posts: string;
  /** Puts the least sure first. */
  order: string;
  notes: Note[];
}

/** The keys of the first `count` candidates that are copies neither of a coded text nor of each other. */
async function withoutCopies(lake: Lake, coded: string, candidates: string, { parameters }: Selection, count: number) {
  const held = [await lake.hold(coded), await lake.hold(candidates, parameters)] as const;
  const copies = new CopyGroups(held[0].count + held[1].count);
  for await (const page of held[0].pages<{ text: string }>()) for (const { text } of page) copies.add(text);
  const keys: string[] = [];
  for await (const page of held[1].pages<{ key: string; text: string }>()) {
    for (const { key, text } of page) if (keys.length < count && copies.addIfNew(text)) keys.push(key);
  }
  return keys;
}

export async function findUnsurePosts(
  lake: Lake,
  name: string,
  selection: Selection,
  count = USUAL_COUNT,
): Promise<UnsurePosts> {
  const { description } = findLabel(lake, name);
  const learnt = learntLabelOf(await findField(lake, description.name));
  if (!learnt) {
    throw new UsageError(
      `--unsure needs a label that learn made, and ${description.name} was made by ${description.command}.`,
    );
  }
  const column = await findOwnColumn(lake, learnt.column);
  const hasCode = `(${learnt.isCoded} OR ${await hasCodeSql(lake, column)})`;
  const order = `${learnt.score}, key`;
  const keys = await withoutCopies(
    lake,
    `SELECT DISTINCT ${BEGINNING} AS text FROM revisions WHERE ${hasCode} ORDER BY md5(text) LIMIT ${MOST_TEXTS}`,
    // A text with nothing but links and mentions cannot be coded, though the model is unsure of it.
    String.raw`SELECT key, ${BEGINNING} AS text FROM revisions
    WHERE ${selection.where} AND ${learnt.score} IS NOT NULL AND NOT ${hasCode}
      AND regexp_matches(regexp_replace(text, 'https?://\S+|@\S+', '', 'g'), '[\pL\p{So}]')
    ORDER BY ${order} LIMIT ${Math.max(MOST_TEXTS, 2 * count)}`,
    selection,
    count,
  );
  const chosen = await lake.hold("SELECT unnest($keys) AS key", { keys });
  const cells = { [column.spellings[0] as string]: "", [markerColumnOf(column.name)]: "yes" };
  const extra = `json_merge_patch(coalesce(extra, '{}'), ${literal(JSON.stringify(cells))})::VARCHAR`;
  const text =
    keys.length === 0
      ? `No selected post is left to code: each has a code, is a copy of one that has, or has no ${learnt.name}.`
      : `These are the ${figure(keys.length)} uncoded posts that ${learnt.name} is least sure of, without copies. Fill in ${column.name}, load the file, and learn again.`;
  return {
    posts: `SELECT * REPLACE (${extra} AS extra) FROM revisions WHERE key IN (FROM ${chosen.table})`,
    order,
    notes: [methodNote(text)],
  };
}
