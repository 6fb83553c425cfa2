import { gunzipSync } from "node:zlib";
import { firstOpenTombstones, listFolder, TOMBSTONES, tombstonesFileOf } from "../../shared/storage/lake/layout.ts";
import { SEGMENTS } from "../../shared/storage/lake/segments.ts";

// The real names and listings, with JSON where the lake has Parquet.
const FOLDED = "lake/folded.json";

const rowsOf = async (blobs, name) => JSON.parse((await blobs.get(name)) ?? "[]");

/** The highest revision of each key in each partition, and the segments that were read. */
async function read(blobs) {
  const segments = await listFolder(blobs, SEGMENTS);
  const fresh = [];
  for (const { name } of segments)
    for (const line of String(gunzipSync(await blobs.get(name))).split("\n")) if (line) fresh.push(JSON.parse(line));
  const rows = await rowsOf(blobs, FOLDED);
  for (const { name } of await listFolder(blobs, TOMBSTONES)) rows.push(...(await rowsOf(blobs, name)));

  const newest = new Map();
  for (const row of [...rows, ...fresh]) {
    const place = `${row.partition} ${row.key}`;
    if (row.revision > (newest.get(place)?.revision ?? 0)) newest.set(place, row);
  }
  return { segments, fresh, standing: [...newest.values()].filter(({ post }) => post) };
}

export const lakeRows = async (blobs) => (await read(blobs)).standing;

/** Writes in the order of the real fold: tombstones, then posts, and the segments go last. */
export async function fold({ blobs }) {
  const { segments, fresh, standing } = await read(blobs);
  const tombstones = fresh.filter(({ post }) => !post);
  if (tombstones.length > 0) {
    const name = tombstonesFileOf(await firstOpenTombstones(blobs));
    await blobs.put(name, JSON.stringify([...(await rowsOf(blobs, name)), ...tombstones]));
  }
  await blobs.put(FOLDED, JSON.stringify(standing));
  for (const { name } of segments) await blobs.delete(name);
}
