import { messageOf } from "../../util/errors.ts";

/** One thing to try: a sentence, and the command that does it. */
export interface Fix {
  advice: string;
  command?: string;
}

export interface Finding {
  /** A check is `skipped` when it cannot be made, most often because another has failed. */
  status: "ok" | "warning" | "failed" | "skipped";
  /** What was found, or the cause. */
  detail: string;
  /** The likeliest first. */
  fixes: Fix[];
  /** Set where a new deployment may only need more time, as a role does that was just assigned. */
  mayPass?: true;
}

export interface Check extends Finding {
  name: string;
}

const finding =
  (status: Finding["status"]) =>
  (detail: string, ...fixes: Fix[]): Finding => ({ status, detail, fixes });

export const ok = finding("ok");
export const warning = finding("warning");
export const failed = finding("failed");
export const skipped = finding("skipped");

/** An error's message already says what to do. The first command in it is also given by itself. */
export function failureOf(error: unknown): Finding {
  const detail = messageOf(error);
  const [, quoted, onItsOwnLine] = /"((?:tattletale|npm run|az) [^"]+)"|^ {2}(npm .+)$/m.exec(detail) ?? [];
  const command = quoted ?? onItsOwnLine;
  return command ? failed(detail, { advice: "Run", command }) : failed(detail);
}

/** A check that throws has failed. */
export async function check(name: string, examine: () => Finding | Promise<Finding>): Promise<Check> {
  try {
    return { name, ...(await examine()) };
  } catch (error) {
    return { name, ...failureOf(error) };
  }
}

export const hasFailed = ({ status }: Finding): boolean => status === "failed";
