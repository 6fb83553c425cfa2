// A blob costs the same writes however little it holds, so many small files share one: a pack. Its manifest says which
// lines each file gave. Loading those files again reads the same pack, as it would each file's own blob.
import { bufferOf, type Chunk, holdsTableKeys } from "../model/chunk.ts";
import type { Ports } from "../ports/index.ts";
import { updateValue } from "../ports/key-values.ts";
import { compactSoon } from "../storage/archive/damage.ts";
import { type BlobSource, MANIFESTS, type Manifest, type TableFacts } from "../storage/archive/manifests.ts";
import { blobIdOf, joinLines, readRawBlob, splitLines } from "../storage/archive/raw.ts";
import { dropRejectsOfLines } from "../storage/bookkeeping/rejects.ts";
import { digest } from "../util/digest.ts";
import { archiveBlob, type Reader } from "./archive-chunk.ts";

/** All the records of one small file. */
export interface PackedFile {
  chunk: Chunk;
  /** The digest of the chunk's bytes. */
  id: string;
  table?: TableFacts;
}

/** A file, and what an earlier pack says of the same records. */
export type KnownFile = PackedFile & { source: BlobSource };

function sourceOf({ chunk, id, table, source: old }: PackedFile & Partial<KnownFile>, from: number): BlobSource {
  const { file, name = file } = chunk.origin;
  if (!table) return old ? { ...old, from } : { file, name, from, id };
  // The later load of a table's row wins, so the row takes that file's name.
  const hasPlatformKeysOnly = !holdsTableKeys(chunk) || undefined;
  return { file, name, from, id, load: table.load, scope: table.scope ?? old?.scope, hasPlatformKeysOnly };
}

/** `sources` are those of `files`, in their order, among any that have moved. */
function archive(
  id: string,
  files: readonly PackedFile[],
  { sources, lines, earlier }: { sources: BlobSource[]; lines: readonly Buffer[]; earlier?: Manifest },
  reader: Reader,
  ports: Ports,
): Promise<string> {
  const loads = files.flatMap(({ table }) => table?.load ?? []);
  const table = loads.length > 0 ? ({ table: true, load: Math.max(...loads) } as const) : undefined;
  const origins = sources
    .filter(({ moved }) => !moved)
    .map(({ from }, at) => {
      const { file, lines } = (files[at] as PackedFile).chunk.origin;
      return { file, lines, from };
    });
  const describe = (): Partial<Manifest> => ({ isPack: true, sources, ...table });
  return archiveBlob(
    { id, bytes: joinLines(lines), isTable: Boolean(table), earlier, describe, job: { origins } },
    reader,
    ports,
  );
}

function laidOut(
  files: readonly PackedFile[],
  linesOf: (at: number) => Buffer[],
): { sources: BlobSource[]; lines: Buffer[] } {
  const lines: Buffer[] = [];
  const sources = files.map((file, at) => {
    const source = sourceOf(file, lines.length);
    for (const line of linesOf(at)) lines.push(line);
    return source;
  });
  return { sources, lines };
}

const ownLines = ({ chunk }: PackedFile): Buffer[] => splitLines(bufferOf(chunk));

const newPackId = ({ run }: Reader): string => digest(`pack ${run}`);

/** Archives and enqueues files that hold only tables' rows, or none. Like the next two, it returns the blob's name. */
export function archivePack(files: readonly PackedFile[], reader: Reader, ports: Ports): Promise<string> {
  const { sources, lines } = laidOut(files, (at) => ownLines(files[at] as PackedFile));
  // As with a file's own blob, a copy's posts keep the name of the first file that had them.
  const names = new Map(sources.toReversed().map(({ id, name }) => [id, name]));
  for (const source of sources) if (source.load === undefined) source.name = names.get(source.id);
  return archive(newPackId(reader), files, { sources, lines }, reader, ports);
}

/** For all the files that a pack still answers for, in its order. Their bytes mend it if it is damaged. */
export function rereadPack(pack: Manifest, files: readonly KnownFile[], reader: Reader, ports: Ports): Promise<string> {
  const bySource = new Map(files.map((file) => [file.source, file]));
  const lines: Buffer[] = [];
  const sources = (pack.sources ?? []).map((source) => {
    while (lines.length < source.from) lines.push(Buffer.alloc(0));
    const file = bySource.get(source);
    for (const line of file ? ownLines(file) : []) lines.push(line);
    return file ? sourceOf(file, source.from) : source;
  });
  return archive(blobIdOf(pack.name), files, { sources, lines }, reader, ports);
}

/** For only some of a pack's files. They move to a new pack, since their options may now differ from the others'. */
export async function movePacked(
  pack: Manifest,
  files: readonly KnownFile[],
  reader: Reader,
  ports: Ports,
): Promise<string> {
  const { blobs, keyValues } = ports;
  const ranges = files.map((file) => ({ from: file.source.from, to: file.source.from + ownLines(file).length }));
  // The archive's copy is the one that moves, since posts may have been erased from it.
  const stored = pack.isTrimmed ? undefined : await readRawBlob(blobs, pack.name);
  const layout = laidOut(
    files,
    (at) => stored?.slice(ranges[at]?.from, ranges[at]?.to) ?? ownLines(files[at] as KnownFile),
  );
  const name = await archive(newPackId(reader), files, { ...layout, earlier: pack }, reader, ports);
  if (!stored) await compactSoon(ports);

  const starts = new Set(ranges.map(({ from }) => from));
  const marked = (source: BlobSource): BlobSource => (starts.has(source.from) ? { ...source, moved: true } : source);
  await updateValue<Manifest>(
    keyValues,
    MANIFESTS,
    blobIdOf(pack.name),
    (old) => old && { ...old, sources: old.sources?.map(marked) },
  );
  await dropRejectsOfLines(keyValues, pack.name, ranges);
  return name;
}
