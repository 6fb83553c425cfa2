// Runs the manual's own lines of Python and R, and has each hand over its `posts`.
import { execFileSync } from "node:child_process";
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { packageFile } from "../../shared/util/package-files.ts";
import { COMPARED, type Seen } from "./posts.ts";

/** Times go as milliseconds since 1970, which fails unless the program took them for times. */
const PYTHON = `
import json
in_spark = hasattr(posts, "rdd")
if in_spark:
    assert posts.where("NOT date <=> to_date(created_at)").count() == 0, "date is not the day of created_at"
    rows = [row.asDict() for row in posts.selectExpr("*", "unix_millis(created_at) AS time").collect()]
else:
    timed = posts.assign(time=[None if pd.isna(time) else time.timestamp() * 1000 for time in posts["created_at"]])
    rows = timed.astype(object).where(timed.notna(), None).to_dict("records")
for row in rows:
    row.update(created_at=row["time"], ward=row.get("ward") or json.loads(row["extra"] or "{}").get("ward"))
json.dump([{name: row[name] for name in ${JSON.stringify(COMPARED)}} for row in rows], open("seen.json", "w"))
`;

const R = `
stopifnot(inherits(posts$created_at, "POSIXct"))
posts$created_at <- round(as.numeric(posts$created_at) * 1000)
jsonlite::write_json(posts[c(${COMPARED.map((name) => `"${name}"`)})], "seen.json", na = "null", digits = NA)
`;

const LANGUAGES = {
  python: { program: "python3", ending: PYTHON },
  r: { program: "Rscript", ending: R },
};

export interface Reading {
  name: string;
  read(folder: string): Seen[];
}

export function manualBlocks(): Reading[] {
  const page = readFileSync(packageFile("docs/other-tools.md"), "utf8");
  return [...page.matchAll(/```(python|r)\n(.*?)```/gs)].map(([, language, code = ""]) => {
    const { program, ending } = LANGUAGES[language as keyof typeof LANGUAGES];
    return {
      name: `${program}: ${/(?<=^posts (?:=|<-) )[^(]+\("[^"]+"/m.exec(code)?.[0]})`,
      read(folder) {
        rmSync(join(folder, "seen.json"), { force: true });
        writeFileSync(join(folder, "block"), code + ending);
        // A zone that is not UTC shows a time that was read as local.
        const env = { ...process.env, TZ: "Asia/Kolkata", LANG: "C.UTF-8", SPARK_LOCAL_IP: "127.0.0.1" };
        execFileSync(program, ["block"], { cwd: folder, env, stdio: "pipe" });
        const rows: (Omit<Seen, "created_at"> & { created_at: number | null })[] = JSON.parse(
          readFileSync(join(folder, "seen.json"), "utf8"),
        );
        return rows.map((row) => ({
          ...row,
          created_at: row.created_at === null ? null : new Date(row.created_at).toISOString(),
        }));
      },
    };
  });
}
