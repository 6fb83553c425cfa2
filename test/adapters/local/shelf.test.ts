import { expect, test } from "vitest";
import { SharedShelf } from "../../../shared/adapters/local/shelf.ts";
import { runOf } from "../../../shared/model/run-ids.ts";

const run = (position) => runOf("1".repeat(12), position).run;

test("a shelf lends each run's content once, and when full gives up only what is not being read", () => {
  const shelf = new SharedShelf({ size: 2 });
  const other = new SharedShelf(shelf.memory);
  const taken = (position) => other.use(run(position), String);
  shelf.put(run(1), Buffer.from("a longer one"));
  expect([taken(2), taken(1), taken(1)]).toEqual([undefined, "a longer one", undefined]);

  for (const position of [2, 3]) shelf.put(run(position), Buffer.from(`blob ${position}`));
  const whileRead = other.use(run(2), (content) => {
    for (const position of [4, 5]) shelf.put(run(position), Buffer.from(`blob ${position}`));
    return String(content);
  });
  expect([whileRead, taken(3), taken(4), taken(5)]).toEqual(["blob 2", undefined, undefined, "blob 5"]);

  shelf.put(run(6), Buffer.alloc(9 * 1024 * 1024));
  expect(taken(6)).toBeUndefined();
});
