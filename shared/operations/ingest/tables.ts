import type { FileEvent } from "../../inputs/files.ts";
import { type Chunk, holdsRows } from "../../model/chunk.ts";
import type { Ports } from "../../ports/index.ts";
import type { TableFacts } from "../../storage/archive/manifests.ts";
import { refuseIfStoredAsRows } from "./stored-as-rows.ts";
import type { StoredTables } from "./stored-tables.ts";
import { type TableChoices, TableLoad } from "./table-load.ts";

/** How much of a table is compared with the stored ones at a time. */
const WINDOW_BYTES = 8 * 1024 * 1024;

type ChunkEvent = Extract<FileEvent, { type: "chunk" }>;
export type LoadEvent = Exclude<FileEvent, ChunkEvent> | (ChunkEvent & { table?: TableFacts });

/** Passes on an input's events, with each table's rows under their final keys and with the facts for its manifests. */
export async function* withTablesKeyed(
  events: AsyncIterable<FileEvent>,
  choices: TableChoices,
  stored: StoredTables,
  { posts }: Ports,
): AsyncIterable<LoadEvent> {
  let current: { file: string; load: number; rows: TableLoad } | undefined;
  const window: ChunkEvent[] = [];

  async function* flush({ isLast = true } = {}): AsyncIterable<LoadEvent> {
    const held = window.splice(0);
    if (!current || held.length === 0) return;
    const { load, rows } = current;
    const chunks = await rows.keyed(
      held.map(({ chunk }) => chunk),
      isLast,
    );
    for (const [index, event] of held.entries())
      yield { ...event, chunk: chunks[index] as Chunk, table: { load, scope: rows.scope } };
  }

  try {
    for await (const event of events) {
      if (event.type !== "chunk") {
        yield event;
        continue;
      }
      const { file } = event.chunk.origin;
      if (file !== current?.file) {
        yield* flush();
        current = holdsRows(event.chunk)
          ? { file, load: await stored.nextLoad(), rows: new TableLoad(file, choices, stored, posts) }
          : undefined;
      }
      if (!current && choices.table !== "new") await refuseIfStoredAsRows(event.chunk, stored);
      if (!current) yield event;
      else window.push(event);
      if (window.reduce((bytes, { chunk }) => bytes + chunk.bytes.length, 0) >= WINDOW_BYTES)
        yield* flush({ isLast: false });
    }
  } catch (error) {
    // What was read before a failure is loaded.
    yield* flush();
    throw error;
  }
  yield* flush();
}
