// What the command line can check by itself, with no help from the app.
import type { QueueName } from "../../../model/queues.ts";
import { QUEUES } from "../../../model/queues.ts";
import { type Finding, failed, failureOf, ok, skipped } from "../../../operations/doctor/check.ts";
import type { Ports } from "../../../ports/index.ts";
import { messageOf, unlessThrown } from "../../../util/errors.ts";
import { listed } from "../../../util/lists.ts";
import { ACCESS } from "../access.ts";
import type { Clients } from "../clients.ts";
import { type AzureConfig, MOOD_TOPIC } from "../config.ts";
import { call, isRefusal, isUndeployed, type Service } from "../failures.ts";
import type { ServiceBus } from "../service-bus.ts";
import type { Deployment } from "./deployment.ts";
import { grantOperator, redeploy } from "./fixes.ts";

const STORAGE_SCOPE = "https://storage.azure.com/.default";

interface Claims {
  oid?: string;
  upn?: string;
  unique_name?: string;
}

/** Also gives the object id that was signed in, for the commands that assign it a role. */
export async function examineSignIn(config: AzureConfig, clients: Clients): Promise<Finding & { operator?: string }> {
  const { bus, blobs, cosmos, identity } = config;
  if (![bus, blobs, cosmos].some((address) => "endpoint" in address)) return skipped("Connection strings need none.");
  try {
    const { token = "" } = (await (await clients.credential()).getToken(STORAGE_SCOPE)) ?? {};
    const claims: Claims =
      unlessThrown(() => JSON.parse(String(Buffer.from(token.split(".")[1] ?? "", "base64url")))) ?? {};
    const operator = /^[0-9a-f-]{36}$/i.exec(claims.oid ?? "")?.[0];
    return {
      ...ok(`Signed in as ${claims.upn ?? claims.unique_name ?? operator ?? "an account of no name"}.`),
      operator,
    };
  } catch (error) {
    const cause = messageOf(error).split("\n")[0] as string;
    if (identity)
      return failed(cause, {
        advice: "To sign in as yourself and not as a managed identity, unset TATTLETALE_IDENTITY",
      });
    const install = /could not be found/.test(cause)
      ? "Install the Azure CLI (https://aka.ms/azure-cli), and sign in"
      : "Sign in";
    return failed(cause, { advice: install, command: "az login" });
  }
}

export async function listQueues({ busAdministration }: Clients): Promise<QueueName[]> {
  const names = new Set<string>();
  await call("Service Bus", async (abortSignal) => {
    for await (const { name } of (await busAdministration()).listQueuesRuntimeProperties({ abortSignal }))
      names.add(name);
  });
  return QUEUES.filter((queue) => names.has(queue));
}

function judgeError(error: unknown, service: Service, deployment: Deployment): Finding {
  const cause = messageOf(error);
  if (isRefusal(cause)) return { ...failed(cause, ...grantOperator(deployment, service)), mayPass: true };
  if (isUndeployed(cause)) return failed(cause, redeploy(deployment, "Make it again"));
  const save = redeploy(deployment, "If the deployment was deleted or its outputs are out of date");
  return / (is not available|gave no answer) /.test(cause)
    ? { ...failed(cause, save), mayPass: true }
    : failureOf(error);
}

export function examineRole(
  service: Service,
  ports: Ports,
  clients: Clients,
  deployment: Deployment,
): Promise<Finding> {
  // A missing queue has a check of its own.
  const attempt = service === "Service Bus" ? listQueues(clients) : ACCESS[service](ports);
  return attempt.then(
    () => ok("It works."),
    (error: unknown) => judgeError(error, service, deployment),
  );
}

export function examineQueues(found: readonly QueueName[], deployment: Deployment): Finding {
  const missing = QUEUES.filter((queue) => !found.includes(queue)).map((queue) => `[${queue}]`);
  if (missing.length === 0) return ok(`All ${QUEUES.length} are there.`);
  return failed(`Service Bus lacks ${listed(missing)}.`, redeploy(deployment, "Make what is missing"));
}

export async function examineMoodTopic(bus: ServiceBus, deployment: Deployment): Promise<Finding> {
  try {
    for (const subscription of MOOD_TOPIC.subscriptions)
      for await (const _ of bus.peek({ topic: MOOD_TOPIC.name, subscription, dead: true })) break;
    return ok("It has a subscription for each mood.");
  } catch (error) {
    return judgeError(error, "Service Bus", deployment);
  }
}
