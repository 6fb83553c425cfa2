import type { HttpBindings } from "@hono/node-server";
import { type Context, Hono, type MiddlewareHandler } from "hono";
import { bodyLimit } from "hono/body-limit";
import { HTTPException } from "hono/http-exception";
import { MAP_FIELDS } from "../../../platforms/table/columns.ts";
import type { Collection } from "../../../ports/index.ts";
import { UsageError, unlessThrown } from "../../../util/errors.ts";
import { masksFor } from "../masks.ts";
import type { Choices } from "./reader.ts";
import type { Uploads } from "./uploads.ts";

const MOST_GIGABYTES = 4;
const MOST_BYTES = MOST_GIGABYTES * 1000 ** 3;
const LONGEST_NAME = 200;

/** What the page must know before it sends a file. */
export interface UploadTerms {
  mostBytes: number;
  tooLarge: string;
  /** Why no file can be loaded. */
  refusal?: string;
}

const TOO_LARGE = `The page takes files of up to ${MOST_GIGABYTES} GB. For a larger one, use "tattletale ingest FILE".`;

/**
 * A form cannot set a header, and another site's script may only after a CORS preflight, which is never granted.
 * Browsers send Sec-Fetch-Site only to loopback and HTTPS; elsewhere Origin tells whose page it is.
 */
const requireOwnPage: MiddlewareHandler = async ({ req }, next) => {
  const [site, origin] = [req.header("sec-fetch-site"), req.header("origin")];
  const isOwn = site
    ? site === "same-origin"
    : !origin || unlessThrown(() => new URL(origin).host) === req.header("host");
  if (isOwn && req.header("x-tattletale") === "upload") return next();
  throw new HTTPException(403, { message: "Only this server's own page may load files." });
};

/** Without any folders, and without what could disguise a line in a terminal or a report. */
function nameFrom(given = ""): string {
  const name = (given.split(/[/\\]/).at(-1) ?? "").replace(/[\p{Cc}\p{Bidi_Control}]/gu, " ").trim();
  return [...name].slice(-LONGEST_NAME).join("") || "upload";
}

async function choicesFrom({ req }: Context): Promise<Choices> {
  const { z } = await import("zod");
  const text = z.string().max(1000);
  const schema = z.strictObject({
    lang: z.union([z.literal("all"), z.array(text).min(1)]).optional(),
    map: z.partialRecord(z.enum(MAP_FIELDS), text).optional(),
    tz: text.optional(),
    dateOrder: z.enum(["dmy", "mdy"]).optional(),
    encoding: text.optional(),
    sheet: text.optional(),
    table: z.enum(["same", "new"]).optional(),
  });
  const { data, error } = schema.safeParse(await req.json().catch(() => undefined));
  if (error) throw new UsageError(`The choices are not valid. ${z.prettifyError(error)}`);
  return data as Choices;
}

/** Loading a file from the page. Whoever mounts this has checked the Host or the token. */
export function uploadRoutes(
  { ports, name, isReadOnly }: Collection,
  uploads: Uploads,
): Hono<{ Bindings: HttpBindings }> {
  const refusal = isReadOnly ? `${name} is read-only, so nothing can be loaded into it. Serve a copy.` : undefined;
  const small = bodyLimit({
    maxSize: 64 * 1024,
    onError: (context) => context.json({ error: "The choices are too long." }, 413),
  });
  const withMasks = async (context: Context, answer: object): Promise<Response> =>
    // With broken settings there is no list of words to mask by, and the answer is the one that says so.
    context.json({ ...answer, masks: await masksFor(ports.blobs, answer).catch(() => []) });

  return new Hono<{ Bindings: HttpBindings }>()
    .get("/", (context) => context.json({ mostBytes: MOST_BYTES, tooLarge: TOO_LARGE, refusal } satisfies UploadTerms))
    .use(requireOwnPage)
    .post("/", async (context) => {
      const size = Number(context.req.header("content-length"));
      if (refusal) throw new HTTPException(403, { message: refusal });
      if (Number.isNaN(size)) throw new HTTPException(411, { message: "Give the file's size as Content-Length." });
      if (size > MOST_BYTES) throw new HTTPException(413, { message: TOO_LARGE });
      // Node's own stream, which holds the sender back while the disk catches up.
      const id = await uploads.receive(nameFrom(context.req.query("name")), size, context.env.incoming);
      return context.json({ id }, 201);
    })
    .post("/:id/preview", small, async (context) =>
      withMasks(context, await uploads.preview(context.req.param("id"), await choicesFrom(context))),
    )
    .post("/:id/load", small, async (context) =>
      context.json(uploads.load(context.req.param("id"), await choicesFrom(context)), 202),
    )
    .get("/:id", (context) => withMasks(context, uploads.stateOf(context.req.param("id"))))
    .delete("/:id", async (context) => {
      await uploads.discard(context.req.param("id"));
      return context.json({});
    });
}
