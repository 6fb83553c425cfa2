// These runs stop at or before publishing. test/host/doctor.test.ts has those that go on to `doctor`.
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { deploy } from "../../scripts/deploy/deploy.ts";
import { parseAssignments, withEarlier } from "../../scripts/deploy/parameters.ts";
import { adviceOn } from "../../scripts/deploy/refusals.ts";
import { invocationOf } from "../../scripts/deploy/tools.ts";
import { scratch } from "../support/cli.ts";
import { observe, standInTools, USER } from "./tools.ts";

const KEY = "made-up-key-0123456789";
const folder = scratch();
mkdirSync(join(folder, "dist/functions"), { recursive: true });
const keyFile = join(folder, "key & more.txt");
writeFileSync(keyFile, Buffer.from(`\ufeff${KEY}\r\n`, "utf16le"));

const run = (tools, ...args) => observe(tools.folder, () => deploy(["--package", folder, ...args]));
const STOP = { publishRefusals: ["Stopped by the test.", "Stopped by the test."] };

test("a second run keeps the first's parameters and key, and no value is on a command line", async () => {
  const tools = standInTools(STOP);
  const email = 'zoë"&%PATH%$(id)@example.org';
  const first = await run(
    tools,
    "--group",
    "posts(1)",
    "--region",
    "UK South",
    `alertEmail=${email}`,
    "routeByMood=true",
    "readyEntityInstances=0",
    `languageKey=@${keyFile}`,
  );
  expect(first.error).toContain("publishing failed");
  const group = () => tools.state().groups["posts(1)"];
  const given = { alertEmail: email, location: "uksouth", operatorId: USER, readyEntityInstances: 0 };
  expect(group().values).toMatchObject({ ...given, routeByMood: true });

  tools.change({ groups: { "posts(1)": { ...group(), settings: [...group().settings, "MY_SETTING"] } } });
  const second = await run(tools, "cosmosThroughput=4000", "--reset", "routeByMood");
  expect(group().values).toMatchObject({ ...given, cosmosThroughput: 4000, routeByMood: false });
  expect(group().values.remembered).not.toContain("maximumInstances");
  expect([group().vault, group().settings.at(-1)]).toEqual([{ languageKey: KEY }, "TATTLETALE_LANGUAGE_KEY"]);
  expect(second.output).toMatch(
    /readyEntityInstances = 0 \(kept\).*languageKey \(kept\).*again afterwards: MY_SETTING\./s,
  );

  expect(tools.calls()).not.toMatch(/example\.org|key &/);
  const saved = readdirSync(tools.folder).filter((name) => name !== "state.json");
  const written = saved.map((name) => readFileSync(join(tools.folder, name), "utf8"));
  expect([first.output, second.output, ...written].join()).not.toContain(KEY);
});

test("a closed region is named with what to do, and its error shows no key", async () => {
  const tools = standInTools({
    refusal: "RequestDisallowedByAzure: The selected region is currently not accepting new customers",
  });
  const { error } = await run(tools, "--region", "westeurope", `languageKey=@${keyFile}`);
  expect(error).toMatch(/\*\*\*.*westeurope is closed to your subscription.*az group delete -n tattletale/s);
  expect([error.includes(KEY), existsSync(tools.outputsFile)]).toEqual([false, false]);
});

test("only a group that the run made is to be deleted", () => {
  const attempt = { group: "mine", region: "uksouth", isNewGroup: false, hasApp: false };
  const advice = adviceOn("Sorry, we are currently experiencing high demand in this region", attempt);
  expect(advice).toMatch(/^Cosmos DB refuses uksouth.*--group NEW_GROUP/s);
  expect(advice).not.toContain("delete");
});

test("a dry run changes nothing, even when npm has kept the option for itself", async () => {
  const tools = standInTools();
  vi.stubEnv("npm_config_dry_run", "true");
  const { error, output } = await run(tools, "--region", "uksouth");
  expect([error, tools.state().groups, existsSync(tools.outputsFile)]).toEqual([undefined, {}, false]);
  expect(output).toMatch(/az group create --name tattletale --location uksouth\n.*doctor --azure/s);
});

test("it stops at a missing tool or sign-in, and at outputs of another subscription", async () => {
  const tools = standInTools();
  writeFileSync(tools.outputsFile, JSON.stringify({ groupId: { value: "/subscriptions/other/resourceGroups/posts" } }));
  expect((await run(tools)).error).toContain("az account set --subscription other");
  tools.change({ user: undefined });
  expect((await run(tools)).error).toContain('Run "az login"');
  for (const tool of ["az", "func"]) rmSync(join(tools.folder, tool));
  expect((await run(tools)).error).toMatch(/Azure CLI is needed.*azure-functions-core-tools@4/s);
});

test.each([
  [`languageKey=${KEY}`, "from a file"],
  [`languageKey=@${KEY}`, "could not be read"],
  [KEY, "NAME=VALUE"],
  ["busCapacity=two", "whole number"],
  ["region=uksouth", "no parameter region"],
])("%s is refused, and not repeated", (assignment, message) => {
  expect(() => parseAssignments([assignment], [])).toThrow(new RegExp(`^(?!.*${KEY}).*${message}`));
});

test("nothing is reset or made twice in silence", () => {
  const earlier = (values, hasApp = true) => ({
    hasApp,
    settings: [],
    parameters: values && new Map(Object.entries(values)),
  });
  const merged = (assignments, before, reset = []) => withEarlier(parseAssignments(assignments, reset), before, reset);
  expect(() => merged([], earlier(undefined))).toThrow("--reset all");
  expect(() => merged(["name=other"], earlier({ name: "first" }))).toThrow("cannot change");
  expect(() => merged(["location=uksouth"], earlier({ location: "westeurope" }, false))).toThrow("cannot change");
  expect(() => merged([], earlier({ remembered: ["mapsKey"] }, false))).toThrow(
    "mapsKey was given to a deployment that did not finish",
  );
  const byHand = (maximuminstances) => earlier({ maximuminstances, bustier: "Standard", allowstoragekeys: true });
  expect([...merged([], byHand(40)).keys()]).toEqual(["allowStorageKeys"]);
  expect(merged([], byHand(60)).get("maximumInstances").value).toBe(60);
  const withKey = { ...earlier({ name: "first", bustier: "Premium" }), settings: ["TATTLETALE_MAPS_KEY"] };
  expect([...merged([], withKey, ["all"])].map(([name, { value }]) => [name, value])).toEqual([["name", "first"]]);
});

test("on Windows each argument is quoted, and nowhere may one hold what a shell would read", () => {
  expect(invocationOf("az", ["--name", "posts(1)"], "win32")).toEqual({
    command: 'az "--name" "posts(1)"',
    args: [],
    shell: true,
  });
  for (const text of ['a"b', "%PATH%", "a&b", "a^b", "!a!", "a b", "a\nb", "a\\", ""])
    expect(() => invocationOf("az", [text], "win32")).toThrow("is not a name");
});
