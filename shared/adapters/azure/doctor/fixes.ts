// The commands that mend a deployment.
import type { Fix } from "../../../operations/doctor/check.ts";
import { CONTAINER, TABLES } from "../config.ts";
import { ROLES, type Service } from "../failures.ts";
import type { Deployment } from "./deployment.ts";

/** Double quotes mean the same to sh, cmd and PowerShell, for the characters that a name can have. */
export const quoted = (word: string): string => (/[() ]/.test(word) ? `"${word}"` : word);

const inApp = ({ group, app }: Deployment): string => `-g ${quoted(group)} -n ${app}`;

export const redeploy = ({ group }: Deployment, advice: string, parameters = ""): Fix => ({
  advice: `${advice}. In a checkout`,
  command: `npm run deploy -- --group ${quoted(group)} ${parameters}`.trim(),
});

export const startApp = (deployment: Deployment): Fix => ({
  advice: "If the app is stopped",
  command: `az functionapp start ${inApp(deployment)}`,
});

export const restartApp = (deployment: Deployment, advice: string): Fix => ({
  advice,
  command: `az functionapp restart ${inApp(deployment)}`,
});

export const enableFunction = (deployment: Deployment, name: string): Fix => ({
  advice: "If it is disabled",
  command: `az functionapp config appsettings set ${inApp(deployment)} --settings AzureWebJobs.${name}.Disabled=false -o none`,
});

export const enableQueue = ({ group, namespace }: Deployment, queue: string): Fix => ({
  advice: "If its queue is disabled",
  command: `az servicebus queue update -g ${quoted(group)} --namespace-name ${namespace} -n ${queue} --status Active`,
});

export const readErrors = ({ group, insights }: Deployment): Fix => ({
  advice: "Read the app's errors",
  command: `az monitor app-insights query -g ${quoted(group)} --app ${insights} --analytics-query "union exceptions, traces | top 20 by timestamp | project timestamp, operation_Name, outerMessage, message"`,
});

/** The same roles and scopes as the template gives its `operatorId`. */
export function grantOperator(deployment: Deployment, service: Service): Fix[] {
  const { group, groupId, namespace, storage, cosmos, operator } = deployment;
  const advice = "A new role takes some minutes to work. If you have not been given it, an owner of the group runs";
  if (service === "Cosmos DB") {
    const command = `az cosmosdb sql role assignment create -g ${quoted(group)} --account-name ${cosmos} --role-definition-name "${ROLES[service]}" --principal-id ${operator} --scope /`;
    return [{ advice, command }];
  }
  const account = `Microsoft.Storage/storageAccounts/${storage}`;
  const scopes = {
    "Service Bus": [`Microsoft.ServiceBus/namespaces/${namespace}`],
    "Blob Storage": [`${account}/blobServices/default/containers/${CONTAINER}`],
    "Table Storage": Object.values(TABLES).map((table) => `${account}/tableServices/default/tables/${table}`),
    "Queue Storage": [account],
  }[service];
  return scopes.map((scope, index) => ({
    advice: index === 0 ? advice : "And",
    command: `az role assignment create --assignee ${operator} --role "${ROLES[service]}" --scope ${quoted(`${groupId}/providers/${scope}`)}`,
  }));
}

/** By the template, since it cannot be deployed over a role that was assigned by hand. */
export const grantApp = (deployment: Deployment): Fix =>
  redeploy(deployment, "A new role takes some minutes to work. If it was removed, the template assigns it again");
