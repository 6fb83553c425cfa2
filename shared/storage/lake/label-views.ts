// Labels in SQL: the view `labels`, and a label's fields as columns of `revisions`.
import { CLASS_THRESHOLD, type LabelDescription, SCORE_SUFFIX } from "../../model/labels.ts";
import { type Connection, parquetFiles } from "./duckdb.ts";
import type { LakeFile } from "./files.ts";
import { describeLabelFile, labelFileOf, type StoredLabel, TEXT_HASH, type UnreadableLabel } from "./label-files.ts";
import { identifier, literal } from "./sql.ts";

/** One name in the view `labels`: a label itself, or one of its classes. */
export interface LabelColumns {
  name: string;
  isClass: boolean;
  /** SQL on `revisions`, where the label is joined. */
  value: string;
  score: string;
}

export interface Labels {
  all: readonly StoredLabel[];
  unreadable: readonly UnreadableLabel[];
  /** Adds the label's columns to `revisions` for the rest of the job. A query that needs no label pays for no join. */
  join(label: StoredLabel): Promise<(LabelColumns & { detail: string })[]>;
  /** Makes these rows the `revisions` that every view reads. They must have the columns of every label. */
  replaceRevisions(rows: string): Promise<void>;
}

/** Each name of a label, with SQL on its file for the value and the score. */
const partsOf = ({ name, classes = [] }: LabelDescription): LabelColumns[] => [
  { name, isClass: false, value: "value", score: "score" },
  ...classes.map((each, at) => ({
    name: `${name}.${each}`,
    isClass: true,
    value: `CASE scores[${at + 1}] >= ${CLASS_THRESHOLD} WHEN true THEN 'yes' WHEN false THEN 'no' END`,
    score: `scores[${at + 1}]`,
  })),
];

const detailOf = ({ name }: LabelDescription): string => identifier(`label detail:${name}`);

const columnsOf = ({ description }: StoredLabel): (LabelColumns & { detail: string })[] =>
  partsOf(description).map((part) => ({
    ...part,
    value: identifier(`label:${part.name}`),
    score: identifier(`label:${part.name}${SCORE_SUFFIX}`),
    detail: detailOf(description),
  }));

/** SQL for the rows of a label's file whose posts are shown, and still have the text that was labelled. */
export const currentRows = ({ path }: Pick<LakeFile, "path">): string =>
  `(FROM ${parquetFiles([path])} SEMI JOIN (SELECT key, ${TEXT_HASH} AS text_hash FROM lake.stored) USING (key, text_hash))`;

const rowsOf = ({ name, value, score }: LabelColumns, from: string): string =>
  `SELECT key, ${literal(name)} AS name, ${value} AS value, ${score} AS score FROM ${from} WHERE ${value} IS NOT NULL`;

const defineView = (selects: readonly string[]): string =>
  `CREATE OR REPLACE VIEW labels AS ${selects.join(" UNION ALL ") || "SELECT '' AS key, '' AS name, '' AS value, 0::DOUBLE AS score LIMIT 0"}`;

function joinOf(label: StoredLabel): string {
  const names = columnsOf(label);
  const columns = partsOf(label.description).map(
    ({ value, score }, at) => `${value} AS ${names[at]?.value}, ${score} AS ${names[at]?.score}`,
  );
  return `LEFT JOIN (SELECT key, text_hash, ${columns.join(", ")}, detail AS ${detailOf(label.description)} FROM ${parquetFiles([label.path])}) USING (key, text_hash)`;
}

/** `unlabelled` is the query that `revisions` was made from. */
export async function createLabels(
  connection: Connection,
  files: readonly LakeFile[],
  unlabelled: string,
): Promise<Labels> {
  const described: (StoredLabel | UnreadableLabel)[] = [];
  for (const file of files) described.push(await describeLabelFile(connection, file));
  // A copy that someone has left beside a file must not double its rows.
  const all = described
    .filter((label) => "description" in label)
    .filter(({ name, description }) => description && name === labelFileOf(description.name));
  const selects = all.flatMap((label) => partsOf(label.description).map((part) => rowsOf(part, currentRows(label))));
  await connection.run(defineView(selects));
  const joined = new Map<StoredLabel, Promise<unknown>>();

  return {
    all,
    unreadable: described.filter((label) => "problem" in label),
    async join(label) {
      if (!joined.has(label)) {
        const joins = [...joined.keys(), label].map(joinOf).join(" ");
        const view = `SELECT * EXCLUDE (text_hash) FROM (SELECT *, ${TEXT_HASH} AS text_hash FROM (${unlabelled})) ${joins}`;
        const earlier = Promise.all(joined.values());
        joined.set(
          label,
          earlier.then(() => connection.run(`CREATE OR REPLACE VIEW revisions AS ${view}`)),
        );
      }
      await joined.get(label);
      return columnsOf(label);
    },
    async replaceRevisions(rows) {
      await connection.run(`CREATE OR REPLACE VIEW revisions AS ${rows}`);
      await connection.run(defineView(all.flatMap(columnsOf).map((columns) => rowsOf(columns, "revisions"))));
    },
  };
}
