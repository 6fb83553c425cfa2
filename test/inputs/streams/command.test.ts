import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { scratch, start } from "../../support/cli.ts";
import { json, tattletale } from "../../support/quick-cli.ts";
import { accountEvent, BO, commit } from "../../support/records.ts";
import { loopback, sendAll, until } from "./support.ts";

const at = (second) => new Date(Date.parse("2025-01-15T12:00:00Z") + second * 1000).toISOString();
const post = (number, fields) =>
  commit(`r${number}`, `This is what I have to say for the ${number}th time`, { at: at(number), ...fields });

function stream(args) {
  const run = start(["stream", ...args]);
  onTestFinished(() => void run.child.kill("SIGKILL"));
  return run;
}

test("a stream that is killed and restarted counts every post once, and follows deletes", async () => {
  const events = Array.from({ length: 200 }, (_, number) => post(number, number % 10 === 0 ? { did: BO } : {}));
  events.push(commit("r1", undefined, { at: at(200) }), accountEvent(BO, "deleted", at(201)));
  let sent = 0;
  const server = await loopback({
    socket(socket, { url }, number) {
      const due = events.filter((event) => event.time_us >= Number(url.searchParams.get("cursor")));
      if (number > 0) return sendAll(socket, due);
      const timer = setInterval(() => sent < 150 && sendAll(socket, [due[sent++]]), 10);
      socket.on("close", () => clearInterval(timer));
    },
  });
  const data = ["--data", scratch()];
  const args = ["bluesky", "--url", server.url, "--lang", "all", ...data];

  const first = stream(args);
  await until(() => expect(sent).toBeGreaterThan(100));
  first.child.kill("SIGKILL");
  await first.done;

  const second = stream([...args, "--serve", "--port", "0", "--json"]);
  const dashboard = await until(() => /dashboard is at (\S+)/.exec(second.output.stderr)[1]);
  expect((await fetch(dashboard)).status).toBe(200);
  await until(async () => expect(await json(["counters", ...data])).toMatchObject({ posts: 179 }));
  second.child.kill("SIGINT");
  const { status, stdout } = await second.done;
  expect(status).toBe(0);
  expect(JSON.parse(stdout).records).toBeGreaterThanOrEqual(52);
  expect(await json(["counters", ...data])).toMatchObject({ posts: 179 });
}, 90_000);

test("a stream keeps the settings' languages, and edits a post of an earlier run that --track would not keep", async () => {
  const [folder, data] = [scratch(), ["--data", scratch()]];
  const [settings, earlier] = [join(folder, "settings.json"), join(folder, "earlier.jsonl")];
  writeFileSync(settings, '{"languages":["es"]}');
  writeFileSync(earlier, JSON.stringify(commit("a", "Hoy hace mucho calor en la ciudad")));
  await json(["ingest", earlier, "--settings", settings, ...data]);
  const texts = ["Hoy hace mucho frío en la ciudad", "Me gusta mucho el café por la mañana"];
  const events = [
    commit("b", "I had my breakfast at the café this morning"),
    commit("a", texts[0], { operation: "update" }),
    commit("c", texts[1]),
  ];
  const { url } = await loopback({ socket: (socket) => sendAll(socket, events) });
  const run = stream(["bluesky", "--url", url, "--track", "café", "--json", ...data]);
  const stored = () => json(["sql", "SELECT text FROM posts ORDER BY text", ...data]);
  await until(async () => expect(await stored()).toEqual(texts.map((text) => ({ text }))));
  run.child.kill("SIGINT");
  const { stdout, stderr } = await run.done;
  expect(JSON.parse(stdout).left_out).toEqual({ posts: 1, readable: 1, languages: { en: 1 }, option: "--lang all" });
  expect(stderr).toContain("left out 1 post (en 1). Tattletale can read the mood of all of them");
}, 60_000);

test.each([
  [["mastodon"], 2, "Name the Mastodon server"],
  [["x", "--url", "LOOPBACK", "--once"], 2, "--once is only for mastodon, mysql"],
  [["x", "--url", "LOOPBACK"], 1, "Set X_BEARER_TOKEN"],
  [["mysql", "--url", "mysql://reader:example-password@[/posts"], 2, "--url needs an address"],
])("stream %j says what is wrong", async (args, status, message) => {
  const { url, requests } = await loopback({});
  const given = args.map((arg) => arg.replace("LOOPBACK", url));
  const result = await tattletale(["stream", ...given, "--data", scratch()], { env: { X_BEARER_TOKEN: "" } });
  expect(result).toMatchObject({ status, stderr: expect.stringContaining(message) });
  expect(result.stderr).not.toContain("example-password");
  expect(requests).toEqual([]);
});
