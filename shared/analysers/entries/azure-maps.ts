import type { Location } from "../../model/post.ts";
import type { Address, ServiceRequest } from "../../ports/services.ts";
import { serviceAnalyser } from "../analyser.ts";

const columns = ["country", "region", "county", "locality", "postal_code"] as const;

/** To about a metre. */
const rounded = (degrees: number): number => Math.round(degrees * 1e5) / 1e5;

/** Only a post's own coordinates on land have an address. */
const pointsOf = ({ lat, lon, place_basis }: Location): ServiceRequest<"places">[] =>
  place_basis === "coordinates" && lat !== undefined && lon !== undefined
    ? [{ lat: rounded(lat), lon: rounded(lon) }]
    : [];

/** What the address leaves out is kept from the offline place, unless that is in another country. */
export function completeAddress(address: Address, offline: Location): Address {
  const kept = (address.country ?? offline.country) === offline.country ? offline : {};
  return Object.fromEntries(columns.map((column) => [column, address[column] ?? kept[column]]));
}

export const azureMaps = serviceAnalyser(
  {
    name: "azure-maps",
    version: "2026-01-01",
    stage: "geocode",
    task: "places",
    refines: true,
    provider: "azure",
    columns,
  },
  {
    name: "places",
    subject: "point",
    reads: ["lat", "lon", "place_basis"],
    requestsOf: pointsOf,
    apply(place, resultOf) {
      const [address] = pointsOf(place).map(resultOf);
      return address ? completeAddress(address, place) : null;
    },
  },
);
