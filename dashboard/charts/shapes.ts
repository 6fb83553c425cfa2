import { geoEqualEarth } from "d3-geo";
import type { MapSeriesOption } from "echarts";
import { registerMap } from "echarts/core";
import isoCodes from "i18n-iso-countries/codes.json";
import { feature } from "topojson-client";
import world from "world-atlas/countries-110m.json";
import type { RegionOutlines } from "../../shared/reports/region-outlines.ts";

type Topology = Parameters<typeof feature>[0];
type Shapes = GeoJSON.FeatureCollection<GeoJSON.Geometry, { name: string }>;

function shapesOf(atlas: unknown, layer: string): Shapes["features"] {
  const topology = atlas as Topology;
  return (feature(topology, topology.objects[layer] as never) as unknown as Shapes).features;
}

// Natural Earth gives these three no ISO number.
const codes = new Map<unknown, string | undefined>([
  ...isoCodes.map(([alpha2, , numeric]) => [numeric, alpha2] as const),
  ["Kosovo", "XK"],
  ["N. Cyprus", "CY"],
  ["Somaliland", "SO"],
]);

const countries = shapesOf(world, "countries")
  .map((shape) => ({ ...shape, properties: { name: codes.get(shape.id ?? shape.properties.name) ?? "" } }))
  .filter(({ properties }) => properties.name !== "AQ");

/** The name of land whose outline is no one region's. */
export const REDRAWN = "Borders have changed";

export interface Atlas {
  map: string;
  /** Each shape's country code or region name, as the board has it. */
  names: string[];
  projection: MapSeriesOption["projection"];
}

function atlas(map: string, features: Shapes["features"], projection: Atlas["projection"]): Atlas {
  registerMap(map, { type: "FeatureCollection", features } as never);
  return { map, names: [...new Set(features.map(({ properties }) => properties.name))], projection };
}

const equalEarth = geoEqualEarth().rotate([-11, 0]);

export const WORLD: Atlas = atlas("world", countries, {
  project: (point) => equalEarth(point as [number, number]) as number[],
  unproject: (point) => equalEarth.invert?.(point as [number, number]) as number[],
  stream: equalEarth.stream as never,
});

/** A country's regions, which come already projected. */
export function regionAtlas({ country, topology }: RegionOutlines): Atlas | undefined {
  if (!topology) return undefined;
  const regions = Object.entries(topology.objects).map(([name, outline]) => ({
    ...feature(topology as Topology, outline as never),
    properties: { name: name || REDRAWN },
  }));
  return atlas(country, regions, { project: (point) => point, unproject: (point) => point });
}
