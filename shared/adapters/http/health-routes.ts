import { Hono } from "hono";
import type { Ports } from "../../ports/index.ts";
import { arrivals } from "../../reports/health/arrivals.ts";
import { faults } from "../../reports/health/faults.ts";
import { type Health, health } from "../../reports/health/health.ts";
import { masksFor } from "./masks.ts";

/** What goes before and after a command, such as `dead-letters`, for it to run on this collection. Quoted for a shell. */
export interface CommandLine {
  program: string;
  collection: string;
}

/** What only the process that serves the page knows. */
export interface Host {
  commandLine: CommandLine;
  /** The causes for which its own pipeline is pausing. */
  outages(): string[];
}

export const AZURE_FUNCTION: Host = {
  commandLine: { program: "tattletale", collection: "--azure" },
  outages: () => [],
};

export type ServedHealth = Health & { commandLine: CommandLine };

export const healthRoutes = (ports: Ports, { commandLine, outages }: Host): Hono =>
  new Hono()
    .get("/health", async (context) => context.json({ ...(await health(ports, outages())), commandLine }))
    .get("/arrivals", async (context) => context.json(await arrivals(ports)))
    .get("/faults", async (context) => {
      const found = await faults(ports);
      // A cause may quote a cell. Broken settings leave no list of words to mask by, and must not hide the faults.
      return context.json({ ...found, masks: await masksFor(ports.blobs, found).catch(() => []) });
    });
