import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { azureConfig, commandLineConfig } from "../../../shared/adapters/azure/config.ts";
import { scratch, tattletale } from "../../support/cli.ts";

const OUTPUTS = {
  busNamespace: { type: "String", value: "tt1.servicebus.example" },
  blobEndpoint: { type: "String", value: "https://tt1.blob.example/" },
  tableEndpoint: { type: "String", value: "https://tt1.table.example/" },
  queueEndpoint: { type: "String", value: "https://tt1.queue.example/" },
  cosmosENDPOINT: { type: "String", value: "https://tt1.documents.example/" },
  routeByMood: { type: "Bool", value: true },
};

function saved(content) {
  const file = join(scratch(), "outputs.json");
  writeFileSync(file, content);
  return { TATTLETALE_AZURE_OUTPUTS: file };
}

test.each(["utf8", "utf16le"])("a deployment's outputs are read, as a shell saves them in %s", (encoding) => {
  expect(commandLineConfig(saved(Buffer.from(`\ufeff${JSON.stringify(OUTPUTS)}`, encoding)))).toEqual({
    name: "the deployment tt1",
    bus: { endpoint: "tt1.servicebus.example" },
    blobs: { endpoint: "https://tt1.blob.example/" },
    tables: { endpoint: "https://tt1.table.example/" },
    queues: { endpoint: "https://tt1.queue.example/" },
    cosmos: { endpoint: "https://tt1.documents.example/" },
    routeByMood: true,
    diskBytes: 800e6,
  });
});

test("a named file is not mixed with addresses in the environment", () => {
  const env = { ...saved(JSON.stringify(OUTPUTS)), TATTLETALE_STORAGE: "UseDevelopmentStorage=true" };
  expect(commandLineConfig(env).blobs).toEqual({ endpoint: "https://tt1.blob.example/" });
});

test.each([
  ["", /could not be read.*az deployment group show/],
  ["null", /could not be read/],
  [JSON.stringify({ ...OUTPUTS, tableEndpoint: undefined }), /tableEndpoint is not known/],
])("outputs that are empty or short say how to save them", (content, message) => {
  expect(() => commandLineConfig(saved(content))).toThrow(message);
});

test("the app's settings choose the identity, and routing is off unless asked for", () => {
  const env = { TATTLETALE_BUS: "bus", TATTLETALE_STORAGE: "storage", TATTLETALE_COSMOS: "cosmos" };
  expect(azureConfig(env)).toMatchObject({ identity: undefined, routeByMood: false });
  expect(azureConfig({ ...env, TATTLETALE_IDENTITY: "system", TATTLETALE_ROUTE_BY_MOOD: "True" })).toMatchObject({
    identity: "system",
    routeByMood: true,
  });
});

test("--azure with no configuration says what to do", async () => {
  const unset = Object.keys(process.env).filter((name) => name.startsWith("TATTLETALE_"));
  const env = Object.fromEntries(unset.map((name) => [name, undefined]));
  const { status, stderr } = await tattletale(["tail", "--azure"], { cwd: scratch(), env });
  expect(status).toBe(1);
  expect(stderr).toMatch(/^--azure needs the deployment's outputs\..*> azure-outputs\.json\nOr set .*\n$/);
});
