// DuckDB's client makes a native call for each text, which costs several times as much as decoding it. The texts of a
// chunk mostly lie end to end in memory, so here one call fetches a whole stretch of them.
import type { DuckDBDataChunk } from "@duckdb/node-api";
import type * as Bindings from "@duckdb/node-bindings";
import { loadLibrary } from "../../util/late-libraries.ts";

const bindings: typeof Bindings = loadLibrary("@duckdb/node-bindings");

// The C API's `duckdb_string_t`: four bytes of length, and then either a short text itself, or its first four bytes and
// its address.
const CELL = { bytes: 16, text: 4, address: 8, longestInside: 12 };

/** The cells of a VARCHAR or BLOB column, quickest when read in order. */
export class TextCells {
  /** Its memory is freed once nothing refers to it. */
  readonly chunk: DuckDBDataChunk;
  readonly #cells: Buffer;
  readonly #validity: Uint8Array | null;
  /** The memory that holds the longer texts of the rows from `first` up to `end`. */
  #stretch: { first: number; end: number; bytes: Buffer } = { first: 0, end: 0, bytes: Buffer.alloc(0) };
  /** Where the cell that was last looked up starts, in the memory that holds it. */
  #start = 0;

  static inColumn(chunk: DuckDBDataChunk, column: number): TextCells {
    return new TextCells(chunk, bindings.data_chunk_get_vector(chunk.chunk, column), chunk.rowCount);
  }

  /** The items of all the lists in a column of lists. */
  static inLists(chunk: DuckDBDataChunk, column: number): TextCells {
    const lists = bindings.data_chunk_get_vector(chunk.chunk, column);
    return new TextCells(chunk, bindings.list_vector_get_child(lists), bindings.list_vector_get_size(lists));
  }

  private constructor(chunk: DuckDBDataChunk, vector: Bindings.Vector, count: number) {
    this.chunk = chunk;
    this.#cells = count > 0 ? asBuffer(bindings.vector_get_data(vector, CELL.bytes * count)) : Buffer.alloc(0);
    this.#validity = count > 0 ? bindings.vector_get_validity(vector, 8 * Math.ceil(count / 64)) : null;
  }

  textAt(row: number, encoding: "utf8" | "latin1" = "utf8"): string | null {
    if (this.#isNull(row)) return null;
    return this.#lookUp(row).toString(encoding, this.#start, this.#start + this.#lengthOf(row));
  }

  /** Not a copy. NULL has no bytes. */
  bytesAt(row: number): Uint8Array {
    if (this.#isNull(row)) return new Uint8Array();
    const { buffer, byteOffset } = this.#lookUp(row);
    return new Uint8Array(buffer, byteOffset + this.#start, this.#lengthOf(row));
  }

  #isNull(row: number): boolean {
    return this.#validity !== null && ((this.#validity[row >> 3] as number) & (1 << (row & 7))) === 0;
  }

  #lengthOf(row: number): number {
    return this.#cells.readUInt32LE(CELL.bytes * row);
  }

  #halfOfAddress(row: number, half: 0 | 1): number {
    return this.#cells.readUInt32LE(CELL.bytes * row + CELL.address + 4 * half);
  }

  /** How many bytes after the text of `first` that of `row` begins. */
  #distance(first: number, row: number): number {
    const high = this.#halfOfAddress(row, 1) - this.#halfOfAddress(first, 1);
    return 2 ** 32 * high + this.#halfOfAddress(row, 0) - this.#halfOfAddress(first, 0);
  }

  #lookUp(row: number): Buffer {
    if (this.#lengthOf(row) <= CELL.longestInside) {
      this.#start = CELL.bytes * row + CELL.text;
      return this.#cells;
    }
    if (row < this.#stretch.first || row >= this.#stretch.end) this.#fetchFrom(row);
    this.#start = this.#distance(this.#stretch.first, row);
    return this.#stretch.bytes;
  }

  #fetchFrom(first: number): void {
    let [end, length] = [first, 0];
    for (; CELL.bytes * end < this.#cells.length; end++) {
      if (this.#isNull(end) || this.#lengthOf(end) <= CELL.longestInside) continue;
      if (this.#distance(first, end) !== length) break;
      length += this.#lengthOf(end);
    }
    const address = this.#cells.byteOffset + CELL.bytes * first + CELL.address;
    const bytes = bindings.get_data_from_pointer(this.#cells.buffer as ArrayBuffer, address, length);
    this.#stretch = { first, end, bytes: asBuffer(bytes) };
  }
}

const asBuffer = ({ buffer, byteOffset, length }: Uint8Array): Buffer => Buffer.from(buffer, byteOffset, length);
