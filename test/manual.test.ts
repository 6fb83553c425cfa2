import { spawn } from "node:child_process";
import { once } from "node:events";
import { copyFileSync, existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { Command } from "commander";
import { beforeAll, describe, expect, test, vi } from "vitest";
import { WebSocketServer } from "ws";
import { z } from "zod";
import { ANALYSERS } from "../shared/analysers/registry.ts";
import { settingsSchema } from "../shared/model/settings.ts";
import { packageFile } from "../shared/util/package-files.ts";
import { scratch } from "./support/cli.ts";
import { json, tattletale } from "./support/quick-cli.ts";

const read = (path) => readFileSync(packageFile(path), "utf8");
const filesIn = (folder, ending) =>
  readdirSync(packageFile(folder), { recursive: true })
    .filter((name) => name.endsWith(ending))
    .map((name) => join(folder, name));

const PAGES = ["README.md", ...filesIn("docs", ".md")];
const MANUAL = PAGES.map(read).join("\n");
const SAMPLE = packageFile("sample/invented-tweets.ndjson.gz");
const fenced = (text, language) =>
  [...text.matchAll(new RegExp(`\`\`\`${language}\n(.*?)\`\`\``, "gs"))].map(([, code]) => code);
const leftOut = (names) => names.filter((name) => !new RegExp(`(?<![\\w-])${name}(?![\\w-])`).test(MANUAL));

const program = new Command();
for (const file of filesIn("cli/commands", ".ts")) (await import(packageFile(file))).register(program);

describe.each(program.commands.map((command) => [command.name(), command]))("%s", (name, command) => {
  test("is in the manual with all its options, and its help has an example", async () => {
    expect(read("docs/commands.md")).toContain(`\`${name}\``);
    expect(leftOut(command.options.map(({ long }) => long))).toEqual([]);
    expect((await tattletale([name, "--help"])).stdout).toMatch(new RegExp(`Examples:\n {2}.*tattletale ${name}`));
  });
});

test("every setting, environment variable and Bicep parameter is in the manual", () => {
  const keysOf = ({ properties = {} }) =>
    Object.entries(properties).flatMap(([key, schema]) => [`\`${key}\``, ...keysOf(schema)]);
  const source = ["shared", "cli"]
    .flatMap((folder) => filesIn(folder, ".ts"))
    .map(read)
    .join("\n");
  const kinds = [
    keysOf(z.toJSONSchema(settingsSchema(z, ANALYSERS))),
    source.match(/\b(?:TATTLETALE|BLUESKY|MASTODON|MYSQL|X_BEARER)_[A-Z_]+\b/g),
    read("infra/main.bicep").match(/(?<=^param )\w+/gm),
  ];
  for (const names of kinds) expect([names.length > 0, leftOut(names)]).toEqual([true, []]);
});

test("every link leads to a file and a heading, and the README lists every page", () => {
  const anchorsOf = (path) =>
    (read(path).match(/(?<=^#+ ).*/gm) ?? []).map((title) =>
      title
        .toLowerCase()
        .replace(/[^\w -]/g, "")
        .replaceAll(" ", "-"),
    );
  const broken = [...PAGES, "NOTICE.md"].flatMap((page) =>
    [...read(page).matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)\)/g)].flatMap(([link, file, anchor]) => {
      const target = file ? join(dirname(page), file) : page;
      return existsSync(packageFile(target)) && (!anchor || anchorsOf(target).includes(anchor))
        ? []
        : `${page}: ${link}`;
    }),
  );
  expect(broken).toEqual([]);
  expect(PAGES.slice(1).filter((page) => !read("README.md").includes(`(${page}`))).toEqual([]);
});

describe("on the sample", () => {
  const cwd = scratch();
  const lines = fenced(read("README.md"), "sh")
    .join("")
    .match(/^npm start -- .*/gm);
  beforeAll(() => copyFileSync(SAMPLE, join(cwd, "tweets.ndjson.gz")));

  function run(line) {
    const command = line.replace("npm start --", `exec "${process.execPath}" "${packageFile("scripts/start.mjs")}"`);
    const child = spawn("sh", ["-c", command], { cwd, env: { ...process.env, INIT_CWD: cwd } });
    const output = [];
    for (const stream of [child.stdout, child.stderr]) stream.on("data", (bytes) => output.push(bytes));
    return { child, exited: once(child, "close"), output: () => output.join("") };
  }

  test.each(lines.filter((line) => !line.includes("serve")))("%s", async (line) => {
    const { exited, output } = run(line);
    expect(await exited, output()).toEqual([0, null]);
    expect(output()).toMatch(/\d/);
  });

  test.each(lines.filter((line) => line.includes("serve")))("%s", async (line) => {
    const jetstream = new WebSocketServer({ host: "127.0.0.1", port: 0 });
    await once(jetstream, "listening");
    const onLoopback = line.includes("stream") ? `--url ws://127.0.0.1:${jetstream.address().port}` : "";
    const { child, exited, output } = run(`${line} --port 0 ${onLoopback}`);
    try {
      const [address] = await vi.waitUntil(() => /http:\S+\//.exec(output()), { timeout: 60_000 });
      expect((await (await fetch(`${address}api/counters`)).json()).posts).toBeGreaterThan(1000);
    } finally {
      child.kill("SIGINT");
      jetstream.close();
    }
    expect(await exited).toEqual([0, null]);
  });

  test.each(fenced(MANUAL, "sql"))("%s", async (query) => {
    expect(await json(["sql", query], { cwd })).not.toEqual([]);
  });
});
