import { readFileSync } from "node:fs";
import { join } from "node:path";
import { extract } from "tar";
import { packageFile } from "../../shared/util/package-files.ts";
import { scratch } from "./cli.ts";

/** Unpacks a collection that an earlier version made, and returns the folder that holds it. Never make one again. */
export async function unpackFixture(name) {
  const cwd = scratch();
  await extract({ file: packageFile(`test/fixtures/${name}.tar.gz`), cwd });
  return cwd;
}

/** Fills empty stand-ins from an unpacked fixture's azure.json and the folder beside it, and returns that file's content. */
export async function restoreAzureStores(clients, root) {
  const stored = JSON.parse(readFileSync(join(root, "azure.json"), "utf8"));
  for (const table of ["rowsTable", "boardTable"])
    for (const row of stored[table]) await (await clients[table]()).createEntity(row);
  for (const document of stored.posts) await (await clients.posts()).items.create(document);
  for (const name of stored.blobs)
    await (await clients.container()).getBlockBlobClient(name).uploadFile(join(root, "folder", name));
  return stored;
}
