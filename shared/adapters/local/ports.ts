import { mkdirSync } from "node:fs";
import { type Clock, systemClock } from "../../ports/clock.ts";
import type { Ports } from "../../ports/index.ts";
import { outsideServices } from "../services/index.ts";
import { localBlobs, sweepTemporaryFiles } from "./blobs.ts";
import { localBoard } from "./board.ts";
import { withCopies, writeMissingCopies } from "./bookkeeping-copies.ts";
import { localBus } from "./bus.ts";
import { type Access, Database } from "./database.ts";
import { localEntities } from "./entities.ts";
import { localKeyValues } from "./key-values.ts";
import { asOutage } from "./outages.ts";
import { localPostStore } from "./post-store.ts";
import { Queues } from "./queues.ts";

export interface LocalPorts extends Ports {
  database: Database;
  queues: Queues;
  close(): void;
}

export function openLocalPorts(folder: string, clock: Clock = systemClock, access?: Access): LocalPorts {
  try {
    // People's posts are for their collector's eyes, not for every account on the machine.
    mkdirSync(folder, { recursive: true, mode: 0o700 });
  } catch (error) {
    throw asOutage(error, folder);
  }
  const database = new Database(folder, access);
  const queues = new Queues(database, clock);
  const blobs = localBlobs(database);
  const keyValues = localKeyValues(database);
  return {
    bus: localBus(database, queues),
    entities: localEntities(database, queues),
    blobs,
    keyValues: withCopies(keyValues, blobs),
    copyBookkeeping: () => writeMissingCopies(keyValues, blobs),
    posts: localPostStore(database),
    board: localBoard(database),
    clock,
    services: outsideServices(clock),
    async purge() {
      sweepTemporaryFiles(folder);
      await (await import("../../storage/lake/scratch.ts")).sweepScratch();
    },
    database,
    queues,
    close: () => database.close(),
  };
}
