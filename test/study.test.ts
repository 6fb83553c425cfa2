import { readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";
import { beforeAll, expect, onTestFinished, test } from "vitest";
import { flat, runStudy, undated } from "../scripts/study-steps.ts";
import { packageFile } from "../shared/util/package-files.ts";
import { CHROMIUM } from "./dashboard/support.ts";
import { scratch } from "./support/cli.ts";

const STUDY = readFileSync(packageFile("docs/study.md"), "utf8");
const cwd = scratch();
let steps = [];

beforeAll(async () => {
  steps = await runStudy(STUDY, cwd);
}, 180_000);

// After a change that moves the numbers, `npm run refresh:study` puts them into the page.
test("the worked study's commands print what it shows, and draw its figures", () => {
  expect(steps).toHaveLength(STUDY.match(/```sh/g).length);
  for (const { shown, printed } of steps)
    for (const line of shown.split("\n")) expect(flat(printed)).toContain(flat(line));
  const wordsIn = (path) => readFileSync(path, "utf8").match(/(?<=>)[^<\n]+(?=<)/g);
  expect(wordsIn(join(cwd, "mood.svg"))).toEqual(wordsIn(packageFile("docs/study.svg")));
  expect(wordsIn(join(cwd, "topics.svg"))).toEqual(wordsIn(packageFile("docs/study-topics.svg")));
});

test.skipIf(!CHROMIUM)("its report fetches nothing, fits a phone, and has no label outside its chart", async () => {
  const browser = await chromium.launch({ executablePath: CHROMIUM });
  onTestFinished(() => browser.close());
  const page = await browser.newPage({ viewport: { width: 390, height: 800 } });
  const events = [];
  page.on("request", (request) => events.push(request.url())).on("console", (message) => events.push(message.text()));
  const address = pathToFileURL(join(cwd, "study.html")).href;
  await page.goto(address);
  expect(events).toEqual([address]);
  expect(flat(steps.at(-1).printed)).toContain(undated(await page.locator("#methods-paragraph").innerText()));
  expect(await page.locator("figure svg").count()).toBeGreaterThanOrEqual(8);
  expect(await page.evaluate("document.documentElement.scrollWidth")).toBe(390);
  const outside = await page.locator("svg text").evaluateAll((texts) =>
    texts.flatMap((text) => {
      const [box, chart] = [text, text.closest("svg")].map((element) => element.getBoundingClientRect());
      return box.left < chart.left || box.right > chart.right || box.bottom > chart.bottom ? text.textContent : [];
    }),
  );
  expect(outside).toEqual([]);
});
