export interface BlobEntry {
  /** Parts are joined by `/`. */
  name: string;
  size: number;
  /** Changes whenever the blob is replaced. */
  etag: string;
}

/** From `start` up to `end`. */
export interface ByteRange {
  start: number;
  end: number;
}

/** The content of new raw blobs, kept for the runs that will read them so that they need not unpack it. It may lose any. */
export interface Shelf {
  /** How many it holds. */
  readonly size: number;
  put(run: string, content: Uint8Array): void;
  /** Lends a run's content, once, for as long as `read` takes. Undefined if it is not there. */
  use<Result>(run: string, read: (content: Buffer) => Result): Result | undefined;
}

/** Named bytes. A write is atomic, and durable when it resolves. */
export interface Blobs {
  /** The disk that compaction must fit into. It is infinite where blobs are files, and are read in place. */
  readonly diskBytes: number;
  /** Only in a folder, once worker threads have started. */
  shelf?: Shelf;
  get(name: string): Promise<Buffer | undefined>;
  put(name: string, bytes: Uint8Array): Promise<void>;
  /** Writes unless the name is taken, and says whether it wrote. */
  create(name: string, bytes: Uint8Array): Promise<boolean>;
  /** Like `put`, from a file that may be too large for memory. The file may be gone afterwards. */
  putFile(name: string, path: string): Promise<void>;
  /** Deleting a missing blob is no error. */
  delete(name: string): Promise<void>;
  /** Every blob below `folder` (which ends in `/`), in name order. */
  list(folder: string): Promise<BlobEntry[]>;
  /**
   * Paths on this machine for these blobs of `folder`, in their order, for DuckDB to read; undefined if one has gone.
   * A remote adapter keeps a cache, and drops from it whatever is not in `listing`, the whole of that folder.
   */
  localPaths(
    folder: string,
    entries: readonly BlobEntry[],
    listing?: readonly BlobEntry[],
  ): Promise<string[] | undefined>;
  /**
   * A file on this machine that has these ranges of the blob in their places; undefined if the blob has gone.
   * A remote adapter adds them to the file `to`, which is the caller's to delete, and leaves holes between them.
   */
  localBytes(entry: BlobEntry, ranges: readonly ByteRange[], to: string): Promise<string | undefined>;
  /** Takes a lease that lasts until it is released or its process dies; undefined if someone else holds it. */
  lease(name: string): Promise<{ release(): Promise<void> } | undefined>;
}
