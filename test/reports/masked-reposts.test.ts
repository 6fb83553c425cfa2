import { expect, it } from "vitest";
import { inProcess } from "../support/in-process.ts";
import { ask } from "../support/labels.ts";

it("does not take all reposts of the placeholder @user for one author's", async () => {
  const { ports, load } = await inProcess();
  const rows = ["user", "ada_example"].flatMap((name) =>
    Array.from({ length: 60 }, (_, at) => `${name}${at},fan${at},RT @${name}: Ferry ${at} is here,${name},${at % 2}`),
  );
  await load(["id,author,text,origin,side", ...rows].join("\n"));
  const answer = await ask(ports, "breakdown", { by: "origin", split: "side" });
  const widthOf = (name) => answer.rows.flatMap(({ group, low, high }) => (group === name ? high - low : []))[0];
  expect(widthOf("user")).toBeLessThan(0.3);
  expect(widthOf("ada_example")).toBeGreaterThan(0.6);
});
