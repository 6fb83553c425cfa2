import puppeteer from "puppeteer-core";
import { expect, onTestFinished } from "vitest";
import { onPath } from "../dashboard/support.ts";

const OFF = `app.normandy.enabled app.shield.optoutstudies.enabled app.update.auto browser.newtabpage.enabled
  browser.region.update.enabled browser.safebrowsing.blockedURIs.enabled browser.safebrowsing.downloads.enabled
  browser.safebrowsing.malware.enabled browser.safebrowsing.phishing.enabled browser.search.update
  datareporting.healthreport.uploadEnabled datareporting.policy.dataSubmissionEnabled datareporting.usage.uploadEnabled
  dom.push.connection.enabled extensions.getAddons.cache.enabled extensions.systemAddon.update.enabled
  extensions.update.enabled media.gmp-manager.updateEnabled network.captive-portal-service.enabled
  network.connectivity-service.enabled toolkit.telemetry.enabled toolkit.telemetry.unified`.split(/\s+/);

/**
 * An installed Firefox, with telemetry, updates and every background connection off. Puppeteer drives it by WebDriver
 * BiDi, since Playwright needs its own build or commands that Firefox ESR lacks.
 */
export function launchFirefox(downloads) {
  const executablePath = process.env.FIREFOX_PATH ?? onPath("firefox-esr", "firefox");
  if (!executablePath) throw new Error("Firefox was not found. Install it, or name it in FIREFOX_PATH.");
  return puppeteer.launch({
    browser: "firefox",
    executablePath,
    // Without MOZ_REMOTE_SETTINGS_DEVTOOLS, a released Firefox ignores services.settings.server.
    env: { ...process.env, MOZ_CRASHREPORTER_DISABLE: "1", MOZ_REMOTE_SETTINGS_DEVTOOLS: "1" },
    extraPrefsFirefox: {
      ...Object.fromEntries(OFF.map((name) => [name, false])),
      "app.update.disabledForTesting": true,
      "browser.download.dir": downloads,
      "browser.download.folderList": 2,
      "browser.download.alwaysOpenPanel": false,
      "browser.region.network.url": "",
      "services.settings.server": "data:,#remote-settings-dummy/v1",
      // The pages are at a numeric address. Anything that the settings above miss can't find its host.
      "network.dns.disabled": true,
      "network.trr.mode": 5,
      "network.proxy.type": 0,
    },
  });
}

/** Opens a page. The test fails if it throws. */
export async function visit(browser, url, width = 1280) {
  const page = await browser.newPage();
  page.setDefaultTimeout(45_000);
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  onTestFinished(async () => {
    await page.close();
    expect(faults).toEqual([]);
  });
  await page.setViewport({ width, height: 900 });
  await page.goto(url);
  return page;
}

export const texts = (page, selector) => page.$$eval(selector, (elements) => elements.map((each) => each.textContent));

/** Clicks, with the mouse, the first match that has this text. */
export async function click(page, selector, text = "") {
  const match = await page.waitForFunction(
    (selector, text) =>
      !document.querySelector("[aria-busy=true]") &&
      [...document.querySelectorAll(selector)].find((each) => each.textContent.includes(text)),
    { polling: 100 },
    selector,
    text,
  );
  await match.click();
}
