import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, test, vi } from "vitest";
import { TallySum } from "../../shared/model/board/tally.ts";
import { counters } from "../../shared/reports/counters.ts";
import { collect } from "../../shared/util/iterables.ts";
import { scratch } from "../support/cli.ts";
import { json, tattletale } from "../support/quick-cli.ts";
import { ndjson } from "../support/tweets.ts";
import { tweets } from "./posts.ts";
import { skipTime } from "./skipped-time.ts";

const ONLY_WAKING = expect.stringMatching(/^(Waiting for the function app to wake.*\n)+$/);

/** Commands against a deployment that is as slow as Azure may be. Each test adds posts of its own. */
export function slowServices({ host, ports, bus, env, requestUnits }) {
  const file = join(scratch(), "posts.ndjson");
  const onBoard = async () => (await counters(ports.board, {})).posts;
  function ingest(first, count) {
    writeFileSync(file, ndjson(tweets(first, count)));
    return tattletale(["ingest", file, "--lang", "all", "--azure", "--json"]);
  }

  beforeAll(() => {
    for (const [name, value] of Object.entries(env)) vi.stubEnv(name, value);
    return () => void vi.unstubAllEnvs();
  });

  test("ingest waits while every function wakes in turn, and raises no alarm", async () => {
    skipTime(host, { coldStartSeconds: 120 });
    const before = await onBoard();
    const { status, stderr } = await ingest(1000, 3);
    expect({ status, stderr, posts: await onBoard() }).toEqual({ status: 0, stderr: ONLY_WAKING, posts: before + 3 });
  });

  test("verify --repair waits for its reset to pass through sleeping functions", async () => {
    const [row] = await collect(ports.board.read("minute"));
    await ports.board.write({ ...row, version: 2000, tally: new TallySum().add(row.tally).add(row.tally).exact() });
    skipTime(host, { coldStartSeconds: 120 });
    expect(await json(["verify", "--repair", "--azure"])).toMatchObject({ differences: [] });
  });

  test("ingest outlasts the five minutes for which a dead instance's signals are hidden", async () => {
    skipTime(host, { hiddenSeconds: 300 });
    const before = await onBoard();
    host.diesOn.add("counter");
    const { status, stderr } = await ingest(1100, 3);
    expect({ status, stderr, posts: await onBoard() }).toEqual({ status: 0, stderr: ONLY_WAKING, posts: before + 3 });
  });

  test("signals that do not come back are reported, and a repair does not count their posts twice", async () => {
    skipTime(host, { hiddenSeconds: 86_400 });
    const before = await onBoard();
    host.diesOn.add("counter");
    const ingested = await ingest(1220, 3);
    const status = await tattletale(["status", "--azure"]);
    const repair = await tattletale(["verify", "--repair", "--azure"]);
    host.instances.hiddenSeconds = 0;
    await host.quiet();

    expect(await onBoard()).toBe(before + 3);
    expect(ingested.stderr).toMatch(
      /Stopped waiting.* 1 signal for the Joins and Counters.*"tattletale doctor --azure"/,
    );
    expect(status.stdout).toContain("Signals waiting for the Joins and Counters: 1");
    expect(status.stderr).toContain("Some work is still queued");
    expect(repair).toMatchObject({ status: 1, stderr: expect.stringContaining("Work was queued during the check") });
  });

  test("when Cosmos DB throttles, no request is served twice and no delivery is used up", async ({
    onTestFinished,
  }) => {
    const [before, logged, { abandoned }] = [await onBoard(), host.logs.length, bus.broker.counts];
    const counts = requestUnits.limitTo(1000);
    onTestFinished(requestUnits.lift);
    expect(await ingest(2000, 120)).toMatchObject({ status: 0 });
    const { mostWaiting, throttled, ...served } = counts;
    expect.soft(served).toEqual({ reads: 120, writes: 120 });
    expect.soft(host.logs.slice(logged)).toEqual([]);
    expect(throttled).toBeGreaterThan(120);
    expect.soft(mostWaiting).toBeLessThanOrEqual(32);
    expect(bus.broker.counts.abandoned).toBe(abandoned);
    expect(await onBoard()).toBe(before + 120);
  });
}
