import { gunzipSync, gzipSync } from "node:zlib";

/** An entity's signal or state. Compressed, a batch is nearly always small enough to need no blob (`entity-blobs.ts`). */
export interface Compressed {
  format: 1;
  gzip: string;
}

export const compress = (value: unknown): Compressed => ({
  format: 1,
  gzip: gzipSync(JSON.stringify(value)).toString("base64"),
});

export function decompress<Value>({ format, gzip }: Compressed): Value {
  if (format !== 1) throw new Error(`Entity data has format ${format}, and this version reads format 1.`);
  return JSON.parse(gunzipSync(Buffer.from(gzip, "base64")).toString());
}
