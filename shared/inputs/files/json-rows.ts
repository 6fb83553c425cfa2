import { LosslessNumber, stringify } from "lossless-json";
import type { Post } from "../../model/post.ts";
import { isObject, type Json, parseExactly, withParsed } from "../../platforms/json.ts";
import { pageOf, readDialect, readRecord } from "../../platforms/read.ts";
import { TableRow } from "../../platforms/table/row.ts";
import type { RecordReader, RecordSink } from "./chunker.ts";
import { type Grade, gradeOfList, gradeOfRow, hasAuthor, hasAuthorOrDate, RESULTS, unwrap } from "./json-wrappers.ts";
import { unlessPrivate } from "./mastodon-archive.ts";
import { type FileOptions, listed, NotPostsError } from "./member.ts";
import { areReplies, asReplies, REPLIES } from "./nested-replies.ts";
import { RowKeyer } from "./rows.ts";

/** How far into a JSON file to look for its first post. */
const MAX_SEARCHED = { records: 1000, bytes: 4 * 1024 * 1024 };
/** How many of a platform's records are looked at for a time and an author. */
const MAX_CHECKED = 200;

/** A row need not have a text: then it is a wrapper, or no post. */
type Found = TableRow | "platform" | "notice" | "unreadable";

/**
 * Stands between a JSON reader and the chunks. The first post tells whether the file is in a platform's dialect,
 * whose records then pass unparsed, or is a table written as JSON, whose rows need their keys.
 */
export class JsonRows implements RecordReader, RecordSink {
  private readonly sink: RecordSink;
  private readonly file: string;
  private readonly options: FileOptions;
  private readonly reader: RecordReader;
  private readonly rows: RowKeyer;
  private holds: "records" | "rows" | undefined;
  private searched = { records: 0, bytes: 0 };
  /** The fields of the first object that was no post. */
  private fields: readonly string[] | undefined;
  /** What the first of a platform's records have shown. */
  private readonly checked = { records: 0, posts: 0, time: false, author: false };

  constructor(sink: RecordSink, file: string, options: FileOptions, read: (rows: JsonRows) => RecordReader) {
    this.sink = sink;
    this.file = file;
    this.options = options;
    this.rows = new RowKeyer(sink, file, options);
    this.reader = read(this);
  }

  write(block: Buffer): void {
    this.reader.write(block);
  }

  end(cut: boolean): void {
    this.reader.end(cut);
    if (!this.holds) this.giveUp();
    this.rows.end();
    const { posts, time, author } = this.checked;
    if (posts > 0 && !time) this.warn(`${this.file}: its posts have no time, so they are in no timeline or trend.`);
    if (posts > 0 && !author) this.warn(`${this.file}: its posts name no author.`);
  }

  warn(message: string): void {
    this.sink.warn(message);
  }

  add(given: Buffer, line: number): void {
    const record = unlessPrivate(given);
    if (this.holds === "records") {
      this.check(record);
      this.sink.add(record, line);
      return;
    }
    const found = this.classify(record);
    const inner = found instanceof TableRow ? this.postsWithin(found, record) : [];
    const isRow = found instanceof TableRow && found.hasText;
    if (isRow || inner.length > 0) this.holds = "rows";
    if (found === "platform") this.check(record);
    if (inner.length > 0) for (const each of inner) this.add(toRecord(each), line);
    else if (isRow) this.rows.add(found, record, line);
    else this.rows.pass(record, line);
    if (this.holds === "rows") return;
    if (found instanceof TableRow) this.fields ??= found.names;
    this.searched.bytes += record.length;
    const givesUp = ++this.searched.records >= MAX_SEARCHED.records || this.searched.bytes >= MAX_SEARCHED.bytes;
    if (found === "platform" || found === "notice") this.holds = "records";
    else if (givesUp) this.giveUp();
  }

  /** Whether the record is a post beyond doubt, or wraps some. */
  holdsPosts(record: Buffer): boolean {
    const found = this.classify(record);
    if (gradeOf(found) === "post") return true;
    return found instanceof TableRow && unwrap(parsed(record), this.grade, () => false).length > 0;
  }

  private check(record: Buffer): void {
    const { checked } = this;
    if ((checked.time && checked.author) || checked.records++ >= MAX_CHECKED) return;
    for (const reading of readRecord(record.toString(), this.options)) {
      if (reading.kind !== "post") continue;
      checked.posts++;
      checked.time ||= reading.post.created_at !== undefined;
      checked.author ||= (reading.post.author ?? reading.post.author_id) !== undefined;
    }
  }

