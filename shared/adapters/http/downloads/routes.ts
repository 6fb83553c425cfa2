// Files of the whole selection: its posts, a question's table and the report, by the code of `export`, `ask` and `report`.
import { type Context, Hono } from "hono";
import pLimit from "p-limit";
import { textAnalyser } from "../../../analysers/text/analyser.ts";
import { masker } from "../../../analysers/text/masker.ts";
import type { Ports } from "../../../ports/index.ts";
import { tableOf } from "../../../reports/export/answer.ts";
import { csv, withByteOrderMark } from "../../../reports/export/csv.ts";
import { refuseOverlargeSheet, xlsx } from "../../../reports/export/xlsx.ts";
import { parseFilter } from "../../../reports/filter.ts";
import { maskedAnswer } from "../../../reports/masked-answer.ts";
import { figure } from "../../../reports/notes.ts";
import { resolveRange } from "../../../reports/overview/range.ts";
import { written } from "../../../reports/overview/spans.ts";
import { parseChoice, parseYesNo } from "../../../reports/parse.ts";
import { prepareQuestion, QUESTIONS } from "../../../reports/questions.ts";
import { selectionOf } from "../../../reports/selection.ts";
import { readUnknownTimes } from "../../../storage/bookkeeping/gaps.ts";
import { loadSettings } from "../../../storage/settings.ts";
import { InputError, UsageError } from "../../../util/errors.ts";
import { lakeReader, queryOf } from "../lake-routes.ts";
import { masksFor } from "../masks.ts";
import { bodyFrom, type Content } from "./stream.ts";

const SHEET_FORMATS = ["csv", "xlsx"] as const;
export type SheetFormat = (typeof SHEET_FORMATS)[number];

const MEDIA_TYPES = {
  csv: "text/csv; charset=utf-8",
  xlsx: "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
  html: "text/html; charset=utf-8",
};

/** An answer is made in memory. */
const MOST_ANSWER_ROWS = 100_000;

const REPORT_TITLE = "What the posts say";

// Downloads queue apart from the pages' readings, which a slow one would otherwise hold up.
const inTurn = pLimit(2);

const fileOf = (format: SheetFormat, content: Content): Content =>
  format === "csv" ? withByteOrderMark(content) : content;

const headersOf = (name: string, format: keyof typeof MEDIA_TYPES, isMasked: boolean): Record<string, string> => ({
  "Content-Type": MEDIA_TYPES[format],
  "Content-Disposition": `attachment; filename="${name}${isMasked ? "-masked" : ""}.${format}"`,
});

// With no length given, a body that breaks off early could be sent as a short and complete one.
const CHUNKED = { "Transfer-Encoding": "chunked" };

export function downloadRoutes(ports: Ports): Hono {
  async function requestOf(context: Context) {
    const { limit: _, ...query } = queryOf(context);
    const range = written(await resolveRange(ports, query));
    return {
      query: { ...query, ...range },
      range,
      format: parseChoice(context.req.query("format") || "csv", "format", SHEET_FORMATS),
      isMasked: parseYesNo(context.req.query("masked") || "no", "masked"),
    };
  }

  async function maskFor(texts: unknown): Promise<(text: string) => string> {
    const masks = new Map(await masksFor(ports.blobs, texts));
    return (text) => masks.get(text) ?? text;
  }

  async function posts(context: Context): Promise<Response> {
    const { signal } = context.req.raw;
    const { query, range, format, isMasked } = await requestOf(context);
    const filter = parseFilter(query);
    const headers = headersOf("posts", format, isMasked);
    // Hono answers HEAD with GET's handler, and drops the body without closing it.
    if (context.req.method === "HEAD") return context.body(null, 200, headers);
    const { readLake } = await import("../../../storage/lake/reader.ts");
    const { exportPosts } = await import("../../../reports/export.ts");
    const mask = isMasked ? masker(textAnalyser(await loadSettings(ports.blobs))) : undefined;
    const body = await bodyFrom(signal, (send) =>
      inTurn(() => {
        signal.throwIfAborted();
        return readLake(
          ports.blobs,
          async (lake) => send(fileOf(format, (await exportPosts(lake, { filter, format, mask })).content)),
          { lean: true, range },
        );
      }),
    );
    return context.body(body, 200, { ...headers, ...CHUNKED });
  }

  /** A browser shows no reason when a download fails, so the page asks first whether this one would. */
  async function check(context: Context): Promise<Response> {
    const { query, range, format } = await requestOf(context);
    const filter = parseFilter(query);
    const size = await lakeReader(ports, context)(range, async (lake) => {
      const { where, parameters } = await selectionOf(lake, filter);
      const longest = format === "xlsx" ? "max(greatest(length(text), length(extra), length(to_json(lemmas))))" : "0";
      const [row] = await lake.rows<{ posts: number; longest: number | null }>(
        `SELECT count(*) AS posts, ${longest} AS longest FROM revisions WHERE ${where}`,
        parameters,
      );
      return { posts: row?.posts ?? 0, longest: row?.longest ?? 0 };
    });
    if (format === "xlsx") refuseOverlargeSheet(size.posts, size.longest);
    return context.json({ posts: size.posts });
  }

  async function table(context: Context): Promise<Response> {
    const { query, range, format, isMasked } = await requestOf(context);
    const name = parseChoice(context.req.param("question") ?? "", "question", Object.keys(QUESTIONS));
    const limit = QUESTIONS[name]?.limit === Infinity ? undefined : String(MOST_ANSWER_ROWS);
    const job = prepareQuestion(name, { ...query, limit });
    const gaps = await readUnknownTimes(ports.keyValues);
    const answer = await lakeReader(ports, context)(range, (lake) => job(lake, gaps));
    if (answer.rows.length >= MOST_ANSWER_ROWS && answer.notes.some(({ kind }) => kind === "more-rows")) {
      throw new InputError(
        `The table has over ${figure(MOST_ANSWER_ROWS)} rows. Narrow the filter, or use tattletale ask with a higher --limit.`,
      );
    }
    const rows = tableOf(isMasked ? maskedAnswer(answer, await maskFor({ lang: query.lang, answer })) : answer);
    const pieces: Uint8Array[] = [];
    for await (const piece of fileOf(format, { csv, xlsx }[format](rows))) pieces.push(Buffer.from(piece));
    return context.body(Buffer.concat(pieces), 200, headersOf(name, format, isMasked));
  }

  async function report(context: Context): Promise<Response> {
    const { signal } = context.req.raw;
    const { query, isMasked } = await requestOf(context);
    const [by, split] = ["by", "split"].map((name) => context.req.query(name) || undefined);
    if (split && !by) throw new UsageError("split needs by.");
    const { makeStudy } = await import("../../../reports/study.ts");
    const { pageOf } = await import("../../../reports/study/page.ts");
    const study = await inTurn(() => makeStudy({ ...query, by, split }, ports, () => signal.throwIfAborted()));
    if (isMasked) {
      const { conditions, findings } = study;
      const mask = await maskFor({ lang: query.lang, conditions, findings });
      study.conditions = conditions.map(mask);
      study.findings = findings.map(({ question, command, answer }) => ({
        question,
        command: mask(command),
        answer: maskedAnswer(answer, mask),
      }));
    }
    return context.body(await pageOf(study, REPORT_TITLE), 200, headersOf("report", "html", isMasked));
  }

  return new Hono().get("/posts", posts).get("/check", check).get("/ask/:question", table).get("/report", report);
}
