import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { finishWork } from "../../cli/work.ts";
import { openLocalCollection } from "../../shared/adapters/local/collection.ts";
import { findInputs } from "../../shared/inputs/files.ts";
import { forget } from "../../shared/operations/forget/forget.ts";
import { planForgetting } from "../../shared/operations/forget/plan.ts";
import { ingest } from "../../shared/operations/ingest.ts";
import { replay } from "../../shared/operations/replay.ts";
import { lazy } from "../../shared/util/lazy.ts";
import { scratch } from "./cli.ts";
import { collection } from "./quick-cli.ts";

/** A collection whose loads and replays run in this process, which is much quicker. `command` runs command lines on it. */
export async function inProcess(folder) {
  const command = collection(folder);
  const opened = await openLocalCollection(command.folder, { create: true });
  const close = lazy(() => opened.close());
  onTestFinished(close);
  const { ports } = opened;
  const files = scratch();
  const run = (job) => finishWork(opened, { interrupted: new AbortController().signal }, job);
  return {
    command,
    ports,
    close,
    /** Gives the counts, or throws what stopped the file. */
    async load(content, { name = "table.csv", ...options } = {}) {
      writeFileSync(join(files, name), content);
      const inputs = await findInputs([join(files, name)]);
      const watcher = { onWarning() {}, onProgress() {} };
      const { summary, results } = await run((signal) =>
        ingest(inputs, { lang: "all", ...options }, ports, signal, watcher),
      );
      if (results[0].failure) throw new Error(results[0].failure);
      return summary.counts;
    },
    replay: (request = {}) => run((signal) => replay(request, ports, signal)),
    async forget(request) {
      const plan = await planForgetting({ ids: [], authors: [], ...request }, ports);
      return run((signal) => forget(plan, opened, signal));
    },
    /** The post store's posts by text, with `extra` parsed. */
    async posts() {
      const posts = [];
      for await (const page of ports.posts.scan())
        for (const { key, post } of page) if (post) posts.push({ key, ...post, extra: JSON.parse(post.extra ?? "{}") });
      return posts.sort((a, b) => a.text.localeCompare(b.text) || a.key.localeCompare(b.key));
    },
  };
}
