// What `az` knows: who is signed in, and what an earlier run left in the group.
import { InputError } from "../../shared/util/errors.ts";
import { AS_JSON, az, runTool } from "./tools.ts";

export interface Account {
  /** The subscription's. */
  id: string;
  name: string;
  user: { name: string; type: string };
}

export async function signIn(): Promise<Account> {
  const [cli, func] = await Promise.all([runTool("az", ["version"]), runTool("func", ["--version"])]);
  const missing = [
    ...(cli.isDone
      ? []
      : ['The Azure CLI is needed, and "az version" failed. Install it from https://aka.ms/azure-cli']),
    ...(func.isDone && Number.parseInt(/^\d+\./m.exec(func.stdout)?.[0] ?? "", 10) >= 4
      ? []
      : [
          "Azure Functions Core Tools 4 is needed. Install it with:\n  npm install --global azure-functions-core-tools@4",
        ]),
  ];
  if (missing.length > 0) throw new InputError(missing.join("\n"));
  // `account show` works even when the sign-in has expired.
  const { isDone, stderr } = await runTool("az", ["account", "get-access-token", "--query", "tenant", ...AS_JSON]);
  if (!isDone) throw new InputError(`You are not signed in to Azure. Run "az login".\n${stderr.trim()}`);
  return az("account", "show");
}

export async function objectIdOf({ user }: Account): Promise<string> {
  const who = user.type === "user" ? ["signed-in-user", "show"] : ["sp", "show", "--id", user.name];
  try {
    return await az<string>("ad", ...who, "--query", "id");
  } catch (cause) {
    throw new InputError("Your object id could not be looked up. Give it, or a group's, as operatorId=ID.", { cause });
  }
}

export async function flexRegions(): Promise<string[]> {
  return az("functionapp", "list-flexconsumption-locations", "--query", "[].name");
}

interface DeploymentRecord {
  properties: { timestamp: string; provisioningState: string; parameters?: Record<string, { value?: unknown }> };
}

export interface Earlier {
  /** The group's. Undefined if there is no such group. */
  location?: string;
  /** Of the template's latest deployment, by their names in lower case. Azure keeps no key's value. */
  parameters?: Map<string, unknown>;
  hasApp: boolean;
  /** The names of the app's settings. */
  settings: string[];
}

/** The template names its app `NAME-` and 13 characters. */
const APP_NAME = /^[a-z][a-z0-9]{2,10}-[a-z0-9]{13}$/;

export async function readEarlier(group: string): Promise<Earlier> {
  if (!(await az<boolean>("group", "exists", "--name", group))) return { hasApp: false, settings: [] };
  const inGroup = ["--resource-group", group];
  const [location, records, apps] = await Promise.all([
    az<string>("group", "show", "--name", group, "--query", "location"),
    az<DeploymentRecord[]>("deployment", "group", "list", ...inGroup),
    az<string[]>("functionapp", "list", ...inGroup, "--query", "[].name"),
  ]);
  // Whatever it was called: only the main template has this parameter. Resource Manager changes the letter case of names.
  const [latest] = records
    .map(({ properties }) => ({
      ...properties,
      values: new Map(
        Object.entries(properties.parameters ?? {}).map(([name, { value }]) => [name.toLowerCase(), value]),
      ),
    }))
    .filter(({ values }) => values.has("bustier"))
    .sort((a, b) => Date.parse(b.timestamp) - Date.parse(a.timestamp));
  if (latest && /^(Running|Accepted)$/.test(latest.provisioningState))
    throw new InputError(`A deployment is still running in ${group}. Run this again when it has ended.`);
  const app = apps.find((name) => APP_NAME.test(name) && (!latest || name.startsWith(`${latest.values.get("name")}-`)));
  const settings = app
    ? await az<string[]>(
        "functionapp",
        "config",
        "appsettings",
        "list",
        ...inGroup,
        "--name",
        app,
        "--query",
        "[].name",
      )
    : [];
  return { location, parameters: latest?.values, hasApp: settings.includes("TATTLETALE_IDENTITY"), settings };
}
