// Whether a table's row is a repost, a reply or a quote, and of what.

import type { Reference } from "../draft.ts";
import { objects } from "../json.ts";
import { TWEET_LINK } from "../twitter/snowflake.ts";
import { flagCell, handleCell, idCell, idOf, isRoundedId, plainId } from "./cells.ts";
import { literalCell } from "./literals.ts";
import { asText, type TableRow } from "./row.ts";

/** The first that a row is decides its kind. */
const KINDS = ["repost", "reply", "quote"] as const;

const FIELDS = {
  repost: { id: "repost_id", flag: "is_repost", author: "repost_author" },
  reply: { id: "reply_id", flag: "is_reply", author: "reply_author" },
  quote: { id: "quote_id", flag: "is_quote", author: "quote_author" },
} as const;

const SPELLINGS = {
  repost: /^(?:repost|retweet)(?:ed)?$/i,
  reply: /^(?:reply|replied.?to)$/i,
  quote: /^quoted?(?:.?tweet)?$/i,
};

const LONGEST_HANDLE = 15;

const kindCell = (cell: string) => KINDS.find((kind) => SPELLINGS[kind].test(cell));

/** A column such as `quoted_tweet` may hold a flag or a text instead of an id or a link. */
export const postCell = (cell: string): string | undefined =>
  TWEET_LINK.exec(cell)?.[1] ?? (/\d/.test(cell) && !/\s/.test(cell) ? idCell(cell) : undefined);

const TWEEPY_REFERENCE = /<ReferencedTweet id=(?<id>\d+) type='?(?<type>\w+)/g;

/** v2's `referenced_tweets`, as JSON or as Python or Tweepy prints it. */
function referencesCell(cell: string): Reference | undefined {
  const entries = objects(
    cell.startsWith("[<") ? Array.from(cell.matchAll(TWEEPY_REFERENCE), ({ groups }) => groups) : literalCell(cell),
  );
  for (const kind of KINDS) {
    const entry = entries.find(({ type }) => kindCell(asText(type)) === kind);
    if (entry) return { kind, id: postCell(asText(entry.id)) };
  }
  return undefined;
}

/** A column whose name was only guessed at, such as `reply_to`, may as well hold a handle, a list or a flag. */
function referredId(row: TableRow, kind: Reference["kind"]): string | undefined {
  const field = FIELDS[kind].id;
  if (row.surelyHas(field)) return row.take(field, postCell);
  const isNamedId = /(?:id|uri)$/i.test(row.nameOf(field));
  return row.take(field, (cell) => {
    const id = /^[@[{]/.test(cell) ? undefined : postCell(cell);
    if (id === undefined || id === idOf(row) || (id === "1" && kind !== "reply")) return undefined;
    return isNamedId || /^\d+$/.test(id) || id.length > LONGEST_HANDLE ? id : undefined;
  });
}

/** Scrapers that see only the page know whom a post answers, and not which post. */
function replyToSomeone(row: TableRow): Reference | undefined {
  if (row.columns.layout || row.surelyHas("reply_id") || row.has("is_reply") || row.surelyHas("kind")) return undefined;
  const author = row.take("reply_author", handleCell) ?? row.take("reply_id", (cell) => /^@([\w.-]+)$/.exec(cell)?.[1]);
  return author === undefined ? undefined : { kind: "reply", author };
}

function fromOwnColumns(row: TableRow): Reference | undefined {
  for (const kind of KINDS) {
    const fields = FIELDS[kind];
    if (!row.has(fields.id) && !row.has(fields.flag)) continue;
    const id = referredId(row, kind);
    // An id that a spreadsheet has rounded still says that there is such a post.
    const cell = id ? undefined : row.cell(fields.id);
    const isMarked = row.take(fields.flag, flagCell) || (cell !== undefined && isRoundedId(plainId(cell)));
    if (id || isMarked) return { kind, id, author: row.take(fields.author, handleCell) };
  }
  return undefined;
}

export function referenceOf(row: TableRow): Reference | undefined {
  const named = row.take("kind", (cell) => (/^post$/i.test(cell) ? "post" : kindCell(cell)));
  const found = fromOwnColumns(row) ?? row.take("references", referencesCell) ?? replyToSomeone(row);
  if ((named === "post" && found) || !row.surelyHas("kind")) row.keep("kind");
  if (named && named !== "post") {
    if (found && found.kind !== named) for (const end of ["id", "author"] as const) row.keep(FIELDS[found.kind][end]);
    const same = found?.kind === named ? found : undefined;
    return {
      kind: named,
      id: row.take("refers_to", postCell) ?? same?.id,
      author: row.take("refers_to_author", handleCell) ?? same?.author,
    };
  }
  return found;
}
