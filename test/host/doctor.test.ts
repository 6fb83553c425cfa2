import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { deploy } from "../../scripts/deploy/deploy.ts";
import { azureClients } from "../../shared/adapters/azure/clients.ts";
import { azureConfig } from "../../shared/adapters/azure/config.ts";
import { checkDeployment } from "../../shared/adapters/azure/doctor/doctor.ts";
import { HEARTBEATS, probeBody, thisVersion } from "../../shared/adapters/azure/probe.ts";
import { QUEUES } from "../../shared/model/queues.ts";
import { SETTINGS_BLOB } from "../../shared/model/settings.ts";
import { FORMAT } from "../../shared/operations/migrations.ts";
import { STAGE_NAMES, STAGES } from "../../shared/pipeline/topology.ts";
import { recordingFailure } from "../../shared/storage/bookkeeping/upkeep-failure.ts";
import { collect } from "../../shared/util/iterables.ts";
import { DEAD } from "../adapters/azure/broker.ts";
import { startFront } from "../adapters/azure/front.ts";
import { observe, SUBSCRIPTION, standInTools, USER } from "../scripts/tools.ts";
import { scratch } from "../support/cli.ts";
import { startRig } from "./doctor-rig.ts";

const { folder, host, bus, ports, app, operator, disabled, disableAll, clockOf, settle } = await startRig();
const { broker } = bus;

const GROUP_ID = `/subscriptions/${SUBSCRIPTION}/resourceGroups/posts`;
const OUTPUTS = {
  busNamespace: /127[\d.:]+/.exec(bus.connectionString)[0],
  dashboard: `${host.origin}/dashboard/`,
  appName: "tattletale-abcdefghijklm",
  groupId: GROUP_ID,
};

async function doctor({
  clock = clockOf(),
  env = operator.env,
  outputs = OUTPUTS,
  onProgress = () => undefined,
  signal = new AbortController().signal,
} = {}) {
  const cwd = scratch();
  const values = Object.entries(outputs ?? {}).map(([name, value]) => [name, { value }]);
  if (outputs) writeFileSync(join(cwd, "azure-outputs.json"), JSON.stringify(Object.fromEntries(values)));
  const checks = [];
  const { error } = await observe(cwd, async () =>
    checks.push(...(await collect(checkDeployment({ seconds: 480, signal, onProgress, env, clock })))),
  );
  const having = (wanted) =>
    Object.fromEntries(
      checks
        .filter(({ status }) => status === wanted)
        .map(({ name, detail, fixes }) => [name, [detail, ...fixes.map(({ command }) => command)].join("\n")]),
    );
  return {
    error,
    passed: having("ok"),
    failed: having("failed"),
    warned: having("warning"),
    skipped: having("skipped"),
  };
}

const saying = (pattern) => expect.stringMatching(pattern);
const messagesLeft = () => QUEUES.flatMap((queue) => [queue, queue + DEAD]).filter((path) => broker.depth(path) > 0);

/** All that is stored, apart from the timers' own rows. */
async function contents() {
  const clients = azureClients(azureConfig(app.env));
  onTestFinished(clients.close);
  const rowsOf = async (table) =>
    (await collect((await table()).listEntities())).filter(({ partitionKey }) => partitionKey !== HEARTBEATS);
  return {
    blobs: await ports.blobs.list(""),
    rows: await rowsOf(clients.rowsTable),
    board: await rowsOf(clients.boardTable),
    posts: await collect(ports.posts.scan()),
    entities: [...host.entities.values()].filter(({ exists }) => exists),
    moods: ["positive", "neutral", "negative"].map((mood) => broker.depth(`moods/subscriptions/${mood}`)),
    messages: messagesLeft(),
  };
}

test("a sound app passes though it takes two minutes to wake, and the probe leaves nothing", async () => {
  for (const timer of ["upkeep", "rollUp"]) await host.fire(timer);
  const before = await contents();
  disableAll();
  const progress = [];
  // Upkeep has work of its own, and its run of a moment ago is proof enough.
  const wake = () => [...STAGE_NAMES, "rollUp"].map((name) => disabled.delete(name));
  const clock = clockOf(60, (seconds) => seconds > 120 && wake());
  const { passed, ...others } = await doctor({ clock, onProgress: (awaited) => progress.push(awaited.length) });
  expect(others).toEqual({ error: undefined, failed: {}, warned: {}, skipped: { "sign-in": saying(/need none/) } });
  expect(Object.keys(passed)).toEqual(expect.arrayContaining(host.functions.map(({ name }) => `function ${name}`)));
  expect(passed.app).toContain(thisVersion().build);
  expect(progress).toEqual([12, 12]);
  expect(await contents()).toEqual(before);
});

