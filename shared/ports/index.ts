import type { Blobs } from "./blobs.ts";
import type { Board } from "./board.ts";
import type { Bus } from "./bus.ts";
import type { Clock } from "./clock.ts";
import type { Entities } from "./entities.ts";
import type { KeyValueStore } from "./key-values.ts";
import type { MoodTopic } from "./mood-topic.ts";
import type { PostStore } from "./post-store.ts";
import type { Services } from "./services.ts";

/** All that a stage may touch. Every adapter throws `UnavailableError` for an outage or a full disk. */
export interface Ports {
  bus: Bus;
  entities: Entities;
  blobs: Blobs;
  keyValues: KeyValueStore;
  posts: PostStore;
  board: Board;
  clock: Clock;
  /** Destroys what deleted data leaves behind in this home: temporary files and caches. */
  purge(): Promise<void>;
  /** Only in a folder, whose database can be lost apart from its archive: writes any copy that `raw/_bookkeeping/` lacks. */
  copyBookkeeping?(): Promise<void>;
  /** `outsideServices(clock)`, in both homes. */
  services: Services;
  /** Only where a deployment routes by mood. */
  moodTopic?: MoodTopic;
  /** Only in a folder's worker: aborts when it has been asked to stop. */
  stopping?: AbortSignal;
}

/** Is told why the pipeline has paused, and for how many milliseconds. */
export type OutageWatcher = (cause: string, pause: number) => void;

export interface WorkOptions {
  /** Much work is coming. */
  bulk?: boolean;
  /** The job answers requests, so no stage may run on its thread. */
  isServing?: boolean;
  /** Given, a failure of the pipeline does not end the job. What failed is tried again after a pause. */
  onOutage?: OutageWatcher;
}

/** One collection of posts, in either home, as a command sees it. */
export interface Collection {
  ports: Ports;
  /** For messages: the folder, or the deployment's name. */
  name: string;
  /** A folder that cannot be written, such as a backup. Its pipeline does not run. */
  isReadOnly?: boolean;
  /**
   * Runs `job` while the pipeline works. Locally this process works the queues and does upkeep meanwhile,
   * and `signal` aborts if that fails; on Azure the functions do it.
   */
  whileWorking<Result>(job: (signal: AbortSignal) => Promise<Result>, options?: WorkOptions): Promise<Result>;
  /**
   * Inside `whileWorking`: resolves when what is queued has been worked off and the board is rolled up.
   * It ends even while another producer keeps the queues busy. On Azure it also ends, and tells the user so, when
   * the work has stopped moving.
   */
  quiet(signal?: AbortSignal): Promise<{ isStuck: boolean }>;
  close(): Promise<void>;
}
