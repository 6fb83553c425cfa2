import { isDeepStrictEqual } from "node:util";
import { Hono } from "hono";
import { compress } from "hono/compress";
import { HTTPException } from "hono/http-exception";
import { secureHeaders } from "hono/secure-headers";
import type { Ports } from "../../ports/index.ts";
import { counters } from "../../reports/counters.ts";
import { listNamer } from "../../reports/handles.ts";
import { overview } from "../../reports/overview/overview.ts";
import { resolveRange, wholeMinutes } from "../../reports/overview/range.ts";
import { written } from "../../reports/overview/spans.ts";
import { regionOutlines } from "../../reports/region-outlines.ts";
import { status } from "../../reports/status.ts";
import { messageOf, UnavailableError, UsageError, UserError } from "../../util/errors.ts";
import { AZURE_FUNCTION, type Host, healthRoutes } from "./health-routes.ts";
import { lakeReader, lakeRoutes, queryOf } from "./lake-routes.ts";
import { masksFor } from "./masks.ts";
import { loadPage } from "./page.ts";
import { pulseReader } from "./pulse.ts";

/** The dashboard and its JSON API. Whoever mounts it decides who may ask. Without `lake`, DuckDB is never loaded. */
export function createApp(ports: Ports, { lake, host = AZURE_FUNCTION }: { lake: boolean; host?: Host }): Hono {
  const app = new Hono();
  const readPulse = pulseReader(ports);

  app.use(secureHeaders({ strictTransportSecurity: false, xFrameOptions: "DENY" }));
  app.use(async (context, next) => {
    await next();
    // Answers hold people's posts, and the address may hold a key.
    context.header("Cache-Control", "no-store");
  });
  app.use("/api/*", async (context, next) => {
    // Another site could not read an answer, but it could keep the machine busy, or time a search.
    const foreign = /^(cross|same)-site$/.test(context.req.header("sec-fetch-site") ?? "");
    return foreign ? context.json({ error: "Other sites' pages may not use this API." }, 403) : next();
  });

  app.get("/", compress(), async (context) => {
    const { html, policy } = await loadPage(lake);
    return context.html(html, 200, { "Content-Security-Policy": policy });
  });
  app.get("/api/pulse", async (context) => context.json(await readPulse()));
  app.get("/api/status", async (context) => context.json(await status(ports)));
  app.get("/api/counters", async (context) => {
    const range = await resolveRange(ports, context.req.query());
    if (!isDeepStrictEqual(range, wholeMinutes(range))) {
      throw new UsageError("The board counts by the minute, so since and until can't have seconds.");
    }
    return context.json(await counters(ports.board, written(range)));
  });
  const withHandles = listNamer(ports);
  app.get("/api/overview", async (context) => {
    const report = await overview(ports, queryOf(context), lake ? lakeReader(ports, context) : undefined);
    report.lists = await withHandles(report.lists);
    return context.json({ ...report, masks: await masksFor(ports.blobs, [report.lists, report.trending?.hashtags]) });
  });
  app.get("/api/outlines/:country", (context) => context.json(regionOutlines(context.req.param("country"))));
  app.route("/api", healthRoutes(ports, host));
  if (lake) app.route("/api", lakeRoutes(ports));

  app.notFound((context) => {
    const hint = lake ? "" : " What reads the lake or loads a file is served by `tattletale serve --azure`.";
    return context.json({ error: `There is nothing at this address.${hint}` }, 404);
  });
  app.onError((error, context) => {
    if (error instanceof HTTPException) return context.json({ error: error.message }, error.status);
    if (error instanceof UserError) return context.json({ error: error.wordedWith((parameter) => parameter) }, 400);
    if (error instanceof UnavailableError) return context.json({ error: error.message }, 503);
    return context.json({ error: `The server failed: ${messageOf(error)}` }, 500);
  });
  return app;
}
