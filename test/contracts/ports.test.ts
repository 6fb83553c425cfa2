import { vi } from "vitest";
import { blobsContract } from "./blobs.ts";
import { boardContract } from "./board.ts";
import { busContract } from "./bus.ts";
import { capsContract } from "./caps.ts";
import { entitiesContract } from "./entities.ts";
import { inBothHomes } from "./homes.ts";
import { keyValuesContract } from "./key-values.ts";
import { postStoreContract } from "./post-store.ts";

vi.mock("../../shared/pipeline/stages/run.ts", { spy: true });

inBothHomes({
  Bus: busContract,
  Entities: entitiesContract,
  Blobs: blobsContract,
  KeyValueStore: keyValuesContract,
  "Caps on paid services": capsContract,
  PostStore: postStoreContract,
  Board: boardContract,
});
