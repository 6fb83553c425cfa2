// Stands in for `az` and `func`, as the first argument says. It keeps a subscription, and the calls so far, in the
// files of the folder that the second names. It refuses a command that it does not know.
import { appendFileSync, existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

const [tool, folder, ...args] = process.argv.slice(2);
const stateFile = join(folder, "state.json");
const state = JSON.parse(readFileSync(stateFile, "utf8"));
const save = () => writeFileSync(stateFile, JSON.stringify(state));
const option = (name) => args[args.indexOf(`--${name}`) + 1];
const command = `${tool} ${args.join(" ")}`;
appendFileSync(join(folder, "calls"), `${command}\n`);

function fail(message) {
  console.error(`ERROR: ${message}`);
  process.exit(1);
}

function groupNamed(name) {
  return state.groups[name] ?? fail(`(ResourceGroupNotFound) Resource group '${name}' could not be found.`);
}

/** As Resource Manager does, it records the defaults too, and never a key. */
function deploy() {
  const group = groupNamed(option("resource-group"));
  const template = readFileSync(option("template-file"), "utf8");
  const { parameters } = JSON.parse(option("parameters") === "@-" ? readFileSync(0, "latin1") : fail("No parameters."));
  const values = {};
  for (const [, name, type, initial] of template.matchAll(/^param (\w+) (\w+) = (.*)$/gm)) {
    const computed = { location: group.location, maximumInstances: 4 };
    const literal = computed[name] ?? JSON.parse(initial.replaceAll("'", '"'));
    values[name] = parameters[name]?.value ?? literal;
    if (typeof values[name] !== { string: "string", int: "number", bool: "boolean", array: "object" }[type])
      fail(`InvalidTemplate: ${name} is not of type ${type}.`);
  }
  for (const name of Object.keys(parameters)) if (!(name in values)) fail(`InvalidTemplate: no parameter ${name}.`);
  const { languageKey, mapsKey, ...recorded } = values;
  const typed = Object.fromEntries(Object.entries(recorded).map(([name, value]) => [name, { value }]));
  const provisioningState = state.refusal ? "Failed" : "Succeeded";
  const timestamp = new Date().toISOString();
  group.deployments = [
    { properties: { timestamp, provisioningState, parameters: { name: { value: "a-module" } } } },
    { properties: { timestamp, provisioningState, parameters: { ...typed, languageKey: {}, mapsKey: {} } } },
  ];
  if (!state.refusal) {
    group.app = `${values.name}-abcdefghijklm`;
    group.vault = { ...group.vault, ...(languageKey && { languageKey }), ...(mapsKey && { mapsKey }) };
    group.values = recorded;
    group.settings = [
      "TATTLETALE_IDENTITY",
      ...(languageKey || values.remembered.includes("languageKey") ? ["TATTLETALE_LANGUAGE_KEY"] : []),
      ...(mapsKey || values.remembered.includes("mapsKey") ? ["TATTLETALE_MAPS_KEY"] : []),
    ];
  }
  save();
  if (state.refusal) fail(`${state.refusal} ${languageKey}`);
  const groupId = `/subscriptions/${state.subscription}/resourceGroups/${option("resource-group")}`;
  const outputs = { ...state.outputs, appName: group.app, groupId };
  return Object.fromEntries(Object.entries(outputs).map(([name, value]) => [name, { type: "String", value }]));
}

function publish() {
  if (!existsSync("dist/functions")) fail("Unable to find project root.");
  if (!Object.values(state.groups).some(({ app }) => app === args[3])) fail(`No app is named ${args[3]}.`);
  const refusal = state.publishRefusals?.shift();
  state.isPublished = !refusal || refusal.startsWith("Deployment was successful");
  save();
  return refusal ? fail(refusal) : "The deployment was successful!";
}

function token() {
  const claims = Buffer.from(JSON.stringify({ oid: state.user, upn: "someone@example.org" })).toString("base64url");
  return { accessToken: `e30.${claims}.`, expires_on: Math.round(Date.now() / 1000) + 3600 };
}

const COMMANDS = {
  "az account get-access-token": token,
  "az account show": () => ({ id: state.subscription, name: "Example", user: { name: "someone", type: "user" } }),
  "az ad signed-in-user show --query id": () => state.user,
  "az functionapp list-flexconsumption-locations --query [].name": () => ["westeurope", "uksouth"],
  "az group exists --name": () => option("name") in state.groups,
  "az group show --name": () => groupNamed(option("name")).location,
  "az group create --name"() {
    state.groups[option("name")] = { location: option("location"), deployments: [] };
    save();
    return {};
  },
  "az deployment group list": () => groupNamed(option("resource-group")).deployments,
  "az deployment group create": deploy,
  "az functionapp list --resource-group": () => [groupNamed(option("resource-group")).app ?? []].flat(),
  "az functionapp config appsettings list": () => groupNamed(option("resource-group")).settings,
  "func azure functionapp publish": publish,
};

if (!state.user) fail("Please run 'az login' to setup account.");
const run = Object.entries(COMMANDS).find(([start]) => command.startsWith(start))?.[1];
console.log(JSON.stringify((run ?? fail(`Unknown command: ${command}`))(), null, 2));