describe("a function", () => {
  test.each([[STAGE_NAMES.filter((_, at) => at % 2 === 0)], [STAGE_NAMES.filter((_, at) => at % 2 === 1)]])(
    "that is disabled is named, and its probe is taken back: %s",
    async (names) => {
      for (const name of names) disabled.add(name);
      const { failed, skipped } = await doctor();
      const expected = names.map((name) => [
        `function ${name}`,
        saying(
          `stuck in \\[${STAGES[name].queue}\\].*\naz functionapp config appsettings set -g posts -n ${OUTPUTS.appName} --settings AzureWebJobs.${name}.Disabled=false`,
        ),
      ]);
      expect(failed).toEqual(Object.fromEntries(expected));
      expect("function join" in skipped).toBe(names.includes("merge"));
      expect(messagesLeft()).toEqual([]);
    },
  );

  test("that is an entity or a timer is named too, and one that always throws leaves no dead letter", async () => {
    for (const name of ["join", "counter", "geocode"]) host.broken.add(name);
    disabled.add("rollUp").add("upkeep");
    await ports.keyValues.put(HEARTBEATS, "upkeep", { app: thisVersion(), at: Date.now() - 600_000 });
    expect((await doctor()).failed).toEqual({
      "function geocode": saying(/failed at every try.\naz monitor app-insights query -g posts --app tattletale /),
      "function join": saying(/stuck in the task hub.*merge signalled/),
      "function counter": saying(/stuck in the task hub.*store signalled/),
      "function rollUp": saying(/every 10 seconds, and has not/),
      "function upkeep": saying(/AzureWebJobs.upkeep.Disabled=false/),
    });
    host.broken.clear();
    await settle();
    expect([messagesLeft(), await collect(ports.keyValues.list("probes"))]).toEqual([[], []]);
  });

  test("that works through a backlog has not failed, and loses no delivery to the probe", async () => {
    disabled.add("publish");
    await ports.bus.send("publish", ["first", "second"]);
    const takeOne = (seconds) => seconds > 250 && broker.settle(broker.lock("publish"), "completed");
    const { failed, warned } = await doctor({ clock: clockOf(250, takeOne) });
    expect([failed, warned]).toEqual([{}, { "function publish": saying(/behind the backlog/) }]);
    expect(broker.entries("publish")[0].deliveries).toBe(0);
    broker.clear();
  });

  test("that is disabled does not seem to work because messages arrive, or spare copies come and go", async () => {
    disabled.add("publish").add("store");
    const schedule = () => ports.bus.sendLater("store", "spare", 600_000);
    const spare = await schedule();
    const produce = (seconds) =>
      seconds > 250 && Promise.all([ports.bus.send("publish", ["late"]), spare.cancel(), schedule()]);
    const { failed, warned } = await doctor({ clock: clockOf(250, produce) });
    broker.clear();
    expect([Object.keys(failed), warned]).toEqual([["function store", "function publish"], {}]);
  });
});

