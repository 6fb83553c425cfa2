import {
  cpSync,
  existsSync,
  readdirSync,
  readFileSync,
  rmSync,
  statfsSync,
  statSync,
  truncateSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { describe, expect, test, vi } from "vitest";
import { examineDatabase } from "../../../shared/adapters/local/doctor-database.ts";
import { examineDisk } from "../../../shared/adapters/local/doctor-disk.ts";
import { digest } from "../../../shared/util/digest.ts";
import { scratch } from "../../support/cli.ts";
import { unpackFixture } from "../../support/fixtures.ts";
import { collection } from "../../support/quick-cli.ts";
import { tweet } from "../../support/tweets.ts";

const { cutShort, closed } = vi.hoisted(() => ({ cutShort: new Set(), closed: new Set() }));
// The shipped files are shared with other tests, and no permission binds root.
vi.mock("node:fs", async (original) => {
  const fs = await original();
  return {
    ...fs,
    statfsSync: vi.fn(fs.statfsSync),
    accessSync: (path, mode) => fs.accessSync(closed.has(path) ? "/no/such/folder" : path, mode),
    readFileSync: (path, ...rest) =>
      [...cutShort].some((name) => String(path).endsWith(name))
        ? fs.readFileSync(path).subarray(0, 5000)
        : fs.readFileSync(path, ...rest),
  };
});

async function doctor(data, ...args) {
  const { status, stdout } = await data.run(["doctor", "--json", ...args]);
  const { ok, checks } = JSON.parse(stdout);
  expect(status).toBe(ok ? 0 : 1);
  const unwell = checks.filter(
    (check) => check.status !== "ok" && !(check.name === "disk" && check.status === "warning"),
  );
  return Object.fromEntries(
    unwell.map(({ name, status, detail, fixes }) => [
      name,
      [`${status}: ${detail}`, ...fixes.map(({ command }) => command)].join("\n"),
    ]),
  );
}

const saying = (pattern) => expect.stringMatching(pattern);
const stateOf = (folder) =>
  readdirSync(folder, { recursive: true })
    .sort()
    .map((name) => {
      const stats = statSync(join(folder, name));
      return [name, stats.mtimeMs, stats.isFile() && digest(readFileSync(join(folder, name)))];
    });

function overwrite(file, start, length) {
  writeFileSync(file, readFileSync(file).fill(0x55, start, start + length));
}

// First, since a model that has loaded is kept.
test("a damaged model is named, and a folder that is not there yet is no failure and is not made", async () => {
  const data = collection(join(scratch(), "not", "yet"));
  for (const name of ["language-model.json.gz", "sentiment-tr-model.json.gz", "places.pack"]) cutShort.add(name);
  const advice = saying(/^failed: .*\nnpm run build$/);
  expect(await doctor(data)).toEqual({
    "language model": advice,
    "mood models": saying(/sentiment-tr.*\nnpm run build$/),
    places: advice,
  });
  cutShort.clear();
  expect(await doctor(data)).toEqual({});
  expect(existsSync(join(data.folder, ".."))).toBe(false);
});

describe("a collection", () => {
  const sound = collection();
  async function copy() {
    if (!existsSync(sound.folder)) {
      await sound.ingest(Array.from({ length: 40 }, (_, at) => tweet(at + 1, `What a lovely morning on ferry ${at}`)));
      await sound.json("compact");
      await sound.ingest([tweet(99, "What a lovely evening on the bus")]);
    }
    const data = collection();
    cpSync(sound.folder, data.folder, { recursive: true });
    return data;
  }

  test("that is sound passes, and is not touched", async () => {
    const data = await copy();
    const before = stateOf(data.folder);
    expect([await doctor(data), await doctor(data, "--thorough")]).toEqual([{}, {}]);
    expect((await data.run(["doctor"])).stdout).toMatch(/^ok +lake: 41 posts/m);
    expect(stateOf(data.folder)).toEqual(before);
  });

  test("of an older format is not migrated", async () => {
    const data = collection(join(await unpackFixture("format-1"), "format-1"));
    const before = stateOf(data.folder);
    expect(await doctor(data)).toEqual({ collection: saying(/^warning: .* in format 1/) });
    expect(stateOf(data.folder)).toEqual(before);
  });

  const parquetOf = (data) => data.files("lake/posts")[0];
  const sql = (text) => (data) => data.database((sqlite) => sqlite.exec(text));
  const inFolder = (name, content) => (data) => writeFileSync(join(data.folder, name), content);
  const REBUILD = /^failed: .*\ntattletale rebuild --data \S+$/;
  test.each([
    ["a newer format", sql("PRAGMA user_version = 999"), { collection: /newer Tattletale/ }],
    ["no database", (data) => rmSync(join(data.folder, "tattletale.db")), { collection: REBUILD }],
    ["another file for a database", inFolder("tattletale.db", "x".repeat(9000)), { collection: REBUILD }],
    ["a Parquet file cut short", (data) => truncateSync(parquetOf(data), 100), { lake: REBUILD }],
    [
      "a broken footer",
      (data) => overwrite(parquetOf(data), statSync(parquetOf(data)).size - 400, 390),
      { lake: REBUILD },
    ],
    ["a Parquet file gone", (data) => rmSync(parquetOf(data)), { lake: /Files are missing/ }],
    ["a damaged segment", (data) => overwrite(data.files("lake/segments")[0], 20, 4), { lake: REBUILD }],
    ["a raw blob gone", (data) => rmSync(data.files("raw")[0]), { archive: /it is missing/ }],
    ["settings that are not valid", inFolder("settings.json", '{"languages":5}'), { settings: /^failed: .*languages/ }],
    [
      "a retainDays that is about to erase stored posts",
      inFolder("settings.json", '{"retainDays":30}'),
      { expiry: /^warning: The .*will erase.*"tattletale expire --data \S+"\.\ntattletale expire --data \S+$/ },
    ],
    [
      "a service without its key",
      inFolder("settings.json", '{"services":{"places":"azure"}}'),
      { settings: /TATTLETALE_MAPS_KEY/ },
    ],
    [
      "a transformer that is not there",
      inFolder("settings.json", '{"sentimentModel":"/no/model"}'),
      { transformer: /^failed: .*(add:transformers|no folder)/s },
    ],
    [
      "a dead letter, queued work and failing upkeep",
      sql(`INSERT INTO messages (queue, dead) VALUES ('store', 1), ('store', 0);
        INSERT INTO rows VALUES ('state', 'upkeep-unfinished', 'x', '{"since":0,"runs":1,"cause":"No room."}')`),
      {
        "dead letters": /^failed: 1 message in \[store\]/,
        "unfinished work": /^warning/,
        upkeep: /^failed: .*No room/,
      },
    ],
  ])("with %s is told so", async (_, damage, expected) => {
    const data = await copy();
    damage(data);
    expect(await doctor(data)).toEqual(
      Object.fromEntries(Object.entries(expected).map(([name, pattern]) => [name, saying(pattern)])),
    );
  });

  test("with a damaged page is told so, even where only a sample is read", async () => {
    const data = await copy();
    const [page, size] = data.database((sqlite) => [
      sqlite.prepare("SELECT rootpage FROM sqlite_schema WHERE name = 'board'").pluck().get(),
      sqlite.pragma("page_size", { simple: true }),
    ]);
    expect(examineDatabase(data.folder, false, 0).detail).toContain("A sample");
    overwrite(join(data.folder, "tattletale.db"), (page - 1) * size, 100);
    expect(await doctor(data)).toEqual({ database: saying(REBUILD) });
    expect(() => examineDatabase(data.folder, false, 0)).toThrow("is damaged");
  });

  test("with damage inside its files is told so by --thorough", async () => {
    const data = await copy();
    overwrite(parquetOf(data), 4, 300);
    overwrite(data.files("raw")[0], 30, 20);
    expect(await doctor(data, "--thorough")).toEqual({
      lake: saying(REBUILD),
      archive: saying(/cut short or corrupt/),
    });
  });
});

test("a disk that is full, nearly full or closed is told apart", () => {
  const folder = scratch();
  for (const [bavail, status] of [
    [50, "failed"],
    [500, "warning"],
    [5000, "ok"],
  ]) {
    statfsSync.mockReturnValueOnce({ bavail, bsize: 1e6 });
    expect(examineDisk(join(folder, "new")).status).toBe(status);
  }
  closed.add(folder);
  expect(examineDisk(join(folder, "new")).detail).toContain(`${folder} cannot be written`);
});
