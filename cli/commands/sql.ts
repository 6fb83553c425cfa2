import type { Command } from "commander";
import type { QueryResult } from "../../shared/storage/lake/reader.ts";
import type { Row } from "../../shared/storage/lake/values.ts";
import { UsageError } from "../../shared/util/errors.ts";
import { grouped } from "../../shared/util/numbers.ts";
import { addCommand, type CollectionOptions, reading } from "../collection.ts";
import { harmless, say } from "../output/terminal.ts";

const TABLE_ROWS = 1000;

async function* jsonOf(result: QueryResult): AsyncIterable<string> {
  let before = "";
  yield "[";
  for await (const page of result.pages()) {
    yield before + harmless(JSON.stringify(page).slice(1, -1));
    before = ",";
  }
  yield "]\n";
}

async function printFirstRows(result: QueryResult): Promise<void> {
  const { printTable } = await import("../output/table.ts");
  const { textOf } = await import("../../shared/storage/lake/values.ts");
  const rows: Row[] = [];
  for await (const page of result.pages()) if (rows.push(...page) >= TABLE_ROWS) break;
  const names = result.columns.map(({ name }) => name);
  printTable(
    names,
    rows.slice(0, TABLE_ROWS).map((row) => names.map((name) => textOf(row[name]))),
  );
  if (result.count > TABLE_ROWS) {
    say(
      `These are the first ${grouped(TABLE_ROWS)} of ${grouped(result.count)} rows; --json or export --sql gives them all.`,
    );
  }
}

export function register(program: Command): void {
  addCommand(program, "sql <query>", "run DuckDB SQL over the views posts, topics and labels", [
    'sql "SELECT country, count(*) AS posts FROM posts GROUP BY ALL ORDER BY posts DESC"',
    'sql "DESCRIBE posts" --json',
  ])
    .option("--json", "print an array of row objects")
    .action(async (query: string, options: CollectionOptions) => {
      if (query.trim() === "") throw new UsageError('Give a query, as in: sql "SELECT count(*) FROM posts".');
      const { readLake } = await import("../../shared/storage/lake/reader.ts");
      const { writeToStdout } = await import("../output/write.ts");
      const { refuseOwnFilesIn } = await import("../output/sql-targets.ts");
      await reading(options, ({ ports }) =>
        readLake(ports.blobs, async (lake) => {
          await refuseOwnFilesIn(query, lake, options.azure ? undefined : options.data);
          if (/\blabels\b/i.test(query)) for (const { problem } of lake.labels.unreadable) say(problem);
          const result = await lake.script(query);
          await (options.json ? writeToStdout(jsonOf(result)) : printFirstRows(result));
        }),
      );
    });
}
