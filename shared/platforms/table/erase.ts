// A row may describe other posts and people beside its own: in columns that share a prefix (`quoted_text`,
// `quoted_screen_name`), in nested fields, or in a cell that holds JSON or a printed Python object. Each is a section.
import type { Post } from "../../model/post.ts";
import { type Remains, remainsOf } from "../copies.ts";
import { digits } from "../fields.ts";
import { isObject, type Json, parseToRewrite, rewriteJson } from "../json.ts";
import type { ShouldErase } from "../platform.ts";
import type { PostIdentity } from "../reading.ts";
import { handleCell, idCell } from "./cells.ts";
import { literalCell } from "./literals.ts";
import { postCell } from "./references.ts";

/** The words that end a section's prefix, with how the row stands to that post. `refers to` is as the row's kind says. */
const PREFIXES: [RegExp, Post["kind"] | "own kind"][] = [
  [/(?<!\bis) quoted?$/, "quote"],
  [/(?<!\bis) (?:retweet(?:ed)?|reposted)$/, "repost"],
  [/ (?:repl(?:y|ied) to|parent)$/, "reply"],
  [/ refers to$/, "own kind"],
];

/** What a cell is, by the rest of its name. The first that fits decides. */
const ROLES = {
  /** The row's own counts, and what a list of references needs to be read. */
  keep: /^(?:count|type)$/,
  id: /^(?:status|tweet|post)?(?:id|idstr|uri)$/,
  link: /^(?:status|tweet|post)?(?:url|link)?$/,
  author_id: /^(?:status|tweet|post)?(?:user|author|account|tweetby)(?:id|idstr|did)$/,
  author: /^(?:status|tweet|post)?(?:user|author|account|tweetby)?(?:screenname|username|handle|user|author)$/,
  text: /text$|content$|body$/,
  other: /^/,
};

type Role = keyof typeof ROLES;

interface Cell {
  text: string;
  erase(): void;
}

interface Section {
  prefix: string;
  relation?: Post["kind"] | "own kind";
  /** Whether it is about the post that the row itself refers to, and not one that a copy refers to. */
  isOutermost: boolean;
  cells: (Cell & { role: Role })[];
}

/** ` quoted screen name` for `quoted_screen_name` and for `quotedScreenName`. */
const wordsOf = (name: string): string[] =>
  name.match(/\p{Lu}?[\p{Ll}\p{N}]+|[\p{L}\p{N}]+|\./gu)?.map((word) => word.toLowerCase()) ?? [];

/** A cell belongs to a section for each prefix of its name that ends at a dot or at one of `PREFIXES`. */
function sectionsOfName(name: string): { prefix: string; role: Role; relation: Section["relation"] }[] {
  const words = wordsOf(name);
  return words.flatMap((word, at) => {
    const prefix = ` ${words
      .slice(0, at + 1)
      .filter((each) => each !== ".")
      .join(" ")}`;
    const relation = PREFIXES.find(([ending]) => ending.test(prefix))?.[1];
    if (word === "." || (!relation && words[at + 1] !== ".")) return [];
    const rest = words
      .slice(at + 1)
      .join("")
      .replaceAll(".", "");
    const role = (Object.keys(ROLES) as Role[]).find((each) => ROLES[each].test(rest)) ?? "other";
    return { prefix, role, relation };
  });
}

const MAX_REMEMBERED = 10_000;
const remembered = new Map<string, ReturnType<typeof sectionsOfName>>();

