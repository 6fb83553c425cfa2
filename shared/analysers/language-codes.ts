import { lazy } from "../util/lazy.ts";

// ISO's codes for "undetermined", "no language" and the like; Twitter's own (qme, qht…) lie in the private range.
const NO_LANGUAGE = /^(?:und|zxx|mul|mis|art|q[a-t][a-z])$/;
const TAG = /^([a-z]{2,3})(?:[-_][a-z0-9]{1,8}){0,4}$/;

// Where Unicode's canonical code is not the one that platforms use.
const PREFERRED = new Map([
  ["fil", "tl"],
  ["nb", "no"],
]);

const names = lazy(() => new Intl.DisplayNames("en", { type: "language", fallback: "none" }));
const known = new Map<string, string | undefined>();
let codesByName: Map<string, string> | undefined;

function fromCode(code: string): string | undefined {
  if (NO_LANGUAGE.test(code)) return undefined;
  const { language } = new Intl.Locale(code);
  return names().of(language) === undefined ? undefined : (PREFERRED.get(language) ?? language);
}

function* twoLetterCodes(): Generator<string> {
  const letters = "abcdefghijklmnopqrstuvwxyz";
  for (const first of letters) for (const second of letters) yield first + second;
}

function fromName(name: string): string | undefined {
  codesByName ??= new Map(
    [...twoLetterCodes()].flatMap((code) => {
      const language = fromCode(code);
      return language ? [[names().of(code)?.toLowerCase() ?? code, language] as const] : [];
    }),
  );
  return codesByName.get(name);
}

/**
 * The lower-case ISO 639 code for a tag (`en-GB`, `eng`, the legacy `in`) or a language's English name.
 * Undefined for what names no language, such as `und`.
 */
export function normaliseLanguage(tag: string | undefined): string | undefined {
  if (tag !== undefined && known.has(tag)) return known.get(tag);
  const written = tag?.trim().toLowerCase();
  if (!written) return undefined;
  const code = TAG.exec(written)?.[1];
  if (code === undefined) return fromName(written);
  if (!known.has(code)) known.set(code, fromCode(code));
  return known.get(code);
}
