import type { FileOptions } from "../inputs/files/member.ts";
import { type Input, readInput } from "../inputs/files.ts";
import type { Chunk } from "../model/chunk.ts";
import { waitForRoom } from "../pipeline/backlog.ts";
import { emptySummary, type RunSummary, RunTracker } from "../pipeline/tracker.ts";
import type { Ports } from "../ports/index.ts";
import { digest } from "../util/digest.ts";
import { InputError } from "../util/errors.ts";
import { sum } from "../util/numbers.ts";
import { FileHash } from "./ingest/file-hash.ts";
import { FileLog } from "./ingest/file-log.ts";
import { alone, Packer, type Shipment, SMALL_BYTES } from "./ingest/packer.ts";
import { StoredTables } from "./ingest/stored-tables.ts";
import type { TableChoices } from "./ingest/table-load.ts";
import { withTablesKeyed } from "./ingest/tables.ts";

export interface InputResult {
  input: Input;
  summary: RunSummary;
  /** Why it could not be read to its end. What came before that is loaded. */
  failure?: string;
}

export interface IngestWatcher {
  onWarning(message: string): void;
  /** Is given the first rows of each table, before they are stored. */
  onTable?(firstChunk: Chunk): void;
  /**
   * `bytesDone` is the part of the input that has been through the pipeline, which is behind what has been read.
   * `postsExpected` estimates how many posts the whole input has to analyse, and is 0 while that cannot be told.
   */
  onProgress(bytesDone: number, summary: RunSummary, postsExpected: number): void;
}

// One chunk is compressed on another thread while the next is read.
const CHUNKS_AT_ONCE = 2;

/** Stops waiting for a source, such as a silent pipe, when `signal` aborts. */
async function* until<Value>(signal: AbortSignal, source: AsyncIterable<Value>): AsyncIterable<Value> {
  const iterator = source[Symbol.asyncIterator]();
  for (;;) {
    signal.throwIfAborted();
    const next = await new Promise<IteratorResult<Value>>((resolve, reject) => {
      const abort = (): void => reject(signal.reason);
      signal.addEventListener("abort", abort, { once: true });
      iterator
        .next()
        .then(resolve, reject)
        .finally(() => signal.removeEventListener("abort", abort));
    });
    if (next.done) return;
    yield next.value;
  }
}

/** Archives and enqueues every input, and resolves when all their records are stored or otherwise accounted for. */
export async function ingest(
  inputs: readonly Input[],
  { encoding, sheet, table, ...options }: FileOptions & TableChoices,
  ports: Ports,
  signal: AbortSignal,
  watcher: IngestWatcher,
): Promise<{ summary: RunSummary; results: InputResult[] }> {
  const tracker = new RunTracker(ports);
  const results = inputs.map((input): InputResult => ({ input, summary: emptySummary() }));
  const archiving: Promise<unknown>[] = [];
  const tables = new StoredTables(ports);
  const files = await FileLog.open(inputs, { lang: options.lang, encoding, table }, ports);
  const packer = new Packer(ports);
  let lastLoad: number | undefined;
  let bytesBefore = 0;
  const size = inputs.some((input) => input.size === undefined) ? 0 : sum(inputs.map((input) => input.size ?? 0));

  async function ship(shipments: readonly Shipment[]): Promise<void> {
    for (const { summaries, isTable, archive } of shipments) {
      await waitForRoom(ports, signal);
      if (archiving.length >= CHUNKS_AT_ONCE) await archiving.shift();
      const archived = archive({ options, ...tracker.next(summaries) });
      if (isTable) tables.expect(archived);
      // Awaited in its turn; until then its failure must not count as unhandled.
      archived.catch(() => undefined);
      archiving.push(archived);
      await tracker.look();
      await files.save();
    }
  }

  async function read({ input, summary }: InputResult): Promise<void> {
    const hash = new FileHash(input, signal);
    const events = readInput(input, { ...options, encoding, sheet }, (block) => hash.add(block));
    let lastFile: string | undefined;
    for await (const event of until(signal, withTablesKeyed(events, { map: options.map, table }, tables, ports))) {
      if (event.type === "warning") {
        watcher.onWarning(event.message);
        continue;
      }
      if (event.table && event.table.load !== lastLoad) watcher.onTable?.(event.chunk);
      lastLoad = event.table?.load;
      const { bytes, origin } = event.chunk;
      const chunk = { bytes, origin: { ...origin, name: await files.nameOf(input, hash, origin.file) } };
      // A pipe's records must not wait for input that may never come.
      if (origin.file !== lastFile && bytes.length < SMALL_BYTES && input.size !== undefined) {
        const file = { chunk, id: digest(bytes), table: event.table, summary };
        tables.hold(file, options.map);
        await ship(await packer.add(file));
      } else await ship([...packer.takeFresh(), alone({ chunk, table: event.table, summary }, ports)]);
      lastFile = origin.file;
      const bytesRead = bytesBefore + event.bytesRead;
      const postsExpected = (tracker.postsExpected * size) / (bytesRead || 1);
      watcher.onProgress(bytesRead * tracker.shareDone, tracker.summary, postsExpected);
    }
  }

  try {
    for (const result of results) {
      try {
        if (result.input.size === undefined) await ship(packer.takeAll());
        await read(result);
      } catch (error) {
        if (!(error instanceof InputError)) throw error;
        result.failure = error.message;
      }
      await files.note(result.input);
      bytesBefore += result.input.size ?? 0;
    }
    await ship(packer.takeAll());
    await files.save();
    await Promise.all(archiving);
  } finally {
    await Promise.allSettled(archiving);
  }
  const report = (): void =>
    watcher.onProgress(bytesBefore * tracker.shareDone, tracker.summary, tracker.postsExpected);
  report();
  const summary = await tracker.finish(signal, report);
  for (const result of results) await files.note(result.input, result);
  await files.close();
  return { summary, results };
}
