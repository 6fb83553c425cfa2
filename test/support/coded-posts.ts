import { stringify } from "csv-stringify/sync";
import { seeded } from "../../scripts/train/random.ts";
import { withLabelRun } from "../../shared/operations/labels/run.ts";
import { codeColumns, learn } from "../../shared/operations/learn/learn.ts";

export const REASONS = ["refund", "delay", "food"];

/**
 * Posts of made-up words, each with a true `reason`. A word belongs to the post's reason with chance `signal`, so
 * that sets how well the reason can be learnt. Refunds are commoner on the north line.
 */
export function inventPosts(count, { signal = 0.25, seed = 1 } = {}) {
  const random = seeded(seed);
  const word = () => Array.from({ length: 5 }, () => random.pick([..."abcdefghiklmnoprstuvwz"])).join("");
  const words = (size) => Array.from({ length: size }, word);
  const [common, ...own] = [words(300), ...REASONS.map(() => words(12))];
  return Array.from({ length: count }, (_, at) => {
    const line = at % 2 ? "north" : "south";
    const reason = random.next() < (line === "north" ? 0.6 : 0.15) ? 0 : random.pick([1, 2]);
    const text = Array.from({ length: 8 }, () => random.pick(random.next() < signal ? own[reason] : common));
    return { id: `p${at}`, text: text.join(" "), line, day: `2024-03-0${1 + (at % 3)}`, reason: REASONS[reason] };
  });
}

export const tableOf = (posts, codeOf) =>
  stringify([
    ["id", "date", "text", "Line", "Code"],
    ...posts.map((post, at) => [post.id, post.day, post.text, post.line, codeOf(post, at) ?? ""]),
  ]);

export const learnLabel = (ports, { name = "reason", column = "code", filter = {}, ...request } = {}) =>
  withLabelRun(ports, { name, command: "learn", filter, columns: (lake) => codeColumns(lake, column) }, (run) =>
    learn(run, { column, ...request }),
  );
