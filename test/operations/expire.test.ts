import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { finishWork } from "../../cli/work.ts";
import { collectionOf } from "../../shared/adapters/local/collection.ts";
import { openLocalPorts } from "../../shared/adapters/local/ports.ts";
import { workOn } from "../../shared/adapters/local/worker.ts";
import { expire } from "../../shared/operations/expire/expire.ts";
import { migrate } from "../../shared/operations/migrations.ts";
import { upkeep } from "../../shared/operations/upkeep/upkeep.ts";
import { verify } from "../../shared/operations/verify/verify.ts";
import { archiveChunk } from "../../shared/pipeline/archive-chunk.ts";
import { systemClock } from "../../shared/ports/clock.ts";
import { counters } from "../../shared/reports/counters.ts";
import { baselineFor } from "../../shared/reports/overview/baseline.ts";
import { UTC } from "../../shared/reports/periods.ts";
import { readBans } from "../../shared/storage/bookkeeping/bans.ts";
import { moveCutOff } from "../../shared/storage/bookkeeping/cut-off.ts";
import { DAY, HOUR } from "../../shared/util/durations.ts";
import { seeded } from "../simulation/random.ts";
import { conversation, DIALECTS } from "../support/conversations.ts";
import { descriptions, makeLabel } from "../support/labels.ts";
import { fileOf } from "../support/pipeline.ts";
import { collection } from "../support/quick-cli.ts";
import { accountEvent, commit, status } from "../support/records.ts";
import { deleteOf, ndjson, tweet, tweetId } from "../support/tweets.ts";

const iso = (time) => new Date(time).toISOString();
const daysAgo = (days) => iso(Date.now() - days * DAY);
const settingsOf = (settings) => fileOf(JSON.stringify(settings), "settings.json");

/** The planted words that are anywhere in the folder. Parquet is compressed page by page, so it is read as rows. */
async function traces(data, pattern = /zqold\w*/gi) {
  let text = data.bytes().toString("latin1");
  for (const path of data.files().filter((name) => name.endsWith(".parquet")))
    text += JSON.stringify(await data.sql(`FROM '${path}'`));
  return [...new Set(text.match(pattern))];
}

const rowsIn = (data, table, where = "true") =>
  data.database((sqlite) => sqlite.prepare(`SELECT count(*) FROM ${table} WHERE ${where}`).pluck().get());

/** The folder's ports, on a clock that is `time.ahead` of the real one. */
async function opened(data, time = { ahead: 0 }) {
  const ports = openLocalPorts(data.folder, { ...systemClock, now: () => Date.now() + time.ahead });
  onTestFinished(() => ports.close());
  await migrate(ports);
  const folder = collectionOf(ports, () => undefined);
  const archive = (records) =>
    archiveChunk(
      { bytes: Buffer.from(ndjson(records)), origin: { file: "stream", lines: 1 } },
      { options: { lang: ["en"] } },
      ports,
    );
  /** As a stream does: only upkeep expires anything. */
  const stream = (records) => folder.whileWorking((signal) => archive(records).then(() => folder.quiet(signal)));
  return { ports, folder, archive, stream };
}

/** Records of three platforms around the cut-off. All that is in an older one is marked. */
function inventRecords(random, before) {
  return Array.from({ length: 60 }, (_, number) => {
    const distance = random.pick([5000, 90_000, HOUR, 3 * DAY, 400 * DAY]);
    const at = iso(Date.parse(before) + Math.floor((random.below(2 * distance) - distance) / 1000) * 1000);
    const mark = `zq${at < before ? "old" : "new"}${number}`;
    const text = `This shit bus is late again ${mark}word #${mark}tag`;
    const did = `did:plc:${mark}`;
    const identity = { did, handle: `${mark}.example`, time: iso(Date.now() - HOUR) };
    const records = random.pick([
      [tweet(number, text, { at, author: mark })],
      [tweet(number, `Quelle belle journée à Paris ${mark}`, { at, author: mark, lang: "fr" })],
      [tweet(number, `This one was taken back ${mark}`, { at, author: mark }), deleteOf(number)],
      [status(number, `<p>${text}</p>`, { created_at: at })],
      [commit("a", text, { at, did }), { did, time_us: Date.parse(identity.time) * 1000, kind: "identity", identity }],
    ]);
    return { isOld: at < before, records };
  });
}

/** Ports that fail for good at their nth write, as if the process had been killed there. */
function dyingAt(writes, ports) {
  const guarded = (port) =>
    Object.fromEntries(
      Object.entries(port).map(([name, method]) => [
        name,
        /^(put|putFile|swap|delete|write|remove|send|signal)$/.test(name)
          ? (...values) => (writes-- > 0 ? method(...values) : Promise.reject(new Error("killed")))
          : method,
      ]),
    );
  const names = ["blobs", "keyValues", "posts", "board", "bus", "entities"];
  return { ...ports, ...Object.fromEntries(names.map((name) => [name, guarded(ports[name])])) };
}

