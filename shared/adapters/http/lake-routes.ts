import { type Context, Hono } from "hono";
import pLimit from "p-limit";
import type { Ports } from "../../ports/index.ts";
import { fieldNames } from "../../reports/fields.ts";
import { type FilterText, parseFilter, selectingPart } from "../../reports/filter.ts";
import { NETWORKS } from "../../reports/graph/networks.ts";
import { summariseLabels } from "../../reports/labels.ts";
import type { Note } from "../../reports/notes.ts";
import type { LakeReader } from "../../reports/overview/overview.ts";
import { intervalOf, resolveRange } from "../../reports/overview/range.ts";
import { written } from "../../reports/overview/spans.ts";
import { parseChoice, parseCount } from "../../reports/parse.ts";
import { listPosts, offsetOf, parseCursor } from "../../reports/posts.ts";
import type { Answer } from "../../reports/questions/question.ts";
import { describeQuestions, prepareQuestion } from "../../reports/questions.ts";
import { selectionOf } from "../../reports/selection.ts";
import { storyOf } from "../../reports/story/story.ts";
import { summarise } from "../../reports/summary.ts";
import { readUnknownTimes } from "../../storage/bookkeeping/gaps.ts";
import type { EngineOptions } from "../../storage/lake/duckdb.ts";
import type { Lake } from "../../storage/lake/reader.ts";
import { UsageError } from "../../util/errors.ts";
import { masksFor } from "./masks.ts";

const MOST_ROWS = 1000;

export type ServedAnswer = Omit<Answer, "notes"> & { notes: string[]; noteDetails: Note[] };

/** What every answer from the lake says of the posts that it counted. */
export interface Counted {
  range: { since?: string; until?: string };
  /** Selects those posts: `last` has become `since` and `until`. */
  filter: FilterText;
}

/** Each parameter is one text, but `where`, which may be repeated. */
type Query = FilterText &
  Partial<Record<"last" | "interval" | "offset" | "after" | "before" | "network" | "themes", string>>;

export const queryOf = ({ req }: Context): Query => ({ ...req.query(), where: req.queries("where") });

// Each reading has a DuckDB of its own, which uses every core.
const inTurn = pLimit(2);

/** Reads the lake when this request's turn comes, unless the page has stopped waiting by then. */
export const lakeReader =
  ({ blobs }: Ports, { req }: Context, engine?: EngineOptions): LakeReader =>
  async (range, job) => {
    const { readLake } = await import("../../storage/lake/reader.ts");
    return inTurn(() => {
      if (req.raw.signal.aborted) throw new UsageError("The request was withdrawn.");
      return readLake(blobs, job, { ...engine, range });
    });
  };

/** The API of Explore and Network. None of it takes SQL. */
export function lakeRoutes(ports: Ports): Hono {
  /** `prepare` checks the query and returns the job, so a wrong request is refused without waiting its turn. */
  const route =
    (prepare: (query: Query, context: Context) => (lake: Lake) => Promise<object>, engine?: EngineOptions) =>
    async (context: Context): Promise<Response> => {
      const query = queryOf(context);
      if (query.limit && parseCount(query.limit, "limit") > MOST_ROWS) {
        throw new UsageError(`limit is at most ${MOST_ROWS}. For more, use tattletale export.`);
      }
      const range = written(await resolveRange(ports, query));
      const counted: Counted = { range, filter: selectingPart({ ...query, ...range }) };
      const result = await lakeReader(ports, context, engine)(range, prepare({ ...query, ...range }, context));
      return context.json({
        ...counted,
        ...result,
        masks: await masksFor(ports.blobs, { lang: query.lang, result, query }),
      });
    };

  return new Hono()
    .get(
      "/summary",
      route((query) => {
        const [filter, interval] = [parseFilter(query), intervalOf(query)];
        return (lake) => summarise(lake, ports, filter, interval);
      }),
    )
    .get(
      "/story",
      route((query) => {
        const filter = selectingPart(query);
        parseFilter(filter);
        return async (lake) => storyOf(lake, filter, await readUnknownTimes(ports.keyValues), query.themes);
      }),
    )
    .get(
      "/posts",
      route((query) => {
        const [filter, offset] = [parseFilter(query), parseCount(query.offset || "0", "offset", 0)];
        const side = query.after ? "after" : "before";
        const cursor = query[side] && parseCursor(query[side], side);
        return async (lake) => {
          const [selection, { limit }] = [await selectionOf(lake, filter), filter];
          const start = cursor ? await offsetOf(lake, selection, side, cursor, limit) : offset;
          return listPosts(lake, selection, { limit, offset: start });
        };
      }),
    )
    .get(
      "/fields",
      route(() => async (lake) => ({ fields: await fieldNames(lake) })),
    )
    .get(
      "/labels",
      route(() => async (lake) => {
        await lake.widen();
        const labels = await summariseLabels(lake);
        return { labels: labels.map((label) => ({ ...label, values: label.values.slice(0, MOST_ROWS) })) };
      }),
    )
    .get("/questions", (context) => context.json({ questions: describeQuestions() }))
    .get(
      "/ask/:question",
      route((query, context) => {
        const job = prepareQuestion(context.req.param("question") ?? "", query);
        return async (lake): Promise<ServedAnswer> => {
          const { notes, ...answer } = await job(lake, await readUnknownTimes(ports.keyValues));
          return { ...answer, notes: notes.map(({ text }) => text), noteDetails: notes };
        };
      }),
    )
    .get(
      "/network",
      route(
        (query) => {
          const [filter, network] = [parseFilter(query), parseChoice(query.network || "all", "network", NETWORKS)];
          return async (lake) => (await import("../../reports/drawn-network.ts")).drawnNetwork(lake, filter, network);
        },
        { lean: true },
      ),
    );
}
