import { describe, test } from "vitest";
import { scratch } from "../support/cli.ts";
import { tweet } from "../support/tweets.ts";
import { CHROMIUM, ingest, lines, panel, serve, soon, visit } from "./support.ts";

describe.skipIf(!CHROMIUM)("in a browser", () => {
  test("each post is masked in its own language, and no control turns one round", async () => {
    const data = scratch();
    await ingest(data, [
      tweet(1, "Quel con, ce bus en retard", { lang: "fr", at: "2015-06-01T09:03:00Z" }),
      tweet(2, "Café con mierda", { lang: "es", at: "2015-06-01T09:02:00Z" }),
      tweet(3, "½ a shit Ferry™ \u202eand the rest", { at: "2015-06-01T09:01:00Z" }),
    ]);
    const page = await visit(`${(await serve(data)).url}?page=explore`);
    const texts = () => lines(panel(page, "The posts").locator(".text"));
    await soon(texts).toEqual(["Quel c**, ce bus en retard", "Café con m*****", "½ a s*** Ferry™ and the rest"]);
    await page.getByRole("button", { name: "Show swear words" }).click();
    await soon(texts).toEqual(["Quel con, ce bus en retard", "Café con mierda", "½ a shit Ferry™ and the rest"]);
  });
});
