// A row's text, and the hashtags and links that go with it.
import type { Words } from "../draft.ts";
import { label } from "../fields.ts";
import { isObject } from "../json.ts";
import { tagsAndLinks, tagsAndLinksIn } from "../text.ts";
import { expandedLinks } from "../twitter/tweet.ts";
import { flagCell, listCell } from "./cells.ts";
import type { Field } from "./columns.ts";
import { textCell } from "./literals.ts";
import { withoutMarkup } from "./markup.ts";
import type { TableRow } from "./row.ts";

/** How Twitter ends a text that it has cut to 140 characters, and how its pages end one that a scraper did not open. */
const looksCut = (text: string): boolean =>
  text.length >= 110 && /(?:… https:\/\/t\.co\/\w+|(?:…|\.\.\.|\n) ?Show more)$/.test(text.slice(-40));

const LINK_LENGTH = 25;
const ENDING = /\s*(?:…|\.\.\.)?(?:\s*https:\/\/t\.co\/\w+|\s*Show more)*$/;

/** Whether `short` is the start of `whole`. Links and mentions may be spelt differently further on. */
function isCutFrom(short: string, whole: string): boolean {
  const stem = short.slice(0, -100) + short.slice(-100).replace(ENDING, "");
  if (whole.length <= stem.length || stem.length < (stem === short ? 80 : 10)) return false;
  return whole.startsWith(stem.slice(0, 80));
}

/** Of two text columns, the one that is whole. The other is dropped only if it is the same text or a cut copy of it. */
function textFieldOf(row: TableRow): Field {
  if (!row.has("whole_text") && !row.has("second_text")) return "text";
  const { layout } = row.columns;
  const other = row.cell("whole_text") === undefined ? "second_text" : "whole_text";
  const [text, second] = [textCell(row.raw("text")), textCell(row.raw(other))];
  if (row.cell("whole_text") === undefined) row.use("whole_text");
  if (row.cell(other) === undefined) return "text";
  // Some versions of Scweet put the author's name and the date in `Text`.
  if (layout === "scweet") return /\n@\w+\s+·/.test(text) ? other : "text";
  // minet adds the quoted post and the pictures' addresses to `text`.
  if (layout === "minet" || isCutFrom(text, second) || (other === "whole_text" && text === second)) {
    row.use("text");
    return other;
  }
  if (other === "second_text") return "text";
  // Some scrapers' `fullText` is X's old field, which stops at 280 characters.
  if (text.length < second.length + LINK_LENGTH || !isCutFrom(second, text)) return other;
  row.use(other);
  return "text";
}

export function wordsOf(row: TableRow): Words {
  const truncated = row.take("truncated", flagCell);
  const field = textFieldOf(row);
  row.use(field);
  const mayBeCut = field === "text" && row.cell("whole_text") === undefined;
  const isCut = mayBeCut && (truncated ?? (row.columns.layout !== "twarc" && looksCut(textCell(row.raw(field)))));
  return wordsIn(row, field, ["whole_urls", "urls"], isCut);
}

/** The text of the post that a row reposts. */
export function originalOf(row: TableRow): Words | undefined {
  const field = (["repost_text", "repost_short_text"] as const).find((each) => row.take(each, () => true));
  if (field === undefined) return undefined;
  const isCut = field === "repost_short_text" && looksCut(textCell(row.raw(field)));
  return wordsIn(row, field, ["repost_whole_urls", "repost_urls", "urls"], isCut);
}

/** Some tables have a count or a flag under the name `hashtags` or `urls`. */
const marksCell = (cell: string, separators?: RegExp): unknown[] | undefined =>
  /^(?:[\d.]+|true|false)$/i.test(cell) ? undefined : listCell(textCell(cell), separators);

/** The links are those of the first of `linkFields` that the row fills. */
function wordsIn(row: TableRow, field: Field, linkFields: Field[], truncated: boolean): Words {
  const cell = textCell(row.raw(field));
  const { text, links: inMarkup } = withoutMarkup(
    row.columns.layout === "twarc" ? cell.replaceAll("\\n", "\n") : cell,
    row.nameOf(field),
  );
  const found = tagsAndLinksIn(text.replaceAll("&amp;", "&"));
  const tags = row.take("hashtags", marksCell)?.map((tag) => (isObject(tag) ? (tag.tag ?? tag.text) : tag)) ?? [];
  const linkField = linkFields.find((each) => row.cell(each)) ?? "urls";
  const links = row.take(linkField, (list) => marksCell(list, /[\s|]+|[,;](?=['"]?https?:)/));
  const urls = links && expandedLinks(links.map((link) => (isObject(link) ? link : { url: link })));
  const isLink = (url: unknown) => /^https?:/.test(String(url));
  if (urls && !urls.every(isLink)) row.keep(linkField);
  if (tags.length === 0 && !urls && inMarkup.length === 0) return { text, truncated, tagsAndLinks: found };
  return {
    text,
    truncated,
    tagsAndLinks: tagsAndLinks(
      [...found.hashtags, ...tags.map((tag) => label(tag)?.replace(/^#/, ""))],
      found.mentions,
      urls?.filter(isLink) ?? (inMarkup.length > 0 ? inMarkup : found.urls),
    ),
  };
}
