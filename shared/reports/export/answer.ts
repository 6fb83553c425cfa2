import type { QueryResult } from "../../storage/lake/reader.ts";
import type { Answer } from "../questions/question.ts";
import { csv } from "./csv.ts";

/** An answer for the writers of files. It has the fields and the unrounded values of the answer's JSON. */
export function tableOf({ columns, rows }: Answer): QueryResult {
  const names = new Set([...columns.map(({ key }) => key), ...Object.keys(rows[0] ?? {})]);
  return {
    columns: [...names].map((name) => ({ name, type: "VARCHAR" })),
    count: rows.length,
    async *pages<Shape>() {
      yield rows as Shape[];
    },
  };
}

export const csvOf = (answer: Answer): AsyncIterable<string> => csv(tableOf(answer));
