import { once } from "node:events";
import { createServer } from "node:http";
import { gunzipSync } from "node:zlib";
import { onTestFinished, vi } from "vitest";
import { WebSocketServer } from "ws";
import { openLocalPorts } from "../../../shared/adapters/local/ports.ts";
import { followSource } from "../../../shared/operations/stream/follow.ts";
import { readRecord } from "../../../shared/platforms/read.ts";
import { systemClock } from "../../../shared/ports/clock.ts";
import { readGaps } from "../../../shared/storage/bookkeeping/gaps.ts";
import { scratch } from "../../support/cli.ts";

export const until = (check) => vi.waitFor(check, { timeout: 20_000, interval: 20 });

/**
 * A loopback server for one test. `upgrade` may give `[status, headers]` to refuse a WebSocket;
 * otherwise `socket` gets it, with its number among those accepted.
 */
export async function loopback({
  http = (_, response) => response.writeHead(404).end(),
  upgrade,
  socket,
  autoPong = true,
}) {
  const requests = [];
  const seen = (request) => {
    requests.push({ url: new URL(request.url, "http://127.0.0.1"), headers: request.headers, method: request.method });
    return requests.at(-1);
  };
  const server = createServer(async (request, response) => {
    const body = Buffer.concat(await request.toArray()).toString();
    http(Object.assign(seen(request), { body: body && JSON.parse(body) }), response);
  });
  const sockets = new WebSocketServer({ noServer: true, autoPong });
  let accepted = 0;
  server.on("upgrade", (raw, connection, head) => {
    const request = seen(raw);
    const [status, headers = ""] = upgrade?.(request) ?? [];
    if (status) connection.end(`HTTP/1.1 ${status} No\r\n${headers}Content-Length: 0\r\n\r\n`);
    else
      sockets.handleUpgrade(raw, connection, head, (client) =>
        socket(
          client.on("error", () => undefined),
          request,
          accepted++,
        ),
      );
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => {
    for (const client of sockets.clients) client.terminate();
    server.close().closeAllConnections();
  });
  const host = `127.0.0.1:${server.address().port}`;
  return { host, url: `http://${host}`, requests };
}

export const sendAll = (socket, frames) => {
  for (const frame of frames) socket.send(JSON.stringify(frame));
};

export const answer = (response, value) => response.end(JSON.stringify(value));

const INTERVAL = 7;

/** Real local ports with no pipeline behind them, and a clock that notes each back-off and skips it. */
export function bench(folder = scratch()) {
  const waits = [];
  let skipped = 0;
  const clock = {
    now: () => Date.now() + skipped,
    sleep(milliseconds, signal) {
      if (milliseconds > INTERVAL) {
        waits.push(milliseconds);
        skipped += milliseconds;
      }
      return systemClock.sleep(Math.min(milliseconds, INTERVAL), signal);
    },
  };
  const ports = openLocalPorts(folder, clock);
  onTestFinished(() => ports.close());
  // Nothing works the queues, so a test says when the pipeline is behind.
  const depths = vi.spyOn(ports.bus, "depths").mockResolvedValue([]);
  const said = [];

  function start(open, options) {
    const stop = new AbortController();
    const source = open({ track: [], silence: 10_000, env: {}, ...options });
    const settings = {
      read: { lang: "all" },
      interval: INTERVAL,
      quietInterval: options.quietInterval,
      once: options.once,
      say: (message) => said.push(message),
    };
    const done = followSource(source, settings, ports, stop.signal);
    const end = () => {
      stop.abort();
      return done;
    };
    onTestFinished(() => end().catch(() => undefined));
    return { done, stop: end };
  }

  async function archive() {
    const lines = [];
    for (const { name } of await ports.blobs.list("raw/")) {
      if (name.endsWith(".ndjson.gz"))
        lines.push(
          ...gunzipSync(await ports.blobs.get(name))
            .toString()
            .trimEnd()
            .split("\n"),
        );
    }
    return lines;
  }

  const readings = async (map) => (await archive()).flatMap((line) => readRecord(line, { lang: "all", map }));

  /** The text of each distinct post in the archive, sorted. */
  async function texts(map) {
    const posts = (await readings(map)).filter(({ kind }) => kind === "post");
    return [...new Map(posts.map(({ key, post }) => [key, post.text])).values()].sort();
  }

  const skip = (milliseconds) => {
    skipped += milliseconds;
  };

  return { ports, skip, depths, waits, said, start, archive, readings, texts, missed: () => readGaps(ports.keyValues) };
}
