import { availableParallelism } from "node:os";
import { expect, onTestFinished, test } from "vitest";
import { openLocalPorts } from "../../../shared/adapters/local/ports.ts";
import { runPipeline } from "../../../shared/adapters/local/runner.ts";
import { TallySum } from "../../../shared/model/board/tally.ts";
import { isIdle } from "../../../shared/pipeline/backlog.ts";
import { systemClock } from "../../../shared/ports/clock.ts";
import { MINUTE } from "../../../shared/util/durations.ts";
import { scratch } from "../../support/cli.ts";
import { numbers } from "../../support/numbers.ts";

const CORES = Math.min(availableParallelism(), 6);
const soon = (look) => expect.poll(look, { timeout: 60_000 });

// One thread is always there: a server's own worker, or else the one that renews locks.
test.each([
  { command: "stream", isServing: false, forBacklog: CORES + 1 },
  { command: "serve", isServing: true, forBacklog: CORES },
])("$command gives back a backlog's threads, works on, and takes them again", async ({ isServing, forBacklog }) => {
  // It stays in the past, since the threads keep the real clock.
  let behind = 4 * MINUTE;
  const ports = openLocalPorts(scratch(), { ...systemClock, now: () => Date.now() - behind });
  let threads = 0;
  const count = (thread) => {
    threads++;
    thread.once("exit", () => threads--);
  };
  process.on("worker", count);
  onTestFinished(() => {
    process.off("worker", count);
    ports.close();
  });

  async function backlog() {
    // Locked here, the jobs wait for as long as the test likes.
    const held = ports.database.transaction(() => {
      ports.queues.add(numbers(4).map(() => ({ queue: "language", body: Buffer.from("{}") })));
      return ports.queues.lock("language", 4);
    });
    await soon(() => threads).toBe(forBacklog);
    for (const { id } of held) ports.queues.remove(id);
  }

  async function job() {
    await soon(() => threads).toBe(1);
    await backlog();
    behind -= MINUTE;
    await systemClock.sleep(500);
    expect(threads).toBe(forBacklog);
    behind -= MINUTE;
    await soon(() => threads).toBe(1);

    const message = { idempotencyKey: "a", add: new TallySum().exact() };
    await ports.entities.signal([{ entity: "counter", key: "202003040900", message }]);
    await soon(() => isIdle(ports)).toBe(true);
    expect([threads, ports.database.get("SELECT count(*) AS count FROM entities").count]).toEqual([1, 1]);
    await backlog();
  }
  await runPipeline(ports, job, { isServing });
  expect(threads).toBe(0);
});
