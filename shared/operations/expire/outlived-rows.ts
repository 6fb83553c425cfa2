// A table's row may be dated earlier than its post, as when a later load corrected the date. The post still has the
// columns that only this row gave, and a replay needs the row for those.
import { isOfLoad } from "../../pipeline/counting/version.ts";
import { object, parseToRewrite, rewriteJson } from "../../platforms/json.ts";
import type { RowNote } from "../../platforms/table/read.ts";
import type { Ports } from "../../ports/index.ts";
import { loadOf } from "../../storage/archive/manifests.ts";
import { type Line, lineOf, linesBySource, type OpenBlob, postsIn } from "./open-blob.ts";

function withTime({ bytes }: Line, key: string, time: string | undefined): Buffer {
  const { tattletale, ...cells } = object(parseToRewrite(bytes.toString()));
  const row: RowNote = { version: 1, key, ...object(object(tattletale).row), time: time ?? null };
  return Buffer.from(rewriteJson({ tattletale: { ...object(tattletale), row }, ...cells }));
}

/** The blob's lines, where each expired row that is part of a post that stays has been given that post's time. */
export async function withOutlivedRowsRedated(
  { posts }: Ports,
  blob: OpenBlob,
  before: string,
): Promise<readonly Line[]> {
  const { manifest, times } = blob;
  if (!manifest.table) return blob.lines;
  const expiredRows = (lines: readonly Line[]): string[] =>
    postsIn(lines).flatMap(({ key, post, row }) => (row && times.ofPost(post.created_at) < before ? key : []));
  const stored = await posts.read([...new Set(expiredRows(blob.lines))]);

  return linesBySource(blob).flatMap(({ source, lines }) => {
    const load = source?.load ?? loadOf(manifest) ?? 0;
    return lines.map((line) => {
      const [key] = line.readings.length === 1 ? expiredRows([line]) : [];
      if (key === undefined) return line;
      const { post, layers } = stored.get(key)?.document ?? {};
      const isNeeded = post && times.ofPost(post.created_at) >= before;
      return isNeeded && layers?.some(({ version }) => isOfLoad(version, load))
        ? lineOf(withTime(line, key, post.created_at), manifest)
        : line;
    });
  });
}
