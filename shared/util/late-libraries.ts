import { createRequire } from "node:module";

/**
 * Libraries that are loaded as CommonJS at the moment they are needed. A bundler cannot follow such a load, so the
 * Azure package gets its own copy of each one in this list.
 */
export const LATE_LIBRARIES = [
  "@azure/service-bus",
  "@duckdb/node-api",
  "@duckdb/node-bindings",
  "graphology",
  "graphology-communities-louvain",
  "html-to-text",
  "jstat",
  "stopwords-iso",
  "zod",
] as const;

export const loadLibrary: <Library>(name: (typeof LATE_LIBRARIES)[number]) => Library = createRequire(import.meta.url);
