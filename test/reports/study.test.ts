import { createHash } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { analysersUsed, LANGUAGE_ACCURACY } from "../../shared/reports/study/analysers.ts";
import { leftOutSentences, methodsParagraph } from "../../shared/reports/study/methods.ts";
import { pageOf } from "../../shared/reports/study/page.ts";
import { makeStudy } from "../../shared/reports/study.ts";
import { packageFile } from "../../shared/util/package-files.ts";
import { scratch } from "../support/cli.ts";
import { inProcess } from "../support/in-process.ts";
import { tattletale } from "../support/quick-cli.ts";

const HOSTILE = "<img src=x onerror=alert(1)>";
const rows = Array.from(
  { length: 12 },
  (_, at) =>
    `2024-03-0${1 + (at % 4)} 10:00,user${at}_example,I really love this lovely ferry ${HOSTILE},${at % 2 ? HOSTILE : "Bob's"},en`,
);
const TABLE = `date,author,text,line,lang\n${rows.join("\n")}\n2024-03-02 10:00,x_example,Le bateau est encore en retard ce matin,other,fr\n`;

test("a report names its files, options and analysers, and keeps users' text as text", async () => {
  const { load, replay, ports } = await inProcess();
  await load(TABLE, { name: "<b>.csv", lang: ["en"], tz: "Europe/Paris" });
  await load("text\nAnother file about a bus\n", { name: "bus.csv" });
  const study = await makeStudy({ by: "LINE", words: "ferry" }, ports);
  const sha256 = createHash("sha256").update(TABLE).digest("hex");
  expect(study.inputs).toMatchObject([
    { name: "<b>.csv", posts: 12, options: ["--lang en --tz Europe/Paris"], loads: [{ sha256 }] },
    { name: "bus.csv", posts: 0 },
  ]);
  const paragraph = methodsParagraph(study);
  for (const part of [
    "12 posts by 12 accounts, posted from 1 March 2024 to 4 March 2024",
    `from <b>.csv (SHA-256 ${sha256.slice(0, 12)}…),`,
    "selected from 13 posts (matching ferry)",
    "a language filter (en) left out 1 record.",
    '"sentiment-en", version',
  ])
    expect(paragraph).toContain(part);

  const page = await pageOf(study, HOSTILE);
  expect(page).toContain(sha256);
  expect(page).toContain("&lt;img src=x");
  expect(page).not.toMatch(/<img|<b>|<script/);
  expect(page).not.toContain("/tattletale-");

  await replay({ options: { lang: "all" } });
  const after = await makeStudy({}, ports);
  expect(after.inputs[0]).toMatchObject({ posts: 13, options: ["--lang all --tz Europe/Paris"] });
  expect(leftOutSentences(after).join()).not.toContain("language filter");
});

test("an accuracy is quoted only for the version that was measured", () => {
  const [old, gone] = analysersUsed([
    { lang: "en", analysed_by: "sentiment-en@0 gone@1", posts: 3, scored: 3 },
    { lang: "en", analysed_by: "sentiment-en@0", posts: 2, scored: 2 },
    { lang: "en", analysed_by: null, posts: 9, scored: 9 },
  ]);
  expect([old, gone]).toMatchObject([
    { posts: 5, task: "sentiment", accuracy: [] },
    { posts: 3, accuracy: [] },
  ]);
  const measured = readFileSync(packageFile("docs/accuracy.md"), "utf8");
  expect(measured).toContain(`stream, ${LANGUAGE_ACCURACY.size.toLocaleString("en-US")} posts`);
  expect(measured).toContain(`| **Tattletale** | **${LANGUAGE_ACCURACY.percent}** |`);
});

test("a report that cannot be made leaves the old page alone", async () => {
  const { load, ports, command } = await inProcess();
  await load(TABLE);
  await expect(makeStudy({ by: "lien" }, ports)).rejects.toThrow('There is no field "lien"');
  const out = join(scratch(), "study.html");
  writeFileSync(out, "old");
  const { status, stderr } = await tattletale(["report", "--out", out, "--words", "zebra", "--data", command.folder]);
  expect([status, stderr, readFileSync(out, "utf8")]).toEqual([
    1,
    expect.stringContaining("No post is selected"),
    "old",
  ]);
});
