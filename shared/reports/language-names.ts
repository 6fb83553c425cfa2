import { lazy } from "../util/lazy.ts";
import { listed } from "../util/lists.ts";

const MOST_NAMED = 5;

const names = lazy(() => new Intl.DisplayNames("en", { type: "language" }));

/** A stored code is one that `normaliseLanguage` gave, but any other is shown as it is. */
export const nameOfLanguage = (code: string): string => (/^[a-z]{2,3}$/.test(code) && names().of(code)) || code;

/** Such as "English, Spanish and Thai". A long list ends with how many more there are. */
export function languagesInWords(codes: readonly string[]): string {
  const named = codes.slice(0, codes.length > MOST_NAMED + 1 ? MOST_NAMED : undefined).map(nameOfLanguage);
  const more = codes.length > named.length ? [`${codes.length - named.length} more`] : [];
  return listed([...named, ...more]);
}
