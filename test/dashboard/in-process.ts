import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { getRequestListener } from "@hono/node-server";
import { finishWork } from "../../cli/work.ts";
import { createApp } from "../../shared/adapters/http/app.ts";
import { downloadRoutes } from "../../shared/adapters/http/downloads/routes.ts";
import { openLocalCollection } from "../../shared/adapters/local/collection.ts";
import { findInputs } from "../../shared/inputs/files.ts";
import { ingest } from "../../shared/operations/ingest.ts";
import { scratch } from "../support/cli.ts";
import { onFileFinished } from "../support/file-end.ts";

/**
 * A collection of these files (their contents by name) with its dashboard, all in this process, which is much quicker
 * than `ingest` and `serve`. It lasts until the test file ends.
 */
export async function dashboardOf(files) {
  const collection = await openLocalCollection(scratch(), { create: true });
  onFileFinished(() => collection.close());
  const { ports } = collection;

  async function load(more) {
    const folder = scratch();
    for (const [name, content] of Object.entries(more)) writeFileSync(join(folder, name), content);
    const inputs = await findInputs(Object.keys(more).map((name) => join(folder, name)));
    await finishWork(collection, { interrupted: new AbortController().signal }, (signal) =>
      ingest(inputs, { lang: "all" }, ports, signal, { onWarning() {}, onProgress() {} }),
    );
  }

  /** Without `lake`, it is the dashboard that the Azure function serves. */
  async function listen({ lake }) {
    const app = createApp(ports, { lake });
    if (lake) app.route("/api/download", downloadRoutes(ports));
    const server = createServer(getRequestListener(app.fetch, { overrideGlobalObjects: false }));
    await once(server.listen(0, "127.0.0.1"), "listening");
    onFileFinished(() => server.close().closeAllConnections());
    const url = `http://127.0.0.1:${server.address().port}/`;
    return { url, api: async (path) => (await fetch(`${url}api/${path}`)).json() };
  }

  await load(files);
  return { ports, load, ...(await listen({ lake: true })), boardOnly: await listen({ lake: false }) };
}