  /** Rows must not reach the archive without their keys, or a replay with `--map` would count them a second time. */
  private giveUp(): void {
    this.holds = "records";
    if (!this.fields) return;
    this.options.watcher?.onNoText(this.fields);
    throw new NotPostsError(
      `${this.file} is JSON with no posts in a known form and no field of post text (it has: ${listed(this.fields)}). ` +
        "Name the field with --map text=FIELD.",
    );
  }

  private classify(record: Buffer): Found {
    try {
      return withParsed(record.toString(), (value) => this.classifyValue(value));
    } catch {
      // The pipeline rejects it, with its cause.
      return "unreadable";
    }
  }

  private classifyValue(value: unknown): Found {
    if (!isObject(value)) return Array.isArray(value) ? "platform" : "unreadable";
    const row = () => TableRow.of(value, this.options.map);
    const page = pageOf(value);
    if (page) {
      // Scrapers too put tweets under `data`, with fields of their own that X's reader would pass over.
      const isBare = page.source === "twitter" && Array.isArray(value.data) && !value.includes && !value.meta;
      return isBare && this.classifyValue(page.entries[0]) instanceof TableRow ? row() : "platform";
    }
    // In pandas' default layout each of a tweet's fields is an object of that column's cells.
    const reading = isObject(value.text ?? value.full_text) ? undefined : readDialect(value, this.options);
    if (!reading) return isObject(value.tattletale) ? "platform" : row();
    if (reading.kind !== "post") return reading.kind === "rejected" ? "unreadable" : "notice";
    const { post } = reading;
    return post.source === "twitter" && !(post.created_at && post.author) && tellsMore(row(), post)
      ? row()
      : "platform";
  }

  private readonly grade = (entry: Json): Grade => gradeOf(this.classify(toRecord(entry)));

  /** What to read in the record's place: the posts that it only wraps, or itself and then the replies within it. */
  private postsWithin(row: TableRow, record: Buffer): Json[] {
    const isPost = hasAuthorOrDate(row);
    const hasList = (isNamed: (name: string) => boolean) =>
      row.values.some(
        (value, at) =>
          Array.isArray(value) && isNamed(row.names[at] ?? "") && gradeOfList(value, this.grade) === "post",
      );
    if (!row.hasText) {
      // What has an author or a date is more likely a post in an unknown form, and its bare texts only parts of it.
      return unwrap(parsed(record), this.grade, (path) => !isPost || RESULTS.test(path));
    }
    const isStatusLine = !hasAuthor(row) && row.nameOf("text").toLowerCase() === "message";
    const mayHoldReplies = row.values.some(
      (value, at) => Array.isArray(value) && value.length > 0 && REPLIES.test(row.names[at] ?? ""),
    );
    const withReplies = !isStatusLine && mayHoldReplies ? this.withRepliesApart(parsed(record), row) : [];
    if (withReplies.length > 0) return withReplies;
    const isWrapper = !hasAuthor(row) && hasList((name) => !isPost || RESULTS.test(name));
    return isWrapper ? unwrap(parsed(record), this.grade, () => false) : [];
  }

  private withRepliesApart(post: Json, row: TableRow): Json[] {
    const replies = Object.entries(post).flatMap(([name, value]) => {
      const entries = REPLIES.test(name) && Array.isArray(value) ? asReplies(value, name, row) : [];
      if (!areReplies(name, gradeOfList(entries, this.grade))) return [];
      delete post[name];
      return entries;
    });
    return replies.length > 0 ? [post, ...replies] : [];
  }
}

function gradeOf(found: Found): Grade {
  if (!(found instanceof TableRow)) return found === "platform" ? "post" : undefined;
  return gradeOfRow(found);
}

/** X's field names are common ones, so other JSON can pass for a tweet and lose its author or date that way. */
const tellsMore = (row: TableRow, post: Post): boolean =>
  row.hasText && Boolean((!post.created_at && row.when()) || (!post.author && row.cell("author")));

const parsed = (record: Buffer): Json =>
  parseExactly(record.toString(), (digits) => new LosslessNumber(digits)) as Json;

const toRecord = (value: Json): Buffer => Buffer.from(stringify(value) as string);