const SEEDS = Number(process.env.EXPIRY_SEEDS ?? 1);

describe.each(Array.from({ length: SEEDS }, (_, seed) => seed + 1))("seed %i", (seed) => {
  test("expiry that is killed again and again beside a stream leaves what a fresh load of the newer posts would", async () => {
    const random = seeded(seed);
    const before = ["2024-03-01T00:00:00.000Z", "2024-03-04T09:30:20.000Z", "2024-03-04T09:30:00.000Z"][seed % 3];
    const invented = inventRecords(random, before);
    const files = [[], [], []];
    for (const { records } of invented) for (const _ of random.pick([[1], [1, 2]])) random.pick(files).push(...records);
    const [data, fresh] = [collection(), collection()];
    await data.ingest(files[0]);
    await data.json("compact");
    await data.json("ingest", fileOf(files[1]), fileOf(files[2]));
    const live = Array.from({ length: 6 }, (_, at) =>
      tweet(100 + at, "This shit goes on", { at: iso(Date.parse(before) + HOUR) }),
    );
    await fresh.ingest([...invented.flatMap(({ isOld, records }) => (isOld ? [] : records)), ...live]);
    const { ports, folder, archive } = await opened(data);
    const values = [{ value: "bus", words: ["bus", ...(await traces(data, /zq\w+\dword/g))] }];
    await makeLabel(ports, "theme", () => ({ value: "bus" }), { method: { values } });
    expect(await traces(data)).not.toEqual([]);

    await folder.whileWorking(async (signal) => {
      const streaming = (async () => {
        for (const [at, record] of live.entries()) {
          await archive([record, tweet(200 + at, "This zqoldlive comes late", { at: iso(Date.parse(before) - HOUR) })]);
          await systemClock.sleep(random.below(60));
        }
      })();
      await moveCutOff(ports.keyValues, { before, movedAt: Date.now(), isThorough: true });
      for (let kills = 0; kills < 3; kills++) {
        await expire(before, { ...folder, ports: dyingAt(random.below(25), ports) }, signal).catch((error) =>
          expect(error.message).toBe("killed"),
        );
      }
      await streaming;
    });
    await data.json("compact");

    const POSTS = "SELECT * EXCLUDE (file) FROM posts ORDER BY key";
    const expected = { posts: await fresh.sql(POSTS), counters: await fresh.json("counters") };
    const found = async () => ({ posts: await data.sql(POSTS), counters: await data.json("counters") });
    expect(await traces(data)).toEqual([]);
    expect(await found()).toEqual(expected);
    expect(await data.json("verify")).toMatchObject({ differences: [] });
    expect((await descriptions(ports))[0].values[0].words).toContain("bus");
    // The older posts that were deleted keep their documents.
    const deleted = invented.filter(({ isOld, records }) => isOld && records[1]?.delete).length;
    expect(rowsIn(data, "post_keys")).toBe(rowsIn(fresh, "post_keys") + deleted);
    expect(rowsIn(data, "entities", `name < 'counter/${before.slice(0, 16).replace(/\D/g, "")}'`)).toBe(0);

    ports.close();
    await data.json(seed % 2 ? "replay" : "rebuild");
    expect(await found()).toEqual(expected);
  });
});

test("expire erases every dialect, keeps it out, and after --lift takes it back without what was forgotten", async () => {
  const random = seeded(1);
  const { homemade: _, ...dated } = DIALECTS;
  const files = Object.entries(dated).map(([tag, dialect], index) => {
    const { posts } = conversation(random, `old${tag}`, 100 * (index + 1));
    const written = dialect.write(posts.filter(({ kind }) => kind !== "repost" || dialect.hasReposts !== false));
    return fileOf(written, `${tag}.${dialect.extension}`);
  });
  const cutShort = JSON.stringify(tweet(4, "Half of zqoldtorn")).slice(0, -20);
  const recent = tweet(5, "This one is recent", { at: daysAgo(1) });
  files.push(
    fileOf([
      tweet(1, "It is a secret"),
      tweet(2, "It was taken back"),
      tweet(3, "It is old"),
      cutShort,
      deleteOf(2),
      recent,
    ]),
  );
  const data = collection();
  await data.json("ingest", ...files);
  await data.json("forget", "--post", tweetId(1), "--yes");
  const { posts } = await data.json("counters");

  const asked = await data.run(["expire", "--before", "2026", "--json"], { input: "" });
  expect(asked).toMatchObject({
    status: 1,
    stderr: expect.stringContaining(`${posts - 1} stored posts from before 2026-01-01`),
  });
  expect(JSON.parse(asked.stdout)).toMatchObject({ expired: posts - 1, kept: 1, erased: false });
  expect(await data.json("status")).toMatchObject({ retention: null });

  expect(await data.json("expire", "--before", "2026", "--yes")).toMatchObject({ expired: posts - 1, erased: true });
  expect(await traces(data)).toEqual([]);
  expect((await data.run(["status"])).stdout).toContain("posts from before 2026-01-01 are erased");

  const again = await data.run(["ingest", "--json", ...files]);
  expect(JSON.parse(again.stdout)).toMatchObject({
    stored: 0,
    duplicates: 1,
    rejected: 1,
    expired: expect.any(Number),
  });
  expect(again.stderr).toMatch(/had expired.*expire --lift.*\n.*Rejected: .*line 4/);
  expect(data.bytes().toString()).not.toMatch(/zqold/);

  await data.json("expire", "--lift");
  await data.json("ingest", ...files);
  expect(await data.json("verify")).toMatchObject({ posts, differences: [] });
});