describe("the app", () => {
  test("of 0.1.0, which drops a ticket that has no blob, is called old at once", async () => {
    const TICKET_OF_0_1_0 = /^tattletale-body\/1 (messages\/[a-z]+\/[0-9a-f-]{36})$/;
    disableAll();
    const named = [];
    function takeAll() {
      for (const lock of QUEUES.map((queue) => broker.lock(queue))) {
        named.push(TICKET_OF_0_1_0.exec(String(lock.entry.message.body.content))[1]);
        broker.settle(lock, "completed");
      }
    }
    expect((await doctor({ clock: clockOf(1, takeAll) })).failed).toEqual({
      app: saying(/old version.*\nnpm run deploy/),
    });
    expect([named.length, await ports.blobs.get(named[0])]).toEqual([QUEUES.length, undefined]);
  });

  test.each([
    [FORMAT, "warned", 404, /AzureWebJobs.dashboard.Disabled=false/],
    [FORMAT - 1, "failed", 200, /answers without a key/],
  ])(
    "of another build in format %i has %s, and a dashboard that answers %i fails",
    async (format, outcome, status, message) => {
      const front = await startFront(0);
      onTestFinished(front.stop);
      front.faults.push({ status });
      disabled.add("rollUp");
      const beat = () =>
        ports.keyValues.put(HEARTBEATS, "rollUp", { app: { version: "9.0.0", build: "abc", format }, at: Date.now() });
      const outputs = { ...OUTPUTS, dashboard: `http://127.0.0.1:${front.port}/dashboard/` };
      const result = await doctor({ clock: clockOf(250, beat), outputs });
      expect(result[outcome].app).toContain("runs 9.0.0 (build abc)");
      expect(result.failed["function dashboard"]).toMatch(message);
    },
  );

  test("that is not there, or only sends the probe back as in an outage, is one failure and is left no message", async () => {
    disableAll();
    await ports.keyValues.delete(HEARTBEATS, "upkeep");
    function sendBack() {
      const lock = broker.lock("store");
      broker.send("store", lock.entry.message);
      broker.settle(lock, "completed");
    }
    expect((await doctor({ clock: clockOf(250, sendBack) })).failed).toEqual({
      app: saying(
        /not published, is stopped, or lacks its roles.*\nnpm run deploy -- --group posts\naz functionapp start/,
      ),
    });
    expect(messagesLeft()).toEqual([]);
  });

  test.each([[["Queue Storage", "Cosmos DB", "Blob Storage"]], [["Table Storage"]]])(
    "that is refused by %s says so",
    async (services) => {
      for (const service of services) app.refused.add(service);
      const { failed } = await doctor();
      const roles = Object.entries(failed).filter(([name]) => name.includes("role"));
      expect(Object.fromEntries(roles)).toEqual(
        Object.fromEntries(
          services.map((service) => [`the app's role: ${service}`, saying(/The app lacks its role.\nnpm run deploy/)]),
        ),
      );
      expect(await ports.blobs.list("probes/")).toEqual([]);
    },
  );

  test("that may not send says where the probe stopped", async () => {
    const refusal = bus.refuseSends({ target: "store", times: 0, condition: "amqp:unauthorized-access" });
    disabled.add("profanity");
    const refuseFromNow = () => disabled.delete("profanity") && Object.assign(refusal, { times: 100 });
    const { failed } = await doctor({ clock: clockOf(250, refuseFromNow) });
    refusal.times = 0;
    expect(failed).toEqual({
      "function profanity": saying(/could not pass the probe to store. Service Bus refused access/),
    });
  });

  test("that lacks a chosen service's key says so, and calls neither", async () => {
    await ports.blobs.put(SETTINGS_BLOB, Buffer.from('{"services":{"sentiment":"azure","places":"azure"}}'));
    onTestFinished(() => ports.blobs.delete(SETTINGS_BLOB));
    expect((await doctor()).failed).toEqual({
      "function sentiment": saying(/npm run deploy -- --group posts languageKey=@KEY_FILE/),
      "function geocode": saying(/could not read TATTLETALE_MAPS_KEY from its key vault/),
    });
  });
});

