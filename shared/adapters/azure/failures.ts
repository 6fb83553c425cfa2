import { InputError, messageOf, UnavailableError } from "../../util/errors.ts";

export type Service = "Service Bus" | "Blob Storage" | "Table Storage" | "Queue Storage" | "Cosmos DB";

export const ROLES: Record<Service, string> = {
  "Service Bus": "Azure Service Bus Data Owner",
  "Blob Storage": "Storage Blob Data Contributor",
  "Table Storage": "Storage Table Data Contributor",
  "Queue Storage": "Storage Queue Data Reader",
  "Cosmos DB": "Cosmos DB Built-in Data Contributor",
};

/** The SDKs' own retries, kept short: about three seconds in all. */
export const RETRIES = { count: 3, firstDelayMs: 400, longestDelayMs: 4000 } as const;

/** Longer than Cosmos DB's SDK waits out throttling. */
const DEADLINE_SECONDS = 40;

interface SdkError {
  name?: string;
  code?: string | number;
  statusCode?: number;
  retryable?: boolean;
  errors?: unknown[];
  response?: { headers?: { get(name: string): string | undefined } };
}

const SIGN_IN = /^(CredentialUnavailable|Authentication|AuthenticationRequired)Error$/;
const NOT_DEPLOYED = /^(Container|Table|MessagingEntity)NotFound$/;
// Service Bus reports both a broken connection and a refusal as a GeneralError. Only the message tells them apart.
const REFUSED =
  /^(InvalidOperation|NotImplemented|Argument|ArgumentOutOfRange|InvalidField|Decode|PreconditionFailed)Error: /;
const OUTAGE =
  /^(E[A-Z_]+|REQUEST_SEND_ERROR|Service(Timeout|CommunicationProblem)|MessagingEntityDisabled|(General|OperationTimeout|Timeout|Abort)Error)$/;

/** The HTTP status of an SDK's error. Cosmos DB's keeps it in `code`. */
export function statusOf(error: unknown): number | undefined {
  const { statusCode, code } = error as SdkError;
  return statusCode ?? (typeof code === "number" ? code : undefined);
}

function reasonOf(error: unknown): string {
  const { code, name, response } = error as SdkError;
  return String(response?.headers?.get("x-ms-error-code") ?? code ?? name);
}

/** Only the item is missing, and not its container or table. */
export const isMissing = (error: unknown): boolean => statusOf(error) === 404 && !NOT_DEPLOYED.test(reasonOf(error));

/** A conditional write lost: the item exists, has changed or has gone. */
export const isConflict = (error: unknown): boolean => [409, 412].includes(statusOf(error) ?? 0) || isMissing(error);

/** For `catch`: turns the expected kind of error into a value. */
export const when =
  <Value>(expected: (error: unknown) => boolean, value: Value) =>
  (error: unknown): Value => {
    if (expected(error)) return value;
    throw error;
  };

/** Describes an error that comes from the deployment, such as an outage or a missing role, and not from the message. */
function diagnose(service: Service, error: unknown): string | undefined {
  const { name = "", retryable } = error as SdkError;
  const status = statusOf(error) ?? 0;
  const reason = reasonOf(error);
  const detail = messageOf(error).split("\n")[0]?.slice(0, 200) || reason;
  if (SIGN_IN.test(name)) return `Signing in to Azure failed (${detail}). On your own machine, run "az login".`;
  if (status === 401 || status === 403 || reason === "UnauthorizedAccess") {
    return `${service} refused access (${detail}). This account needs the role ${ROLES[service]}, which can take some minutes to apply.`;
  }
  if (NOT_DEPLOYED.test(reason) || status === 404) {
    return `${service} lacks something that the deployment creates (${detail}). Deploy infra/main.bicep again.`;
  }
  if (reason === "QuotaExceeded") return `${service} is full (${detail}). Try again once its queues have drained.`;
  if ([429, 449].includes(status) || /^Serv(er|ice)Busy$/.test(reason)) {
    return `${service} is throttling requests. Try again shortly.`;
  }
  if (reason === "GeneralError" && REFUSED.test(detail)) return undefined;
  if (status === 408 || status >= 500 || retryable || OUTAGE.test(reason) || OUTAGE.test(name)) {
    return `${service} is not available (${detail}). Check the network and the deployment, and try again.`;
  }
  return undefined;
}

/** These two tell `diagnose`'s sentences apart, even where only the sentence has come from a function. */
export const isRefusal = (sentence: string): boolean => sentence.includes(" refused access (");
export const isUndeployed = (sentence: string): boolean => sentence.includes("Deploy infra/main.bicep again");

/** Runs one exchange with a service, within a deadline. Outages, and faults of sign-in or roles, become `UnavailableError`. */
export async function call<Result>(
  service: Service,
  exchange: (abortSignal: AbortSignal) => Promise<Result>,
  seconds: number = DEADLINE_SECONDS,
): Promise<Result> {
  const controller = new AbortController();
  let timer: NodeJS.Timeout | undefined;
  const deadline = new Promise<never>((_, reject) => {
    timer = setTimeout(() => {
      reject(new UnavailableError(`${service} gave no answer in ${seconds} seconds. Check the network and try again.`));
      controller.abort();
    }, seconds * 1000);
  });
  try {
    return await Promise.race([exchange(controller.signal), deadline]);
  } catch (error) {
    if (error instanceof UnavailableError || error instanceof InputError) throw error;
    // The Service Bus SDK throws all its attempts together, with no message.
    const cause = (error as SdkError).errors?.at(-1) ?? error;
    const sentence = diagnose(service, cause);
    throw sentence ? new UnavailableError(sentence, { cause }) : cause;
  } finally {
    clearTimeout(timer);
  }
}
