import { expect, onTestFinished, test } from "vitest";
import { until } from "../inputs/streams/support.ts";
import { start } from "../support/cli.ts";
import { fileOf } from "../support/pipeline.ts";
import { collection } from "../support/quick-cli.ts";
import { ADA, asV2, BO, commit, postUri } from "../support/records.ts";

const CY = "did:plc:cyexamplecyexamplecy2345";
const CURSE = "This shit bus is late again and I hate it";
const day = (number) => `2025-01-${number}T12:00:00Z`;

const identity = (did, handle, at) => ({ did, time_us: Date.parse(at) * 1000, kind: "identity", identity: { handle } });

const view = (rkey, did, handle, at) => ({
  uri: postUri(rkey, did),
  author: { did, handle },
  record: commit(rkey, CURSE, { at }).commit.record,
  indexedAt: at,
});

const toAda = {
  reply: { parent: { uri: postUri("a") }, root: { uri: postUri("a") } },
  facets: [{ features: [{ did: CY }, { did: ADA }] }],
};
const { payload } = asV2(identity(ADA, "", day(20)));

/** Ada posts with no handle and with her first, and then changes it. Bo takes over the one that Cy was last seen with. */
const RECORDS = [
  { $type: "message", payload: { ...payload, identity: { did: ADA, handle: "Ada-Now.example.com" } } },
  identity(ADA, "handle.invalid", day(21)),
  commit("a", CURSE),
  view("b", ADA, "ada-then.example.com", day(16)),
  view("c", CY, "taken.example.com", day(10)),
  commit("d", "I quite agree with you about that", { did: BO, ...toAda }),
  identity(BO, "taken.example.com", day(18)),
];

const NAMES = "SELECT author, refers_to_author, mentions FROM posts ORDER BY id";
const own = (author) => ({ author, refers_to_author: null, mentions: [] });
const NAMED = [
  own("ada-now.example.com"),
  own("ada-now.example.com"),
  { author: "taken.example.com", refers_to_author: "ada-now.example.com", mentions: [CY, "ada-now.example.com"] },
  own(CY),
];

test("an account is one author under its newest handle, in every view, and a DID still selects it", async () => {
  const data = collection();
  await data.ingest(RECORDS);
  expect(await data.sql(NAMES)).toEqual(NAMED);
  const served = start(data.args(["serve", "--port", "0"]));
  onTestFinished(() => void served.child.kill("SIGKILL"));
  const url = await until(() => /http:\/\/[\w.:]+/.exec(served.output.stdout + served.output.stderr)[0]);
  const get = async (path) => (await fetch(`${url}/api/${path}`)).json();

  const ranking = [
    ["ada-now.example.com", 2],
    [CY, 1],
  ];
  expect((await get("overview")).lists.swearers.entries).toEqual(ranking);
  expect((await get("ask/authors")).rows.map(({ author, swears }) => [author, swears])).toEqual(ranking);
  for (const name of [ADA, "ada-now.example.com"]) {
    const filters = [`author=${name}`, `where=author=${name}`, `mention=${name}`, `where=mention=${name}`];
    const found = await Promise.all(filters.map(async (filter) => (await get(`ask/posts?${filter}`)).rows.length));
    expect(found).toEqual([2, 2, 1, 1]);
  }
  const nodes = await data.json("graph", "--network", "mentions");
  expect(nodes.map(({ label }) => label.replace("@", "")).sort()).toEqual([
    "ada-now.example.com",
    CY,
    "taken.example.com",
  ]);
});

test("the names are the same in another order of arrival, after compact, and after rebuild", async () => {
  const data = collection();
  await data.ingest(RECORDS.slice(3).reverse());
  await data.ingest(RECORDS.slice(0, 3));
  for (const command of ["compact", "rebuild"]) {
    await data.json(command);
    expect(await data.sql(NAMES)).toEqual(NAMED);
  }
  expect((await data.run(["verify"])).status).toBe(0);
});

test("a table's rows join the same accounts, and those with no valid handle stay apart", async () => {
  const data = collection();
  const rows = [
    "uri,text,user_handle,user_did,to_post_uri,to_username,local_time",
    `${postUri("x", BO)},${CURSE},handle.invalid,${BO},${postUri("a")},ada-then.example.com,${day(17)}`,
    `${postUri("y", CY)},${CURSE},handle.invalid,${CY},,,${day(17)}`,
  ];
  await data.json("ingest", fileOf(RECORDS.slice(0, 1)), fileOf(rows.join("\n"), "rows.csv"));
  expect(await data.sql(NAMES)).toEqual([{ ...own(BO), refers_to_author: "ada-now.example.com" }, own(CY)]);
});

test.each(["@ada-now.example.com", ADA])("forgetting %s erases the posts and every handle, for good", async (name) => {
  const data = collection();
  await data.ingest([...RECORDS, identity(ADA, "ada-first.example.com", day(11))]);
  await data.json("forget", "--author", name, "--yes");
  expect(data.bytes().toString("latin1")).not.toMatch(/ada-(?:now|then|first)/i);
  await data.ingest(RECORDS);
  const left = await data.sql("SELECT author FROM posts UNION ALL SELECT handle FROM handles WHERE handle NOT NULL");
  expect(left.map(({ author }) => author).sort()).toEqual([CY, "taken.example.com", "taken.example.com"]);
});

test("forget takes a link with a handle, and refuses a handle that two accounts have had", async () => {
  const data = collection();
  await data.ingest(RECORDS);
  await data.json("forget", "--post", "https://bsky.app/profile/ada-now.example.com/post/a", "--yes");
  const refused = await data.run(["forget", "--author", "https://bsky.app/profile/taken.example.com", "--yes"]);
  expect(refused).toMatchObject({ status: 2, stderr: expect.stringContaining(`${BO}, ${CY}`) });
  await data.json("forget", "--author", CY, "--yes");
  expect(await data.sql("SELECT author FROM posts ORDER BY id")).toEqual([
    { author: "ada-now.example.com" },
    { author: "taken.example.com" },
  ]);
});
