import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { locate } from "../../shared/analysers/places/locate.ts";

const path = (hints) => {
  const { country, region, locality } = locate(hints) ?? {};
  return [country, region, locality].filter(Boolean).join("/");
};

describe("a point", () => {
  test("gets every level, and keeps its coordinates", () => {
    expect(locate({ point: { lat: 41.88, lon: -87.63 }, place: { country: "FR" }, profile: "Paris" })).toEqual({
      lat: 41.88,
      lon: -87.63,
      country: "US",
      region: "Illinois",
      county: "Cook",
      locality: "Chicago",
      place_basis: "coordinates",
    });
  });

  test.each([
    [-22.57, 17.08, "NA/Khomas Region/Windhoek"],
    [42.33, -83.05, "US/Michigan/Detroit"],
    [42.3, -83.02, "CA/Ontario/Windsor"],
    [-26.5, 128.5, "AU/Western Australia"],
    [18.45, -66.08, "PR/San Juan/San Juan"],
    [28.12, -15.43, "ES/Canary Islands/Las Palmas de Gran Canaria"],
    [-80, 10, "AQ"],
  ])("at %d,%d is in %s", (lat, lon, expected) => {
    expect(path({ point: { lat, lon } })).toBe(expected);
  });

  test("tells a city from the county of the same name", () => {
    expect(locate({ point: { lat: 39.3, lon: -76.61 } }).county).toBe("Baltimore City");
    expect(locate({ point: { lat: 39.5, lon: -76.65 } }).county).toBe("Baltimore");
  });

  test.each([
    ["Middleton Reef", -29.46, 159.1, "AU"],
    ["Rockall", 57.596, -13.687, "GB"],
    ["Rocas Atoll", -3.86, -33.81, "BR"],
  ])("on %s, an islet with no town, has a country", (_, lat, lon, country) => {
    expect(locate({ point: { lat, lon } })).toMatchObject({ country, place_basis: "coordinates" });
  });

  test.each([
    [30, -40],
    [56, 3],
    [-5, 112],
    [25, -90],
    [-12, -145],
    [-7.5, 54.5],
  ])("at sea (%d,%d) has no place", (lat, lon) => {
    expect(locate({ point: { lat, lon }, profile: "London" })).toEqual({ lat, lon });
  });

  test("at 0,0 or off the globe is no point", () => {
    expect(locate({ point: { lat: 0, lon: 0 } })).toBeUndefined();
    expect(locate({ point: { lat: 95, lon: Number.NaN }, profile: "Kenya" })).toEqual({
      country: "KE",
      place_basis: "profile",
    });
  });

  test("anywhere on the globe gets a country code or none", () => {
    const degrees = (most) => fc.double({ min: -most, max: most, noNaN: true });
    fc.assert(
      fc.property(degrees(90), degrees(180), (lat, lon) =>
        /^(?:[A-Z]{2})?$/.test(locate({ point: { lat, lon } })?.country ?? ""),
      ),
      { seed: 1, numRuns: 500 },
    );
  });
});

describe("a tagged place", () => {
  test.each([
    [{ type: "country", name: "France", country: "FR", box: [-5, 41, 9.5, 51] }, "FR"],
    [
      { type: "admin", name: "Texas", fullName: "Texas, USA", country: "US", box: [-106.6, 25.8, -93.5, 36.5] },
      "US/Texas",
    ],
    [{ type: "admin", name: "Somewhere Wide", country: "US", box: [-110, 30, -80, 45] }, "US"],
    [{ type: "city", name: "München", country: "DE", box: [11.36, 48.06, 11.72, 48.25] }, "DE/Bavaria/Munich"],
    [{ type: "city", name: "Portland", fullName: "Portland, ME", country: "US" }, "US/Maine/Portland"],
    [{ type: "poi", name: "Paris Café", country: "US", box: [-87.63, 41.88, -87.63, 41.88] }, "US/Illinois/Chicago"],
    [{ type: "poi", name: "Boston", country: "US" }, "US"],
    [{ type: "city", name: "Nowhere", country: "gb", box: [0, 0, 0, 0] }, "GB/Nowhere"],
    [{ fullName: "Leeds, England" }, "GB/England/Leeds"],
  ])("%j is %s, with no coordinates", (place, expected) => {
    expect(path({ place, profile: "Tokyo" })).toBe(expected);
    expect(locate({ place })).toMatchObject({ place_basis: "place" });
    expect(locate({ place })).not.toHaveProperty("lat");
  });
});

describe("a profile", () => {
  test.each([
    ["Paris", "FR/Île-de-France/Paris"],
    ["paris, tx", "US/Texas/Paris"],
    ["Saint Louis, Mo. USA", "US/Missouri/St. Louis"],
    ["Perth, WA", "AU/Western Australia/Perth"],
    ["Tbilisi, Georgia", "GE/Tbilisi/Tbilisi"],
    ["New York, USA", "US/New York"],
    ["Washington", "US"],
    ["Springfield, USA", "US"],
    ["Chicago, IL ✈ Austin, TX", "US"],
    ["Tiny Example Creek, NC", "US/North Carolina"],
    ["Deutschland", "DE"],
    ["Москва", "RU/Moscow/Moscow"],
    ["新潟県", "JP/Niigata"],
    ["ÜT: 41.88,-87.63", "US/Illinois/Chicago"],
  ])("%s is %s, with no coordinates", (profile, expected) => {
    expect(path({ profile })).toBe(expected);
    expect(locate({ profile })).not.toHaveProperty("lat");
  });

  test.each([
    "Earth",
    "Paradise",
    "SA PUSO MO",
    "ÜT: 40.7",
    "Hell",
    "ask me",
    "OK",
    "Georgia",
    "London & Lisbon",
    "cold turkey",
    "Michael Jordan fan",
    "the North",
    "constructor",
    "https://example.org/paris",
    " ",
  ])("%j names no one place", (profile) => {
    expect(locate({ profile })).toBeUndefined();
  });
});
