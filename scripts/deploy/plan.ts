import { existsSync } from "node:fs";
import { outputsFileOf, readOutputs } from "../../shared/adapters/azure/config.ts";
import { InputError, UsageError, unlessThrown } from "../../shared/util/errors.ts";
import { listed } from "../../shared/util/lists.ts";
import { type Account, type Earlier, flexRegions, objectIdOf, readEarlier, signIn } from "./account.ts";
import { type Options, regionCode } from "./options.ts";
import {
  describeParameters,
  hasOldCeiling,
  type Parameters,
  parseAssignments,
  settingsLost,
  withEarlier,
} from "./parameters.ts";

export interface Plan {
  account: Account;
  group: string;
  region: string;
  earlier: Earlier;
  parameters: Parameters;
  outputsFile: string;
}

const DEFAULT_GROUP = "tattletale";

/** With no `--group`, a run updates the deployment whose outputs are saved here, and never makes a second by mistake. */
function savedGroup(file: string, account: Account): { group: string; mustExist: boolean } {
  if (!existsSync(file)) return { group: DEFAULT_GROUP, mustExist: false };
  const [, subscription, group] =
    /^\/subscriptions\/(.+)\/resourceGroups\/(.+)$/i.exec(unlessThrown(() => readOutputs(file)("groupId")) ?? "") ?? [];
  if (!group) return { group: DEFAULT_GROUP, mustExist: true };
  if (subscription?.toLowerCase() === account.id.toLowerCase()) return { group, mustExist: false };
  throw new InputError(
    `${file} is of another subscription than ${account.name}. Run "az account set --subscription ${subscription}", or name a group here with --group.`,
  );
}

async function newRegion(wanted: string | undefined): Promise<string> {
  const regions = (await flexRegions()).map(regionCode).sort();
  if (wanted && regions.includes(wanted)) return wanted;
  const cause = wanted ? `${wanted} has no Flex Consumption.` : "A new deployment needs a region.";
  throw new UsageError(`${cause} Give --region and one of these: ${regions.join(", ")}.`);
}

/** Only reads. */
export async function makePlan(options: Options): Promise<Plan> {
  const given = parseAssignments(options.assignments, options.reset);
  const location = options.region ?? given.get("location")?.value;
  if (location) given.set("location", { value: regionCode(String(location)), from: "given" });
  const account = await signIn();
  const outputsFile = outputsFileOf(process.env);
  const { group, mustExist } = options.group
    ? { group: options.group, mustExist: false }
    : savedGroup(outputsFile, account);
  const earlier = await readEarlier(group);
  if (mustExist && !earlier.hasApp)
    throw new UsageError(`${outputsFile} does not say which group it is of. Name that with --group.`);

  const parameters = withEarlier(given, earlier, options.reset);
  const chosen = (parameters.get("location")?.value as string | undefined) ?? earlier.location;
  const region = chosen && earlier.parameters ? regionCode(chosen) : await newRegion(chosen);
  if (!parameters.get("operatorId")?.value && !given.has("operatorId"))
    parameters.set("operatorId", { value: await objectIdOf(account), from: "you" });
  return { account, group, region, earlier, parameters, outputsFile };
}

export function describePlan({ account, group, region, earlier, parameters }: Plan): string {
  const lost = settingsLost(earlier);
  const tier = parameters.get("busTier")?.value ?? "Standard";
  const changesTier = earlier.hasApp && tier !== (earlier.parameters?.get("bustier") ?? tier);
  return [
    `${earlier.hasApp ? "Updating the deployment" : "A new deployment"} in the group ${group} (${region}) of ${account.name}, as ${account.user.name}.`,
    ...describeParameters(parameters).map((line) => `  ${line}`),
    ...(lost.length > 0
      ? [`The template replaces the app's settings, so set these again afterwards: ${listed(lost)}.`]
      : []),
    ...(hasOldCeiling(earlier) && !parameters.has("maximumInstances")
      ? ["maximumInstances was at the old default of 40, which overruns Cosmos DB, and now follows cosmosThroughput."]
      : []),
    ...(changesTier
      ? ["Another busTier is a new namespace. The old one keeps its messages, and is billed until you delete it."]
      : []),
  ].join("\n");
}
