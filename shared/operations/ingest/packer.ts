import { bufferOf, CHUNK_BYTES, CHUNK_RECORDS } from "../../model/chunk.ts";
import { archiveChunk, type Reader } from "../../pipeline/archive-chunk.ts";
import { archivePack, type KnownFile, movePacked, type PackedFile, rereadPack } from "../../pipeline/archive-pack.ts";
import type { RunSummary } from "../../pipeline/tracker.ts";
import type { Ports } from "../../ports/index.ts";
import { type BlobSource, listManifests, type Manifest } from "../../storage/archive/manifests.ts";
import { blobIdOf, splitLines } from "../../storage/archive/raw.ts";

/** A file with fewer bytes of records than this may be packed. */
export const SMALL_BYTES = 512 * 1024;
/** Fewer small files than this keep a blob each, which is simpler to find and to replay. */
export const FILES_WORTH_PACKING = 10;
/** The last two keep a pack's manifest and receipts within the size of a bookkeeping row. */
const FULL = { bytes: CHUNK_BYTES, records: CHUNK_RECORDS, files: 1000, nameBytes: 150_000 };
/** How much may wait for the other files of its pack. */
const MOST_BYTES_WAITING = 8 * CHUNK_BYTES;

type Counted = { summary: RunSummary };
export type SmallFile = PackedFile & Counted;

/** What makes one blob. */
export interface Shipment {
  /** Where its counts go: one summary for all of them, or one for each file of a pack. */
  summaries: RunSummary | RunSummary[];
  isTable: boolean;
  archive(reader: Reader): Promise<string>;
}

export const alone = ({ chunk, table, summary }: Omit<SmallFile, "id">, ports: Ports): Shipment => ({
  summaries: summary,
  isTable: table !== undefined,
  archive: (reader) => archiveChunk(chunk, { ...reader, table }, ports),
});

const together = (files: readonly SmallFile[], archive: Shipment["archive"]): Shipment => ({
  summaries: files.map(({ summary }) => summary),
  isTable: files[0]?.table !== undefined,
  archive,
});

interface KnownPack {
  manifest: Manifest;
  /** How many files it answers for, and those of them that this load has brought so far. */
  size: number;
  files: (KnownFile & Counted)[];
}

/** What the archive held when the load began, by the digest of the records. */
interface Archived {
  ownBlobs: Set<string>;
  places: Map<string, { pack: KnownPack; source: BlobSource }[]>;
}

async function readArchived({ keyValues }: Ports): Promise<Archived> {
  const { ownBlobs, places }: Archived = { ownBlobs: new Set(), places: new Map() };
  for (const manifest of await listManifests(keyValues)) {
    if (!manifest.isPack) ownBlobs.add(blobIdOf(manifest.name));
    const pack: KnownPack = { manifest, size: 0, files: [] };
    for (const source of manifest.sources ?? []) {
      if (source.id === undefined || source.moved) continue;
      pack.size++;
      places.get(source.id)?.push({ pack, source }) ?? places.set(source.id, [{ pack, source }]);
    }
  }
  return { ownBlobs, places };
}

const noRoomUsed = (): typeof FULL => ({ bytes: 0, records: 0, files: 0, nameBytes: 0 });

/** Holds back a load's small files, and gives them out as blobs to archive: new packs, or those that have them already. */
export class Packer {
  readonly #ports: Ports;
  #archived: Archived | undefined;
  #fresh: SmallFile[] = [];
  #used = noRoomUsed();
  readonly #begun = new Set<KnownPack>();
  #bytesWaiting = 0;

  constructor(ports: Ports) {
    this.#ports = ports;
  }

  /** Takes a file, and gives whatever is ready now. */
  async add(file: SmallFile): Promise<Shipment[]> {
    this.#archived ??= await readArchived(this.#ports);
    const { ownBlobs, places } = this.#archived;
    // Files with equal contents have a place each.
    const candidates = places.get(file.id) ?? [];
    const own = candidates.findIndex(({ source }) => source.file === file.chunk.origin.file);
    const [place] = candidates.splice(Math.max(own, 0), 1);
    if (place) return this.#addKnown({ ...file, source: place.source }, place.pack);
    return ownBlobs.has(file.id) ? [alone(file, this.#ports)] : this.#addFresh(file);
  }

  #addFresh(file: SmallFile): Shipment[] {
    const { bytes, origin } = file.chunk;
    const used = this.#used;
    this.#fresh.push(file);
    used.files++;
    used.bytes += bytes.length;
    used.records += splitLines(bufferOf(file.chunk)).length;
    used.nameBytes += Buffer.byteLength(origin.file + origin.name);
    const isFull = Object.entries(FULL).some(([what, most]) => used[what as keyof typeof FULL] >= most);
    return isFull ? this.takeFresh() : [];
  }

  #addKnown(file: KnownFile & Counted, pack: KnownPack): Shipment[] {
    this.#begun.add(pack);
    this.#bytesWaiting += file.chunk.bytes.length;
    if (pack.files.push(file) === pack.size) return [this.#takeKnown(pack)];
    return this.#bytesWaiting > MOST_BYTES_WAITING ? [...this.#begun].map((each) => this.#takeKnown(each)) : [];
  }

  #takeKnown(pack: KnownPack): Shipment {
    this.#begun.delete(pack);
    const files = pack.files.splice(0).sort((a, b) => a.source.from - b.source.from);
    for (const { chunk } of files) this.#bytesWaiting -= chunk.bytes.length;
    const archive = files.length === pack.size ? rereadPack : movePacked;
    return together(files, (reader) => archive(pack.manifest, files, reader, this.#ports));
  }

  /** The files that the archive does not have yet. */
  takeFresh(): Shipment[] {
    const files = this.#fresh;
    this.#fresh = [];
    this.#used = noRoomUsed();
    if (files.length < FILES_WORTH_PACKING) return files.map((file) => alone(file, this.#ports));
    return [files.filter(({ table }) => !table), files.filter(({ table }) => table)]
      .filter((kind) => kind.length > 0)
      .map((kind) => together(kind, (reader) => archivePack(kind, reader, this.#ports)));
  }

  takeAll(): Shipment[] {
    return [...[...this.#begun].map((pack) => this.#takeKnown(pack)), ...this.takeFresh()];
  }
}