function parsedCell(cell: string): unknown {
  if (!/^\s*(?:\[\s*)?\{/.test(cell)) return undefined;
  try {
    return parseToRewrite(cell);
  } catch {
    return literalCell(cell);
  }
}

function sectionsOf(row: Json): Section[] {
  const sections = new Map<string, Section>();

  function add(name: string, cell: Cell): void {
    if (remembered.size >= MAX_REMEMBERED) remembered.clear();
    if (!remembered.has(name)) remembered.set(name, sectionsOfName(name));
    for (const { prefix, role, relation } of remembered.get(name) ?? []) {
      const isOutermost = /^(?: in)? \w+(?: to)?$/.test(prefix);
      const section = sections.get(prefix) ?? { prefix, relation, isOutermost, cells: [] };
      sections.set(prefix, section);
      section.cells.push({ ...cell, role });
    }
  }

  /** `save` writes a change back into the cell that `holder` was parsed from. */
  function walk(holder: Json, path: string, save: () => void): void {
    for (const [field, given] of Object.entries(holder)) {
      if ((given ?? "") === "" || (holder === row && field === "tattletale")) continue;
      const parsed = typeof given === "string" ? parsedCell(given) : undefined;
      const value = parsed ?? given;
      const saveInner = (): void => {
        if (parsed) holder[field] = rewriteJson(parsed);
        save();
      };
      const hasParts = Array.isArray(value) ? value.some(isObject) : isObject(value) && digits(value) === undefined;
      // A stored or exported post has its row's other columns in `extra`.
      const inner = holder === row && field === "extra" ? "" : `${path}${field}.`;
      if (hasParts) walk(value as Json, inner, saveInner);
      else {
        const erase = (): void => {
          // The row keeps its columns, since they tell its layout.
          if (holder === row) holder[field] = "";
          else delete holder[field];
          save();
        };
        add(path + field, { text: typeof value === "string" ? value.trim() : (digits(value) ?? ""), erase });
      }
    }
  }

  walk(row, "", () => undefined);
  return [...sections.values()];
}

/** The roles of the cells that may stay, if the section must be erased. */
function rolesToKeep(section: Section, own: PostIdentity, shouldErase: ShouldErase): Role[] | undefined {
  const first = (role: Role, read: (text: string) => string | undefined): string | undefined =>
    section.cells.flatMap((cell) => (cell.role === role && cell.text && read(cell.text)) || []).at(0);
  const relation = section.relation === "own kind" ? own.kind : section.relation;
  // Once a row is read, the id and author of what it refers to are no longer among its other columns.
  const referred = section.isOutermost && relation === own.kind ? own : {};
  const id = first("id", postCell);
  const linked = id ? undefined : first("link", postCell);
  const author = first("author", handleCell) ?? referred.refers_to_author;
  const accountId = first("author_id", idCell);
  const isProfile = !relation && !accountId && !first("text", String) && author !== undefined;
  const identity: Remains = isProfile
    ? { author, author_id: id }
    : { id: id ?? linked ?? referred.refers_to, author, author_id: accountId };

  const cells =
    own.key && relation ? { place: own.key + section.prefix, id: identity.id, text: first("text", String) } : undefined;
  // The ids in a row of no platform mean nothing outside its file.
  const left = remainsOf({ ...(own.source === "table" ? { author } : identity), cells }, shouldErase);
  if (!left) return undefined;
  // Whom a post answers or mentions is part of what its own author wrote.
  const keepsAuthor = isProfile || relation === "reply" || (left.author ?? left.author_id) !== undefined;
  return ["keep", linked ? "link" : "id", ...(keepsAuthor ? (["author", "author_id"] as const) : [])];
}

/** The `extra` of the stored post that a row belongs to, which has the cells of all its loads. */
export interface StoredCells {
  storedExtra?: string;
}

const NAMING_ROLES: readonly Role[] = ["id", "link", "author", "author_id"];

/** A later load may bring `quoted_text` without the columns that say whose it is. The stored post has those. */
function withNames(section: Section, { storedExtra }: StoredCells): Section {
  if (!storedExtra || section.cells.some(({ role }) => NAMING_ROLES.includes(role))) return section;
  const stored = sectionsOf({ extra: storedExtra }).find(({ prefix }) => prefix === section.prefix);
  const names = stored?.cells.filter(({ role }) => NAMING_ROLES.includes(role)) ?? [];
  return { ...section, cells: [...section.cells, ...names] };
}

/** Empties the cells that describe posts and people that must be erased, in place. `own` is the post that the row holds. */
export function eraseFromRow(row: Json, shouldErase: ShouldErase, own: PostIdentity & StoredCells = {}): boolean {
  const erasable = sectionsOf(row).flatMap((section) => {
    const kept = rolesToKeep(withNames(section, own), own, shouldErase);
    return kept ? section.cells.filter(({ role }) => !kept.includes(role)) : [];
  });
  for (const cell of erasable) cell.erase();
  // minet copies the quoted post into `text`, after the author's own words.
  if (erasable.length > 0 && "quoted_uri" in row && "original_text" in row) row.text = row.original_text;
  return erasable.length > 0;
}

/** The fields of a stored post that can describe someone other than its author. */
export type Holdings = Pick<Post, "refers_to_author" | "extra">;

/** What those fields become, or nothing if they stay as they are. */
export function eraseFromPost(post: Holdings & PostIdentity, shouldErase: ShouldErase): Holdings | undefined {
  if (!post.extra && post.kind !== "quote") return undefined;
  const { source, refers_to, refers_to_author, extra } = post;
  const row = { refers_to, refers_to_author, extra };
  if (!eraseFromRow(row, (identity) => shouldErase({ ...identity, source }), post)) return undefined;
  const left = {
    refers_to_author: row.refers_to_author || undefined,
    extra: row.extra === "{}" ? undefined : row.extra,
  };
  return left.refers_to_author === refers_to_author && left.extra === extra ? undefined : left;
}
