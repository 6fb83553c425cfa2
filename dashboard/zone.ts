// The clock that times are shown on. It is UTC unless the address names another in `tz`.
import { parseZone, UTC, type Zone } from "../shared/reports/periods.ts";
import { param } from "./view.ts";

let chosen: { asked?: string; name: string; zone: Zone } = { name: "UTC", zone: UTC };

function current(): typeof chosen {
  const asked = param("tz");
  if (asked === chosen.asked) return chosen;
  try {
    chosen = { asked, name: asked ?? "UTC", zone: parseZone(asked ?? "UTC", "tz") };
  } catch {
    // The server refuses such a name, and says so in every panel.
    chosen = { asked, name: "UTC", zone: UTC };
  }
  return chosen;
}

export const zone = (): Zone => current().zone;

/** To go with any time that is shown. */
export const zoneName = (): string => current().name.replaceAll("_", " ");

/** What the zone's clocks read at an ISO time, as `2024-03-31T18:30:00`. */
export function onClock(time: string): string {
  const at = Date.parse(time);
  return new Date(at + zone()(at)).toISOString().slice(0, 19);
}

/** The ISO time at which the zone's clocks read so. */
export function fromClock(reading: string): string {
  const asUtc = Date.parse(`${reading}Z`);
  return new Date(asUtc - zone()(asUtc - zone()(asUtc))).toISOString().replace(".000Z", "Z");
}

/** For a table or a download: `2024-03-31T18:30:00+01:00`. */
export function withOffset(time: string): string {
  const offset = zone()(Date.parse(time));
  const ahead = `${offset < 0 ? "-" : "+"}${new Date(Math.abs(offset)).toISOString().slice(11, 16)}`;
  return onClock(time) + (offset === 0 ? "Z" : ahead);
}
