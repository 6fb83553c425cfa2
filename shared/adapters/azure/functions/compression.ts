import { gunzipSync, gzipSync } from "node:zlib";

/**
 * A signal or a state as the Durable host carries it. The host moves anything over 45 KB into a blob that it may never
 * delete, out of the reach of `forget`, and compression keeps a batch under that size.
 */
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
