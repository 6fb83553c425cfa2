import { quoted } from "../../shared/adapters/azure/doctor/fixes.ts";

interface Attempt {
  group: string;
  region: string;
  /** Only a group that this run made is known to hold nothing else. */
  isNewGroup: boolean;
  hasApp: boolean;
}

function elsewhere({ group, isNewGroup, hasApp }: Attempt): string {
  if (hasApp) return "The deployment that is there has not moved. Try again later.";
  const regions = '"az functionapp list-flexconsumption-locations -o table" lists the regions.';
  return isNewGroup
    ? `Delete the new group, and start again in another region:\n  az group delete -n ${quoted(group)}\n  npm run deploy -- --group ${quoted(group)} --region REGION\n${regions}`
    : `Start again in another region and a new group:\n  npm run deploy -- --group NEW_GROUP --region REGION\n${regions}`;
}

const KNOWN: [sign: RegExp, advise: (attempt: Attempt) => string][] = [
  [
    /RequestDisallowedByAzure|not accepting new customers|locationineligible/i,
    (attempt) => `${attempt.region} is closed to your subscription. ${elsewhere(attempt)}`,
  ],
  [
    /experiencing high demand|failed provisioning state|cosmosdbquota/i,
    (attempt) => `Cosmos DB refuses ${attempt.region}, and leaves a failed account behind. ${elsewhere(attempt)}`,
  ],
  [
    /LocationNotAvailableForResourceType|SubscriptionIsOverQuotaForSku/,
    (attempt) => `${attempt.region} lacks a service, or your quota for it. ${elsewhere(attempt)}`,
  ],
  [
    /RoleAssignmentExists/,
    ({ group }) =>
      `One of the template's roles was assigned by hand. Find it with "az role assignment list --all -o table" (its scope is in ${group}), delete it with "az role assignment delete --ids ID", and run this again.`,
  ],
  [
    /roleAssignments\/write/i,
    ({ group }) =>
      `You may not assign roles in ${group}. Ask for Owner on it, or for Role Based Access Control Administrator beside Contributor.`,
  ],
  [
    /exists in deleted state|soft.?deleted/i,
    () =>
      'A deleted key vault still holds its name. Find it with "az keyvault list-deleted -o table", and run "az keyvault purge -n VAULT".',
  ],
];

/** What to do about an error of `az deployment`. */
export const adviceOn = (error: string, attempt: Attempt): string =>
  KNOWN.find(([sign]) => sign.test(error))?.[1](attempt) ??
  "The deployment failed. Mend the cause above, and run this again.";
