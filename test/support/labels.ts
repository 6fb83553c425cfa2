import { withLabelRun } from "../../shared/operations/labels/run.ts";
import { prepareQuestion } from "../../shared/reports/questions.ts";
import { readLake } from "../../shared/storage/lake/reader.ts";

/** Labels the posts with `rowOf(post)`, which gives `{ value, score, scores }` or nothing. */
export const makeLabel = (ports, name, rowOf, { method = {}, ...request } = {}) =>
  withLabelRun(ports, { name, command: "test", filter: {}, ...request }, async (run) => {
    await run.label((batch) => batch.flatMap((post) => (rowOf(post) ? { key: post.key, ...rowOf(post) } : [])));
    return run.publish({ method: "Made by a rule.", ...method });
  });

export const query = ({ blobs }, sql) => readLake(blobs, (lake) => lake.rows(sql));

export const ask = ({ blobs }, question, text = {}) => readLake(blobs, prepareQuestion(question, text));

export const descriptions = ({ blobs }) =>
  readLake(blobs, async ({ labels }) => labels.all.map(({ description }) => description));
