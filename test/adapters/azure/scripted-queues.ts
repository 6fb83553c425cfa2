import { QUEUES } from "../../../shared/model/queues.ts";

/** Ports whose time passes only by sleeping. `countsAt(second)` gives the lengths of queues, and of `entities`. */
export function scriptedQueues(countsAt) {
  let now = 0;
  const counts = () => countsAt(now / 1000);
  return {
    clock: {
      now: () => now,
      async sleep(milliseconds) {
        now += milliseconds;
      },
    },
    bus: {
      batchLimit: { posts: 100 },
      depths: async () => QUEUES.map((queue) => ({ queue, waiting: counts()[queue] ?? 0, dead: 0 })),
    },
    blobs: {},
    entities: { waiting: async () => counts().entities ?? 0 },
  };
}