test("an undated row goes with its dated post, and the others stay and are counted", async () => {
  const data = collection();
  const toot = status("11", "<p>This is what zqoldtoot said</p>");
  await data.ingest([toot]);
  const table = `id,text,code\n${toot.uri},This is what zqoldtoot said,zqoldcode\n,This is an answer with no date,x\n`;
  await data.json("ingest", fileOf(table, "coded.csv"));
  expect(await data.json("counters")).toMatchObject({ posts: 2 });
  expect(await data.run(["expire", "--before", "2025", "--yes"])).toMatchObject({
    status: 0,
    stderr: expect.stringContaining("1 post has no time, and stays"),
  });
  expect(await traces(data)).toEqual([]);
  expect(await data.json("verify")).toMatchObject({ posts: 1, differences: [] });
});

test("a row whose date was corrected goes by the corrected one, and no replay brings it back", async () => {
  const data = collection();
  const table = (first, second) =>
    fileOf(
      `id,date,text\n1,${first}-05-01 10:00,The service was terrible and slow zqoldrow\n2,${second}-05-01 10:00,The service at the cafe was wonderful\n`,
      "survey.csv",
    );
  await data.json("ingest", table(2022, 2018));
  await data.json("ingest", "--table", "same", table(2017, 2023));
  expect(await data.json("expire", "--before", "2020", "--yes")).toMatchObject({ expired: 1, kept: 1 });
  expect(await traces(data)).toEqual([]);
  await data.json("replay");
  expect(await data.sql("SELECT id, year(created_at) AS year FROM posts")).toEqual([{ id: "2", year: 2023 }]);
});

test("expire reaches a batch that is stuck among the dead letters and in its Join", async () => {
  const data = collection();
  await data.ingest([tweet(7, "An earlier post", { at: daysAgo(1) })]);
  for (const event of ["INSERT", "UPDATE"]) {
    data.database((sqlite) =>
      sqlite.exec(`CREATE TRIGGER stuck_${event} AFTER ${event} ON bodies WHEN CAST(new.body AS TEXT) LIKE '%"],"hints%'
        BEGIN UPDATE messages SET dead = 1, cause = 'invented fault' WHERE id = new.id; END`),
    );
  }
  const old = tweet(1, "This is zqoldtext", { user: { screen_name: "zqoldname", location: "Zqoldville" } });
  const recent = tweet(2, "This one is recent", { at: daysAgo(1) });
  expect(await data.run(["ingest", fileOf([old, recent])])).toMatchObject({ status: 1 });
  await data.json("expire", "--before", "2021", "--yes");
  expect(await traces(data, new RegExp(`zqold|${tweetId(1)}`, "gi"))).toEqual([]);

  data.database((sqlite) => sqlite.exec("DROP TRIGGER stuck_INSERT; DROP TRIGGER stuck_UPDATE"));
  await data.json("dead-letters", "retry");
  expect(await data.json("verify")).toMatchObject({ posts: 2, differences: [] });
  expect(rowsIn(data, "post_keys")).toBe(2);
});

test("a batch that was queued before the cut-off moved stores nothing older", async () => {
  const data = collection();
  const { ports, folder, archive } = await opened(data);
  await archive([tweet(1, "This is zqoldtext"), tweet(2, "This one is recent", { at: daysAgo(1) })]);
  for (const task of ["language", "sentiment", "geocode", "merge", "merge", "join", "profanity"])
    await workOn(task, ports);
  await moveCutOff(ports.keyValues, { before: "2021-01-01T00:00:00.000Z", movedAt: Date.now() });
  expect(await workOn("store", ports)).toBe(true);
  expect(rowsIn(data, "post_keys")).toBe(1);
  await finishWork(folder, { interrupted: new AbortController().signal }, async () => undefined);
  expect(await traces(data)).toEqual([]);
});

