// A post at each step of the pipeline. Its fields are defined in `columns.ts`.
import { COLUMN_LIST, type FieldsFrom } from "./columns.ts";

export type { Kind, NamedEntity, PlaceBasis, Sentiment } from "./columns.ts";
export { KINDS, PLACE_BASES, SENTIMENTS } from "./columns.ts";
export type { Source } from "./sources.ts";

/** What a platform's reader takes from a record. */
export type Post = FieldsFrom<"record">;
export type Mood = FieldsFrom<"mood">;
export type Location = FieldsFrom<"location">;
export type TextFeatures = FieldsFrom<"text">;

export type EnrichedPost = Post & Partial<Mood> & Location & TextFeatures;

/** A place that the author tagged. */
export interface TaggedPlace {
  /** The platform's word for its size: poi, neighborhood, city, admin or country. */
  type?: string;
  name?: string;
  fullName?: string;
  /** ISO 3166-1 alpha-2. */
  country?: string;
  box?: [west: number, south: number, east: number, north: number];
}

/** Everything in a record that says where it was written. */
export interface PlaceHints {
  point?: { lat: number; lon: number };
  place?: TaggedPlace;
  /** What a tagged place was found to lie in, for an exported post, which no longer has the place itself. */
  area?: Pick<Location, "region" | "county" | "locality"> & { country: string };
  profile?: string;
}

/**
 * A post with what the analysers found. It is compiled to one object literal that names every column, so that all posts
 * have one hidden class in V8: building and writing them then takes half the time that it does with `Object.assign`.
 * It is marked as pure so that the dashboard's bundle drops it: the page's security policy refuses compiled code.
 */
export const withFindings = /* @__PURE__ */ new Function(
  "record, mood, location, text",
  `return { ${COLUMN_LIST.map(({ name, from }) => `${name}: ${from}?.${name}`).join(", ")} };`,
) as <Features extends Partial<TextFeatures>>(
  record: Post,
  mood: Partial<Mood> | null,
  location: Location | null,
  text: Features,
) => Post & Partial<Mood> & Location & Features;
