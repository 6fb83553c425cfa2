import { existsSync } from "node:fs";
import { unlessThrown } from "../../../util/errors.ts";
import { type Address, type AzureConfig, type Environment, outputsFileOf, readOutputs } from "../config.ts";

/** The names that a command needs. One that is not known is a word in capitals, for the reader to replace. */
export interface Deployment {
  group: string;
  groupId: string;
  app: string;
  insights: string;
  namespace: string;
  storage: string;
  cosmos: string;
  dashboard?: string;
  /** The object id of whoever is signed in. */
  operator: string;
}

function hostOf(address: Address): string {
  const text = "endpoint" in address ? address.endpoint : address.connectionString;
  return /:\/\/([^/;]+)/.exec(text)?.[1] ?? ("endpoint" in address ? text : "");
}

/** These go into commands that the reader will paste, so anything but a plain name is left out. */
const plain = (name: string | undefined): string | undefined =>
  name && /^[\p{L}\p{N}_./()-]+$/u.test(name) ? name : undefined;

const accountOf = (address: Address): string | undefined =>
  "endpoint" in address ? plain(hostOf(address).split(".")[0]) : undefined;

/** Where the environment gives the addresses, the saved outputs count only if they are of the same deployment. */
export function describeDeployment(config: AzureConfig, env: Environment): Deployment {
  const file = outputsFileOf(env);
  const saved = existsSync(file) ? unlessThrown(() => readOutputs(file)) : undefined;
  const output = (name: string): string | undefined =>
    saved?.("busNamespace") === hostOf(config.bus) ? saved(name) : undefined;
  const groupId = plain(output("groupId")) ?? "/subscriptions/SUBSCRIPTION/resourceGroups/GROUP";
  const app = plain(output("appName"));
  return {
    group: groupId.split("/").at(-1) as string,
    groupId,
    app: app ?? "APP",
    insights: app?.split("-")[0] ?? "NAME",
    namespace: accountOf(config.bus) ?? "NAMESPACE",
    storage: accountOf(config.blobs) ?? "ACCOUNT",
    cosmos: accountOf(config.cosmos) ?? "ACCOUNT",
    dashboard: output("dashboard"),
    operator: "YOUR_OBJECT_ID",
  };
}