test("under retainDays, upkeep alone keeps every store of a stream level", async () => {
  const data = collection();
  const time = { ahead: -20 * DAY - (Date.now() % DAY) + 12 * HOUR };
  const { ports, stream } = await opened(data, time);
  await ports.blobs.put("settings.json", Buffer.from('{ "retainDays": 1 }'));
  const sizes = [];
  for (let day = 0; day < 5; day++) {
    time.ahead += DAY;
    const [at, first, mark] = [iso(ports.clock.now()), 10 * day, day < 2 ? "zqold" : "zqnew"];
    const did = `did:plc:${mark}gone${day}`;
    await stream([
      commit("a", "This goes with its account", { at, did }),
      tweet(first, `This shit is ${mark} #${mark}`, { at, author: mark }),
      tweet(first + 1, `This ${mark} is taken back`, { at }),
      tweet(first + 3, `This ${mark} is dated far ahead`, { at: "2099-01-01T00:00:00Z" }),
      { text: `This is ${mark} ${day} with no time` },
      `{ "text": "${mark} and cut`,
    ]);
    // The second run of upkeep finishes the posts that the first had subtracted.
    await stream([
      deleteOf(first + 1),
      deleteOf(first + 2),
      accountEvent(did, "deleted", at),
      commit("b", "This is dated far ahead, and its account has gone", { at: "2099-01-01T00:00:00Z", did }),
    ]);
    const entries = [rowsIn(data, "post_keys"), rowsIn(data, "rows", "name IN ('manifests', 'rejects')")];
    entries.push((await readBans(ports.keyValues)).all.size);
    sizes.push([(await counters(ports.board)).posts, ...entries, data.files("raw").length, data.files("index").length]);
  }
  expect(sizes[4]).toEqual(sizes[3]);
  expect(sizes[4][0]).toBe(6);
  await ports.keyValues.put("state", "compacted-at", 0);
  await upkeep(ports);
  expect(await traces(data)).toEqual([]);
  expect(await verify(ports)).toMatchObject({ posts: 6, differences: [] });

  // Two weeks have passed with nothing running.
  expect((await data.run(["counters"])).stderr).toContain("have yet to be erased");
  // A platform's delete, which names its account, goes only once a compaction has acted on it.
  await ports.keyValues.put("state", "compacted-at", Date.now());
  await data.json("compact");
  expect(await traces(data, /zqnew/g)).toEqual([]);
  expect(await data.run(["counters", "--json"])).toMatchObject({
    stderr: "",
    stdout: expect.stringContaining('"posts":0'),
  });
});

test("retainDays and expire refuse what makes no sense, and a later settings file says that it ends expiry", async () => {
  const data = collection();
  await data.ingest([tweet(1, "This is from an old study")]);
  for (const retainDays of [0, 1.5, "30"])
    expect((await data.run(["replay", "--settings", settingsOf({ retainDays })])).stderr).toContain(
      "whole number of days",
    );
  expect(await data.run(["expire", "--before", "2999", "--yes"])).toMatchObject({ status: 2 });
  expect(await data.run(["expire", "--yes"])).toMatchObject({ status: 2 });

  writeFileSync(join(data.folder, "settings.json"), '{ "retainDays": 30 }');
  expect(await data.json("expire", "--yes")).toMatchObject({ expired: 1, kept: 0 });
  expect(await data.json("status")).toMatchObject({ retention: { retainDays: 30, warning: null } });
  expect(await data.run(["expire", "--lift"])).toMatchObject({ status: 1 });

  const { stderr } = await data.run(["replay", "--settings", settingsOf({ languages: ["en"] })]);
  expect(stderr).toMatch(/posts no longer expire.*"retainDays": 30/);
});

test("comparisons and a report know that the time before the cut-off is not a quiet one", async () => {
  const data = collection();
  const start = Date.parse("2020-03-01");
  await data.ingest(
    Array.from({ length: 12 }, (_, at) => tweet(at, "This is a slow week", { at: iso(start + at * 12 * HOUR) })),
  );
  const { ports } = await opened(data);
  const baseline = () => baselineFor(ports, { since: start + 3 * DAY, until: start + 5 * DAY }, UTC);
  expect(await baseline()).toBeDefined();
  await data.json("expire", "--before", "2020-03-02T11:00", "--yes");
  expect(await baseline()).toBeUndefined();
  const [first] = await data.json("ask", "timeline", "--by", "day");
  expect(first).toMatchObject({ posts: 1, partial: true });
  const out = join(data.folder, "..", "report.html");
  await data.run(["report", "--out", out]);
  expect(readFileSync(out, "utf8")).toContain("Posts from before 2020-03-02T11:00Z (UTC) were erased.");
});
