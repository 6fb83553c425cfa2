import { attempt } from "../../model/findings.ts";
import { analyser } from "../analyser.ts";

export const geocoder = analyser({
  name: "places",
  version: "2",
  stage: "geocode",
  task: "places",
  columns: ["lat", "lon", "country", "region", "county", "locality", "place_basis"],
  accuracy: [
    { measure: "country of a point", percent: 99.6, data: "airfields", size: 2178 },
    { measure: "country of a profile, when it gives one", percent: 95.8, data: "Twitter profiles", size: 392 },
  ],
  async analyse(posts) {
    const { locate } = await import("../places/locate.ts");
    return posts.map((hints) => attempt(() => locate(hints)));
  },
});
