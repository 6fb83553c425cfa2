import { describe, expect, test } from "vitest";
import { startDeployment } from "../host/deployment.ts";
import { json } from "../support/cli.ts";
import { ndjson } from "../support/tweets.ts";
import { CHROMIUM, lines, POSTS, panel, postCount, soon, visit } from "./support.ts";

const azure = CHROMIUM && (await startDeployment());

describe.skipIf(!CHROMIUM)("the HTTP function's dashboard in Chromium", () => {
  test("gives Overview from Azurite, and Pipeline, to a browser that has only the key", async () => {
    await json(["ingest", "-", "--azure"], { input: ndjson(POSTS), env: azure.env });
    const page = await visit(`${azure.host.origin}/dashboard?code=${azure.host.key}`);
    await soon(() => postCount(page)).toBe("45");
    expect(await lines(panel(page, "Top swear words").locator("li"))).toEqual(["f*** 12 100.0%"]);
    expect(await page.locator("a[href*=explore]").count()).toBe(0);
    expect(await lines(page.getByRole("navigation", { name: "Pages" }).getByRole("link"))).toEqual([
      "Overview",
      "Pipeline",
    ]);

    await page.getByRole("link", { name: "Pipeline" }).click();
    await page.reload();
    await soon(() => page.locator(".step").count()).toBe(10);

    await soon(() => page.getByRole("heading", { level: 1 }).innerText()).toBe("All caught up.");
    await page.goto(page.url().replace("pipeline", "load"));
    await page.getByText("This function takes no files").getByText("tattletale ingest FILE --azure").waitFor();
    expect(await page.locator("input[type=file]").count()).toBe(0);

    const lake = await fetch(`${azure.host.origin}/dashboard/api/posts?code=${azure.host.key}`);
    expect([lake.status, (await lake.json()).error]).toEqual([404, expect.stringContaining("serve --azure")]);
  });
});
