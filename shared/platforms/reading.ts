import type { PlaceHints, Post, Source } from "../model/post.ts";
import type { RowColumns } from "../model/row-columns.ts";

/** A Bluesky account's handle at some time. */
export interface HandleSighting {
  did: string;
  handle: string;
  /** Milliseconds since 1970, no later than when it was seen. 0 if only someone else's post says so. */
  at: number;
}

export interface PostReading {
  kind: "post";
  /** The post store's key: a source, a colon, and what tells the post from that source's others. */
  key: string;
  post: Post;
  hints?: PlaceHints;
  /** Those that the record shows. Left out, the post's own `author` and `author_id` are the only sighting. */
  handles?: HandleSighting[];
  /** Milliseconds since 1970 that order a post's edits. Left out for a post that is not an edit. */
  editedAt?: number;
  /** Set for a table's row. */
  row?: {
    columns: RowColumns;
    isExported: boolean;
    /** Its language column may hold the account's setting, and not the platform's tag for the text. */
    doubtsLanguage: boolean;
  };
}

export type Notice =
  | { type: "delete"; key: string }
  /** A deleted account: `accountId` is its posts' `author_id`. */
  | { type: "delete-account"; accountId: string }
  | { type: "identity"; handles: HandleSighting[] }
  /** Twitter's limit notice: the running total of posts withheld since its connection opened. */
  | { type: "limit"; withheld: number; at?: string }
  /** A request archived by `forget`. It names people and posts only by their hashes. */
  | { type: "forget"; bans: string[]; keys: string[] }
  /** Stands where a deleted post was in the archive. */
  | { type: "erased" }
  | { type: "other" };

/** A cause never quotes a post's text, since causes outlive `forget`. */
export type Reading = PostReading | { kind: "notice"; notice: Notice } | { kind: "rejected"; cause: string };

/** What a record says about a post that it holds, enough to tell whether that post must be erased. */
export interface PostIdentity
  extends Partial<Pick<Post, "id" | "author" | "author_id" | "kind" | "refers_to" | "refers_to_author">> {
  /** Left out for a copy inside another post (a quoted or reposted original, `includes`), and for a bare profile. */
  key?: string;
  /** Left out for a record that cannot be read, which may be any platform's. */
  source?: Source;
  /** For a copy in a table's row. `place` names the row's post and the columns; `id` may mean nothing outside the file. */
  cells?: { place: string; id?: string; text?: string };
}
