import { firefox } from "playwright-core";
import { onPath } from "../dashboard/support.ts";

const OFF = `app.normandy.enabled app.shield.optoutstudies.enabled app.update.auto browser.newtabpage.enabled
  browser.region.update.enabled browser.safebrowsing.blockedURIs.enabled browser.safebrowsing.downloads.enabled
  browser.safebrowsing.malware.enabled browser.safebrowsing.phishing.enabled browser.search.update
  datareporting.healthreport.uploadEnabled datareporting.policy.dataSubmissionEnabled datareporting.usage.uploadEnabled
  dom.push.connection.enabled extensions.getAddons.cache.enabled extensions.systemAddon.update.enabled
  extensions.update.enabled media.gmp-manager.updateEnabled network.captive-portal-service.enabled
  network.connectivity-service.enabled toolkit.telemetry.enabled toolkit.telemetry.unified`.split(/\s+/);

/** An installed Firefox, driven by WebDriver BiDi, with telemetry, updates and every background connection off. */
export function launchFirefox() {
  const executablePath = process.env.FIREFOX_PATH ?? onPath("firefox-esr", "firefox");
  if (!executablePath) throw new Error("Firefox was not found. Install it, or name it in FIREFOX_PATH.");
  return firefox.launch({
    channel: "moz-firefox",
    executablePath,
    // Without MOZ_REMOTE_SETTINGS_DEVTOOLS, a released Firefox ignores services.settings.server.
    env: { ...process.env, MOZ_CRASHREPORTER_DISABLE: "1", MOZ_REMOTE_SETTINGS_DEVTOOLS: "1" },
    firefoxUserPrefs: {
      ...Object.fromEntries(OFF.map((name) => [name, false])),
      "app.update.disabledForTesting": true,
      "browser.region.network.url": "",
      "services.settings.server": "data:,#remote-settings-dummy/v1",
      // The pages are at a numeric address. Anything that the settings above miss can't find its host.
      "network.dns.disabled": true,
      "network.trr.mode": 5,
      "network.proxy.type": 0,
    },
  });
}
