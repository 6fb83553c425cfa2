import type { LiveSource, Session } from "../../inputs/streams/source.ts";
import { CHUNK_BYTES, CHUNK_RECORDS } from "../../model/chunk.ts";
import type { ReadOptions } from "../../model/read-options.ts";
import type { Source } from "../../model/sources.ts";
import { archiveChunk } from "../../pipeline/archive-chunk.ts";
import { waitForRoom } from "../../pipeline/backlog.ts";
import type { Clock } from "../../ports/clock.ts";
import type { Ports } from "../../ports/index.ts";
import { keepGap, keepWithheld } from "../../storage/bookkeeping/gaps.ts";
import { literal } from "../../storage/lake/sql.ts";
import { backOff } from "../../util/back-off.ts";
import { digest } from "../../util/digest.ts";
import { InputError, UnavailableError } from "../../util/errors.ts";
import { Meter } from "./meter.ts";
import type { SourceReporter } from "./reporter.ts";

interface Cursor<Position> {
  version: 1;
  position?: Position;
  heardAt?: number;
}

export interface FeedOptions {
  read: ReadOptions;
  /** The longest that a record waits for its chunk, in milliseconds. */
  interval: number;
  /** Given, a few records may wait this long, provided that a crash meanwhile would lose none. */
  quietInterval?: number;
  /** Given, each chunk is one of its runs, so that the caller can read their receipts. */
  tracker?: { next(): { run: string; shard?: string } };
  /** Given, it is told how the connection is doing, for the dashboard. */
  reporter?: SourceReporter;
  say(message: string): void;
  /** Called with the number of records archived so far. */
  progress?(records: number): void;
}

/** Fewer than this would not fill one batch. */
const FEW_RECORDS = 100;

const iso = (time: number): string => new Date(time).toISOString();

/** Gathers a source's records into chunks, archives them, and only then saves its cursor. */
export class Feed<Position> implements Session<Position> {
  position: Position | undefined;
  heardAt: number | undefined;
  archived = 0;
  readonly clock: Clock;
  private readonly ports: Ports;
  private readonly source: LiveSource<Position>;
  private readonly options: FeedOptions;
  private readonly meter: Meter | undefined;
  private records: string[] = [];
  private size = 0;
  private isChanged = false;
  private isClosed = false;
  private hasSavedPosition = false;
  /** A server that fell silent may go on accepting connections, so only a sign of life shows that it is back. */
  private hasFallenSilent = false;
  private nap = new AbortController();
  private waitingForRoom: (() => void)[] = [];

  constructor(source: LiveSource<Position>, options: FeedOptions, ports: Ports) {
    this.source = source;
    this.options = options;
    this.ports = ports;
    this.clock = ports.clock;
    this.meter = source.paidService && new Meter(source.paidService, ports);
  }

  async resume(): Promise<void> {
    const saved = (await this.ports.keyValues.get<Cursor<Position>>("cursors", digest(this.source.identity)))?.value;
    if (saved && saved.version !== 1)
      throw new InputError(`A newer Tattletale saved the cursor of ${this.source.name}.`);
    this.position = saved?.position;
    this.hasSavedPosition = this.position !== undefined;
    this.heardAt = saved?.heardAt;
    await this.meter?.save();
    this.meter?.throwIfReached();
  }

  async take(records: readonly string[], position: Position | undefined = this.position): Promise<void> {
    for (const record of records) {
      // JSON has line breaks only between its tokens.
      this.records.push(record.replace(/[\r\n]+/g, " "));
      this.size += record.length;
    }
    this.position = position;
    this.isChanged = true;
    if (!this.isFull || this.isClosed) return;
    this.nap.abort();
    await new Promise<void>((resolve) => this.waitingForRoom.push(resolve));
  }

  async takeBilled(records: readonly string[], units: number): Promise<void> {
    this.meter?.add(units);
    await this.take(records);
    this.meter?.throwIfReached();
  }

  async holds(key: string): Promise<boolean> {
    return (await this.ports.posts.read([key])).has(key);
  }

  async newestPostAt(source: Source): Promise<number | undefined> {
    const { readLake } = await import("../../storage/lake/reader.ts");
    const [newest] = await readLake(this.ports.blobs, (lake) =>
      lake.rows<{ time: number | null }>(`
        SELECT max(epoch_ms(created_at))::DOUBLE AS time FROM posts
        WHERE source = ${literal(source)} AND epoch_ms(created_at) <= ${this.clock.now()}`),
    );
    return newest?.time ?? undefined;
  }

