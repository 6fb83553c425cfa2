import { randomBytes, timingSafeEqual } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { type AddressInfo, isIPv6 } from "node:net";
import { hostname } from "node:os";
import { getRequestListener } from "@hono/node-server";
import { Hono, type MiddlewareHandler } from "hono";
import { getCookie, setCookie } from "hono/cookie";
import type { Collection } from "../../ports/index.ts";
import { sweepScratch } from "../../storage/lake/scratch.ts";
import { digest } from "../../util/digest.ts";
import { HOUR } from "../../util/durations.ts";
import { codeOf, InputError, messageOf } from "../../util/errors.ts";
import { createApp } from "./app.ts";
import { downloadRoutes } from "./downloads/routes.ts";
import type { Host } from "./health-routes.ts";
import { refuse } from "./refusal.ts";
import type { UploadReader } from "./uploads/reader.ts";
import { uploadRoutes } from "./uploads/routes.ts";
import { Uploads } from "./uploads/uploads.ts";

export type ServerHost = Host & { uploadReader: UploadReader };

export interface RunningServer {
  /** The dashboard's address, with the token if it needs one. */
  url: string;
  close(): Promise<void>;
}

const SHORTEST_TOKEN = 16;

const isLoopback = (host: string): boolean => /^(localhost|127(\.\d{1,3}){3}|::1|\[::1\])$/i.test(host);

/** The token that a server on `host` asks for: the user's own, or a new one unless only this machine can connect. */
export function tokenFor(host: string, own: string | undefined): string | undefined {
  if (!own) return isLoopback(host) ? undefined : randomBytes(24).toString("base64url");
  if (own.length >= SHORTEST_TOKEN && /^[!-~]+$/.test(own)) return own;
  throw new InputError(`TATTLETALE_TOKEN needs at least ${SHORTEST_TOKEN} ASCII characters, and no spaces.`);
}

/** Another site can point a name of its own at 127.0.0.1, but the browser then sends that name as the Host. */
const requireLoopbackHost: MiddlewareHandler = async (context, next) => {
  if (isLoopback(context.req.header("host")?.replace(/:\d+$/, "") ?? "")) return next();
  const error = "This server answers only to localhost. To reach it by another name, set TATTLETALE_TOKEN.";
  return refuse(context, 403, error);
};

function requireToken(token: string): MiddlewareHandler {
  // Browsers share cookies between a host's ports, so each token has a cookie of its own.
  const cookie = `tattletale-${digest(token).slice(0, 6)}`;
  const isToken = (given = ""): boolean => timingSafeEqual(Buffer.from(digest(given)), Buffer.from(digest(token)));
  return async (context, next) => {
    const { pathname, searchParams } = new URL(context.req.url);
    const inAddress = isToken(searchParams.get("token") ?? "");
    if (inAddress && pathname === "/") {
      // From here on the browser holds the token, and the addresses that people copy do not.
      setCookie(context, cookie, token, { httpOnly: true, sameSite: "Lax" });
      searchParams.delete("token");
      return context.redirect(searchParams.size > 0 ? `./?${searchParams}` : "./");
    }
    const bearer = context.req.header("authorization")?.replace(/^Bearer /i, "");
    if (inAddress || isToken(bearer) || isToken(getCookie(context, cookie))) return next();
    const fault = searchParams.has("token") ? "That is not this server's token." : "This server needs its token.";
    const remedy = "Open the address that it printed when it last started, which holds the token.";
    return refuse(context, 401, `${fault} ${remedy}`);
  };
}

function cannotListen(cause: unknown, host: string, port: number): InputError {
  const reasons = new Map([
    ["EADDRINUSE", `Port ${port} is in use. Stop what is using it, or choose another with --port.`],
    ["EACCES", `You are not allowed to use port ${port}. Choose one above 1023 with --port.`],
    ["EADDRNOTAVAIL", `${host} is not an address of this machine.`],
  ]);
  const reason = reasons.get(codeOf(cause) ?? "") ?? `Could not listen on ${host}: ${messageOf(cause)}`;
  return new InputError(reason, { cause });
}

/** Serves the dashboard and its API. Port 0 takes any free port. */
export async function startServer(
  collection: Collection,
  { port, host = "127.0.0.1" }: { port: number; host?: string },
  servedBy: ServerHost,
): Promise<RunningServer> {
  const token = tokenFor(host, process.env.TATTLETALE_TOKEN);
  // A server that was killed may have left an upload behind.
  await sweepScratch();
  const uploads = new Uploads(servedBy.uploadReader);
  const app = createApp(collection.ports, { lake: true, host: servedBy });
  app.route("/api/uploads", uploadRoutes(collection, uploads));
  app.route("/api/download", downloadRoutes(collection.ports));
  const guarded = new Hono()
    .use(token ? requireToken(token) : requireLoopbackHost)
    .all("*", (context) => app.fetch(context.req.raw, context.env));
  // The process may also be using fetch, whose Request and Response must stay Node's own.
  const server = createServer(getRequestListener(guarded.fetch, { overrideGlobalObjects: false }));
  // Node's five minutes are too few to send a large file over a slow network.
  server.requestTimeout = HOUR;
  await once(server.listen(port, host), "listening").catch((cause: unknown) => {
    throw cannotListen(cause, host, port);
  });

  const name = ["0.0.0.0", "::"].includes(host) ? hostname() : isIPv6(host) ? `[${host}]` : host;
  const query = token ? `?${new URLSearchParams({ token })}` : "";
  return {
    url: `http://${name}:${(server.address() as AddressInfo).port}/${query}`,
    async close() {
      server.close().closeAllConnections();
      await Promise.all([once(server, "close"), uploads.close()]);
    },
  };
}
