import axios from "axios";
import { type Finding, failed, ok, skipped } from "../../../operations/doctor/check.ts";
import { messageOf } from "../../../util/errors.ts";
import type { Deployment } from "./deployment.ts";
import { enableFunction, readErrors, redeploy, startApp } from "./fixes.ts";

/** The host refuses a request with no key only if the function is there and enabled. */
export async function examineDashboard(deployment: Deployment, seconds: number, signal: AbortSignal): Promise<Finding> {
  const { dashboard } = deployment;
  if (!dashboard) return skipped("Its address is known only from the deployment's saved outputs.");
  let status: number;
  try {
    ({ status } = await axios.get(dashboard, {
      timeout: seconds * 1000,
      maxRedirects: 0,
      validateStatus: null,
      signal,
      // A proxy cannot reach this machine's loopback.
      proxy: dashboard.startsWith("https:") ? undefined : false,
    }));
  } catch (error) {
    signal.throwIfAborted();
    return {
      ...failed(`${dashboard} could not be reached (${messageOf(error)}).`, startApp(deployment)),
      mayPass: true,
    };
  }
  if (status === 401) return ok("It is published, and refuses a request that has no key.");
  const publish = redeploy(deployment, "Publish the app again");
  if (status === 200) return failed(`${dashboard} answers without a key, so anyone can read the board.`, publish);
  const fixes =
    status === 404
      ? [enableFunction(deployment, "dashboard"), publish]
      : [startApp(deployment), readErrors(deployment)];
  return { ...failed(`${dashboard} answered HTTP ${status}, where 401 would ask for a key.`, ...fixes), mayPass: true };
}
