import KDBush from "kdbush";
import { lazy } from "../../util/lazy.ts";
import { Pack } from "../pack.ts";
import { type Layer, polygonLayer } from "./borders.ts";

export interface Area {
  country: string;
  region?: string;
  county?: string;
  locality?: string;
}

/** The first letter of each meaning that the gazetteer gives a name. The rest is a town's or an area's number. */
export const MEANINGS = { town: "t", otherName: "o", area: "a", code: "c" } as const;

/** The land mask has this many cells to a degree. */
export const LAND_CELLS = 10;

export const landCell = (lon: number, lat: number): number =>
  Math.min(Math.floor((lat + 90) * LAND_CELLS), 180 * LAND_CELLS - 1) * 360 * LAND_CELLS +
  (Math.floor((lon + 540) * LAND_CELLS) % (360 * LAND_CELLS));

const KM_PER_DEGREE = 111.2;

const narrowingAt = (lat: number): number => Math.cos((lat * Math.PI) / 180);

export interface NearTown {
  town: number;
  km: number;
}

/** Borders, towns and their names. Towns and areas are referred to by their index. */
class Atlas {
  readonly #pack = new Pack("places");
  readonly #areaText = this.#pack.list("areas");
  readonly #areaPeople = this.#pack.numbers("areas.people", Float32Array);
  readonly #townName = this.#pack.list("towns");
  readonly #townArea = this.#pack.numbers("towns.areas", Uint16Array);
  readonly #townPeople = this.#pack.numbers("towns.people", Uint32Array);
  readonly #townPoints = this.#pack.numbers("towns.points", Float32Array);
  readonly #land = this.#pack.bytes("land");
  readonly #areas = new Array<Area | undefined>(this.#areaPeople.length);
  readonly #index = lazy(() => KDBush.from(new Uint8Array(this.#pack.bytes("towns.index")).buffer));
  readonly #layers: Record<Layer, ReturnType<typeof polygonLayer>> = {
    countries: polygonLayer(this.#pack, "countries"),
    counties: polygonLayer(this.#pack, "counties"),
    regions: polygonLayer(this.#pack, "regions"),
  };

  /** What a name may mean, by its `nameKey`, separated by spaces. It is empty for a key that only begins a longer name. */
  readonly meanings: (key: string) => string | undefined = this.#pack.table("names");

  area(area: number): Area {
    let known = this.#areas[area];
    if (!known) {
      const [country = "", region, county] = this.#areaText(area).split("\t");
      known = { country, region: region || undefined, county: county || undefined };
      this.#areas[area] = known;
    }
    return known;
  }

  areaOfTown(town: number): Area {
    return this.area(this.#townArea[town] as number);
  }

  town(town: number): Area {
    const { country, region, county } = this.areaOfTown(town);
    return { country, region, county, locality: this.#townName(town) };
  }

  peopleInArea(area: number): number {
    return this.#areaPeople[area] as number;
  }

  peopleInTown(town: number): number {
    return this.#townPeople[town] as number;
  }

  pointOf(town: number): [lon: number, lat: number] {
    return [this.#townPoints[town * 2] as number, this.#townPoints[town * 2 + 1] as number];
  }

  /** `narrowing` is the cosine of the latitude: how much shorter a degree of longitude is there than at the equator. */
  kmTo(town: number, lon: number, lat: number, narrowing: number = narrowingAt(lat)): number {
    const east = ((this.#townPoints[town * 2] as number) - lon) * narrowing;
    const north = (this.#townPoints[town * 2 + 1] as number) - lat;
    return Math.sqrt(east * east + north * north) * KM_PER_DEGREE;
  }

  areaAt(layer: Layer, lon: number, lat: number): Area | undefined {
    const area = this.#layers[layer](lon, lat);
    return area === undefined ? undefined : this.area(area);
  }

  /** True near a coast too, and in the territorial waters that stand in for islets that the map lacks. */
  isLand(lon: number, lat: number): boolean {
    const cell = landCell(lon, lat);
    return Boolean((this.#land[cell >> 3] as number) & (1 << (cell & 7)));
  }

  /** Up to `most` of a country's towns within `km`, nearest first. Districts of a city are not among them. */
  townsNear(lon: number, lat: number, km: number, country: string, most: number): NearTown[] {
    const narrowing = narrowingAt(lat);
    const tall = km / KM_PER_DEGREE;
    const wide = tall / narrowing;
    const nearest: NearTown[] = [];
    for (const town of this.#index().range(lon - wide, lat - tall, lon + wide, lat + tall)) {
      const away = this.kmTo(town, lon, lat, narrowing);
      if (away > (nearest[most - 1]?.km ?? km) || this.areaOfTown(town).country !== country) continue;
      let at = nearest.length;
      for (; at > 0 && (nearest[at - 1] as NearTown).km > away; at--) nearest[at] = nearest[at - 1] as NearTown;
      nearest[at] = { town, km: away };
      if (nearest.length > most) nearest.pop();
    }
    return nearest;
  }
}

export const atlas: () => Atlas = lazy(() => new Atlas());

/** As much as all the areas agree on. */
export function commonArea([first, ...rest]: readonly Area[]): Area | undefined {
  const agree = (level: keyof Area): boolean => rest.every((area) => area[level] === first?.[level]);
  if (!first || !agree("country")) return undefined;
  if (!agree("region")) return { country: first.country };
  const county = agree("county") ? first.county : undefined;
  const locality = agree("county") && agree("locality") ? first.locality : undefined;
  return { country: first.country, region: first.region, county, locality };
}
