import { randomUUID } from "node:crypto";
import { resolve } from "node:path";
import { type Input, nameOf } from "../../inputs/files.ts";
import type { RunSummary } from "../../pipeline/tracker.ts";
import type { Ports } from "../../ports/index.ts";
import {
  dropReplacedFiles,
  type LoadedFile,
  listLoadedFiles,
  saveLoadedFile,
  saveLoadedFiles,
} from "../../storage/bookkeeping/loaded-files.ts";
import { digest } from "../../util/digest.ts";
import type { FileHash } from "./file-hash.ts";
import { memberName, namesFor } from "./file-names.ts";
import { FILES_WORTH_PACKING } from "./packer.ts";

/** Fits a bookkeeping row, even with long names and many languages left out. */
const FILES_A_ROW = 250;

/** Names the inputs of one load, and records each one's hash and what became of its records. */
export class FileLog {
  readonly #ports: Ports;
  readonly #options: LoadedFile["options"];
  /** The paths among these inputs that could have each name. */
  readonly #wanting = new Map<string, Set<string>>();
  readonly #taken = new Map<string, LoadedFile[]>();
  readonly #begun = new Map<Input, { file: LoadedFile; hash: FileHash }>();
  /** For a load of many files, which share rows: what is known of those that have been read, and the rows that lack it. */
  readonly #id = randomUUID();
  readonly #entries: LoadedFile[] = [];
  readonly #positions = new Map<Input, number>();
  readonly #unsavedRows = new Set<number>();
  #sharesRows = false;

  private constructor(options: LoadedFile["options"], ports: Ports) {
    this.#ports = ports;
    this.#options = options;
  }

  static async open(inputs: readonly Input[], options: LoadedFile["options"], ports: Ports): Promise<FileLog> {
    const log = new FileLog(options, ports);
    log.#sharesRows = inputs.length >= FILES_WORTH_PACKING;
    for (const { path, name: given } of inputs)
      for (const name of given ? [given] : namesFor(path))
        log.#wanting.set(name, (log.#wanting.get(name) ?? new Set()).add(resolve(path)));
    for (const file of await listLoadedFiles(ports.keyValues)) log.#take(file);
    return log;
  }

  #take(file: LoadedFile): void {
    this.#taken.set(file.name, [...(this.#taken.get(file.name) ?? []), file]);
  }

  /** A file keeps its name when it is edited, and when it is moved. */
  async #choose({ path, name: given }: Input, place: string, hash: FileHash): Promise<string> {
    const names = given ? [given] : namesFor(path);
    if (names[0] === "stdin") return "stdin";
    for (let index = 0; ; index++) {
      const name = names[index] ?? `${names[0]} (${index - names.length + 2})`;
      const holders = this.#taken.get(name);
      if (!holders && (this.#wanting.get(name)?.size ?? 0) <= 1) return name;
      for (const holder of holders ?? [])
        if (holder.place === place || (holder.sha256 && holder.sha256 === (await hash.value()))) return name;
    }
  }

  /** The `file` of the posts that `input` gave under the name `origin`. */
  async nameOf(input: Input, hash: FileHash, origin: string): Promise<string> {
    let file = this.#begun.get(input)?.file;
    if (!file) {
      const place = digest(resolve(input.path));
      const name = await this.#choose(input, place, hash);
      file = { name, place, bytes: input.size, loadedAt: this.#ports.clock.now(), options: this.#options };
      this.#begun.set(input, { file, hash });
      this.#take(file);
    }
    return memberName(file.name, nameOf(input), origin);
  }

  /** For when an input has been read, and again, with its summary, when its records are accounted for. */
  async note(input: Input, outcome?: { summary: RunSummary; failure?: string }): Promise<void> {
    const begun = this.#begun.get(input);
    if (!begun) return;
    const entry: LoadedFile = {
      ...begun.file,
      sha256: await begun.hash.value(),
      counts: outcome?.summary.counts,
      leftOut: outcome && [...outcome.summary.leftOut],
      isIncomplete: outcome?.failure ? true : undefined,
    };
    if (!this.#sharesRows) return saveLoadedFile(this.#ports.keyValues, entry);
    const position = this.#positions.get(input) ?? this.#entries.length;
    this.#positions.set(input, position);
    this.#entries[position] = entry;
    this.#unsavedRows.add(Math.floor(position / FILES_A_ROW));
  }

  /** Writes what has been noted and is not written yet. */
  async save(): Promise<void> {
    for (const row of this.#unsavedRows) {
      const entries = this.#entries.slice(row * FILES_A_ROW, (row + 1) * FILES_A_ROW);
      await saveLoadedFiles(this.#ports.keyValues, `${this.#id} ${row}`, entries);
    }
    this.#unsavedRows.clear();
  }

  async close(): Promise<void> {
    await this.save();
    if (this.#sharesRows) await dropReplacedFiles(this.#ports.keyValues);
  }
}