describe("the operator", () => {
  test("is told each role that is missing or only reads, with the command that gives it", async () => {
    const tools = standInTools();
    const refuser = await startFront(0, () => refuser.faults.push({ status: 401 }));
    onTestFinished(refuser.stop);
    operator.refused.add("Queue Storage");
    for (const service of ["Blob Storage", "Table Storage", "Cosmos DB"]) operator.readOnly.add(service);
    const busNamespace = `127.0.0.1:${refuser.port}`;
    const withKeys = {
      ...operator.env,
      TATTLETALE_BUS: bus.connectionString.replace(OUTPUTS.busNamespace, busNamespace),
    };
    const outputs = { ...OUTPUTS, busNamespace };
    expect((await doctor({ env: withKeys, outputs })).failed["your role: Cosmos DB"]).toContain(
      'az cosmosdb sql role assignment create -g posts --account-name ACCOUNT --role-definition-name "Cosmos DB Built-in',
    );

    // An address in place of one key makes it sign in. The SDK sends no token without TLS, so that service is lost.
    const address = /http[^;]+/.exec(withKeys.TATTLETALE_COSMOS)[0];
    const env = { ...withKeys, TATTLETALE_COSMOS: undefined, TATTLETALE_COSMOS_ENDPOINT: address };
    const { failed, passed, skipped } = await doctor({ env, outputs });
    const assigning = (role, scope) =>
      saying(
        `az role assignment create --assignee ${USER} --role "${role}" --scope ${GROUP_ID}/providers/\\S+${scope}$`,
      );
    expect(failed).toMatchObject({
      "your role: Service Bus": assigning("Azure Service Bus Data Owner", "namespaces/NAMESPACE"),
      "your role: Blob Storage": assigning("Storage Blob Data Contributor", "containers/tattletale"),
      "your role: Table Storage": assigning("Storage Table Data Contributor", "tables/bookkeeping"),
      "your role: Queue Storage": assigning("Storage Queue Data Reader", "storageAccounts/ACCOUNT"),
    });
    expect([passed["sign-in"], skipped.app]).toEqual([saying(/someone@example.org/), saying(/A probe needs/)]);

    tools.change({ user: undefined });
    expect((await doctor({ env })).failed).toEqual({ "sign-in": saying(/\naz login$/) });
  });

  test("is told of outputs that are missing", async () => {
    expect((await doctor({ env: {}, outputs: null })).failed).toEqual({
      outputs: saying(/outputs.\nnpm run deploy.*\naz deployment group show/),
    });
  });

  test("is told of a missing queue, and the rest is still checked", async () => {
    const all = broker.queueNames;
    broker.queueNames = all.filter((name) => name !== "geocode");
    onTestFinished(() => Object.assign(broker, { queueNames: all }) && undefined);
    const { failed, passed } = await doctor();
    expect(failed.queues).toBe("Service Bus lacks [geocode].\nnpm run deploy -- --group posts");
    expect(passed).toHaveProperty("function publish");
  });

  test("is told of dead letters and failing upkeep", async () => {
    disabled.add("store");
    await ports.bus.send("store", ["broken"]);
    broker.settle(broker.lock("store"), "deadLettered");
    disabled.clear();
    await recordingFailure(ports, () => Promise.reject(new Error("The disk is full."))).catch(() => undefined);
    expect((await doctor()).failed).toEqual({
      "dead letters": saying(/1 message in \[store\].*\ntattletale dead-letters\n/),
      upkeep: saying(/The disk is full.\ntattletale compact/),
    });
    broker.clear();
  });

  test("who stops the check leaves nothing, and what a killed one left is cleared", async () => {
    disableAll();
    const killed = crypto.randomUUID();
    await ports.keyValues.put("probes", killed, { until: 0, answers: {} });
    await ports.blobs.put(`probes/${killed}/open`, Buffer.alloc(0));
    await ports.bus.send("posts", [probeBody(killed)]);
    const stop = new AbortController();
    const { error } = await doctor({ signal: stop.signal, clock: clockOf(1, () => stop.abort(new Error("Stopped."))) });
    expect([
      error,
      messagesLeft(),
      await ports.blobs.list("probes/"),
      await collect(ports.keyValues.list("probes")),
    ]).toEqual(["Stopped.", [], [], []]);
  });
});

test("deploy waits for new roles, and ends with a doctor that passes", async () => {
  const tools = standInTools({
    outputs: OUTPUTS,
    publishRefusals: [
      "Response status code does not indicate success: 403",
      "Deployment was successful but the app appears to be unhealthy, please check the app logs.",
    ],
  });
  for (const [name, value] of Object.entries(operator.env)) vi.stubEnv(name, value);
  disableAll();
  operator.refused.add("Table Storage");
  const clock = clockOf(30, () => {
    if (tools.state().isPublished) for (const set of [disabled, operator.refused]) set.clear();
  });
  const { error, output } = await observe(tools.folder, () =>
    deploy(["--region", "uksouth", "--package", folder], clock),
  );
  expect(error, output).toBeUndefined();
  expect(output).toMatch(
    /may not work yet.*is published, and.*Not ready yet: your role: Table Storage.*ok +function dashboard.*It is ready/s,
  );
  expect(output).not.toContain("FAILED");
});
