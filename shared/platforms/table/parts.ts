// How a row's columns line up with the post that was read from it.
import type { Post } from "../../model/post.ts";
import type { Part } from "../../model/row-columns.ts";
import type { PostReading } from "../reading.ts";
import type { Columns, Field } from "./columns.ts";
import type { TableRow } from "./row.ts";

const TAGGED_PLACE: Field[] = ["place", "place_name", "place_type", "place_box", "place_corners", "country"];

/** The fields whose columns supply each part. */
const SUPPLIERS = Object.entries({
  id: [],
  url: ["url"],
  created_at: ["created_at"],
  author: ["author"],
  author_id: ["author_id"],
  author_location: ["author_location"],
  author_followers: ["author_followers"],
  reference: ["kind", "references", "is_repost", "repost_id", "is_reply", "reply_id", "is_quote", "quote_id"],
  thread_id: ["thread_id"],
  likes: ["likes"],
  reposts: ["reposts"],
  replies: ["replies"],
  urls: ["urls", "whole_urls"],
  channel: ["channel"],
  place: [...TAGGED_PLACE, "lat", "lon_lat", "named_point", "lat_lon", "author_location"],
} satisfies Record<Part, Field[]>) as [Part, Field[]][];
const PARTS = SUPPLIERS.map(([part]) => part);

const remembered = new WeakMap<Columns, Set<Part>>();

function suppliedParts(row: TableRow): Set<Part> {
  let parts = remembered.get(row.columns);
  if (!parts) {
    parts = new Set(SUPPLIERS.filter(([, fields]) => fields.some((field) => row.has(field))).map(([part]) => part));
    remembered.set(row.columns, parts);
  }
  return parts;
}

/** The parts of the post that the row has a column for, or that it tells in some other way. */
export function partsOf(row: TableRow, post: Post): Part[] {
  const isTold: Partial<Record<Part, boolean>> = {
    id: !post.id.startsWith("row-"),
    // A platform makes the link from the author's name.
    url: post.url !== undefined && post.author !== undefined,
    created_at: post.created_at !== undefined,
    // A post's id or link can show these.
    author: post.author !== undefined,
    reference: post.source !== "twitter" && post.refers_to !== undefined,
    thread_id: post.source !== "twitter" && post.thread_id !== undefined,
    channel: post.channel !== undefined,
  };
  const supplied = suppliedParts(row);
  return PARTS.filter((part) => supplied.has(part) || isTold[part]);
}

/** Leaves in `extra` the cells that were read but that no field of the post shows, such as a repost's likes. */
export function keepUnshownCells(row: TableRow, { post }: PostReading): void {
  // A tagged place is only a clue to where the post was written.
  for (const field of TAGGED_PLACE) row.keep(field);
  // It stays under its own heading too, by which its owner knows it.
  row.keep("channel");
  for (const field of ["likes", "reposts", "replies", "thread_id", "author_location"] as const)
    if (post[field] === undefined) row.keep(field);
}
