// Stands in for the Node worker of the Functions host: loads the package in the working folder and runs its functions.
import { randomUUID } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { Session } from "node:inspector";
import { Module } from "node:module";
import { basename, dirname, resolve } from "node:path";
import { pathToFileURL } from "node:url";

const functions = new Map();
let model;
const core = {
  registerFunction: (metadata, handler) => functions.set(metadata.name, { metadata, handler }),
  setProgrammingModel: (given) => {
    model = given;
  },
  registerHook: () => ({ dispose: () => undefined }),
  log: () => undefined,
};
const { require } = Module.prototype;
Module.prototype.require = function (id) {
  return id === "@azure/functions-core" ? core : require.call(this, id);
};

const requests = {
  async load() {
    const { main } = JSON.parse(readFileSync("package.json", "utf8"));
    const files = readdirSync(dirname(main)).filter((file) => file.endsWith(basename(main).replace("*", "")));
    for (const file of files) await import(pathToFileURL(resolve(dirname(main), file)));
    return [...functions.values()].map(({ metadata }) => metadata);
  },

  async invoke(name, request) {
    const { metadata, handler } = functions.get(name);
    const invocation = model.getInvocationModel({
      invocationId: randomUUID(),
      metadata,
      request,
      log: (level, _category, message) => process.send({ log: { name, level, message } }),
    });
    const { context, inputs } = await invocation.getArguments();
    const result = await invocation.invokeFunction(context, inputs, handler);
    return (await invocation.getResponse(context, result)).returnValue;
  },

  resourceUsage: () => process.resourceUsage(),

  loadedFiles() {
    const urls = [];
    const session = new Session();
    session.connect();
    session.on("Debugger.scriptParsed", ({ params }) => urls.push(params.url));
    session.post("Debugger.enable");
    session.disconnect();
    return urls.filter((url) => url.startsWith("file:"));
  },
};

process.on("disconnect", () => process.exit());
process.on("message", async ({ id, request, args }) => {
  try {
    process.send({ id, result: await requests[request](...args) });
  } catch (error) {
    process.send({ id, error: error?.stack ?? String(error) });
  }
});
