import type { BoardPlace, BoardRow, Level } from "../model/board/row.ts";
import type { KeyValueStore } from "./key-values.ts";

export interface Board {
  /** Writes the row unless one with a higher version is there. */
  write(row: BoardRow): Promise<void>;
  /**
   * Rows with `from <= period < to` as text, by period and then shard.
   * Given `only`, an adapter may save time by leaving their breakdowns and lists empty.
   */
  read(level: Level, from?: string, to?: string, only?: "totals"): AsyncIterable<BoardRow>;
  remove(place: BoardPlace): Promise<void>;
  /** Only where the board shares a database with the key-value store, and a commit costs more than a write. See `batchingWrites`. */
  inBatches?(work: (stores: BoardStores) => Promise<void>): Promise<void>;
}

/** The board, and the store of the marks that say which of its rows to add up again. */
export interface BoardStores {
  board: Board;
  keyValues: KeyValueStore;
}

/**
 * For many small writes of rows and marks. They take effect in order, but perhaps not until this resolves, so `work` must
 * not need to read them back. If it fails, the later ones may be lost.
 */
export const batchingWrites = (stores: BoardStores, work: (stores: BoardStores) => Promise<void>): Promise<void> =>
  stores.board.inBatches?.(work) ?? work(stores);
