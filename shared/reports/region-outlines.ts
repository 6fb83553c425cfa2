import { Pack } from "../analysers/pack.ts";
import { lazy } from "../util/lazy.ts";

export interface RegionOutlines {
  country: string;
  /**
   * Projected TopoJSON with an object for each region, under the geocoder's name for it. Land that is no one region's
   * is under "". Null for a country that has no outlines.
   */
  topology: { objects: Record<string, unknown> } | null;
}

const regions = lazy(() => new Pack("regions"));

export function regionOutlines(country: string): RegionOutlines {
  const isDrawn = regions().json<string[]>("countries").includes(country);
  return { country, topology: isDrawn ? regions().json(country) : null };
}