  connected(detail?: string): void {
    if (!this.hasFallenSilent) this.options.reporter?.set("connected");
    this.say(detail ? `connected; ${detail}.` : "connected.");
  }

  disconnected(reason: string, wait: number, isSilence: boolean): void {
    this.hasFallenSilent = isSilence;
    this.options.reporter?.set("retrying", this.withoutSecret(reason), this.clock.now() + wait);
    this.say(`${reason}; connecting again in ${wait / 1000} s.`);
  }

  heard(): void {
    if (this.hasFallenSilent) this.options.reporter?.set("connected");
    this.hasFallenSilent = false;
    this.heardAt = this.clock.now();
    this.isChanged = true;
  }

  async gap(from: number, to: number, cause: string): Promise<void> {
    await keepGap(this.ports.keyValues, { source: this.source.name, from: iso(from), to: iso(to), cause });
    this.say(`gap from ${iso(from)} to ${iso(to)}: ${cause}.`);
  }

  withheld(count: number): Promise<void> {
    return keepWithheld(this.ports.keyValues, { source: this.source.name, at: iso(this.clock.now()), count });
  }

  say(message: string): void {
    this.options.say(`${this.source.name}: ${this.withoutSecret(message)}`);
  }

  withoutSecret(message: string): string {
    const { secret } = this.source;
    return secret ? message.replaceAll(secret, "[hidden]") : message;
  }

  /** Archives until `close`, and then what is left. Once `stop` aborts, it no longer waits for the pipeline or an outage. */
  async run(stop: AbortSignal): Promise<void> {
    try {
      while (!this.isClosed) {
        await this.gather();
        if (this.records.length > 0) await this.despiteOutages(() => waitForRoom(this.ports, stop), stop);
        await this.flush(stop);
      }
      await this.flush(stop);
    } finally {
      this.close();
    }
  }

  close(): void {
    this.isClosed = true;
    this.nap.abort();
    this.makeRoom();
  }

  private async gather(): Promise<void> {
    const { interval, quietInterval = interval } = this.options;
    this.nap = new AbortController();
    if (!this.isFull) await this.clock.sleep(interval, this.nap.signal);
    const isQuiet = this.records.length < FEW_RECORDS && !this.isFull;
    if (isQuiet && this.hasSavedPosition && quietInterval > interval)
      await this.clock.sleep(quietInterval - interval, this.nap.signal);
  }

  private makeRoom(): void {
    for (const resume of this.waitingForRoom.splice(0)) resume();
  }

  private get isFull(): boolean {
    return this.records.length >= CHUNK_RECORDS || this.size >= CHUNK_BYTES;
  }

  private async flush(stop: AbortSignal): Promise<void> {
    if (!this.isChanged) return;
    const { records, position, heardAt, ports, source, meter } = this;
    this.records = [];
    this.size = 0;
    this.isChanged = false;
    this.makeRoom();
    if (meter) await this.despiteOutages(() => meter.save(), stop);
    if (records.length > 0) {
      const chunk = {
        bytes: Buffer.from(`${records.join("\n")}\n`),
        origin: { file: source.name, lines: this.archived + 1 },
      };
      const reading = { options: this.options.read, isAllSoFar: true, ...this.options.tracker?.next() };
      await this.despiteOutages(() => archiveChunk(chunk, reading, ports), stop);
      this.archived += records.length;
      this.options.progress?.(this.archived);
    }
    const cursor: Cursor<Position> = { version: 1, position, heardAt };
    await this.despiteOutages(() => ports.keyValues.put("cursors", digest(source.identity), cursor), stop);
    this.hasSavedPosition = position !== undefined;
  }

  private async despiteOutages(write: () => Promise<unknown>, stop: AbortSignal): Promise<void> {
    for (let failures = 1; ; failures++) {
      try {
        await write();
        return this.options.reporter?.hold();
      } catch (error) {
        if (!(error instanceof UnavailableError) || stop.aborted) throw error;
        this.options.reporter?.hold(error.message);
        this.say(`holding back. ${error.message}`);
        await this.clock.sleep(backOff(1000, failures, 60_000), stop);
      }
    }
  }
}
