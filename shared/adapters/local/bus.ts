import { QUEUES, type QueueName } from "../../model/queues.ts";
import { encode } from "../../model/wire.ts";
import type { Bus } from "../../ports/bus.ts";
import type { Database } from "./database.ts";
import type { Queues } from "./queues.ts";

export function localBus(database: Database, queues: Queues): Bus {
  return {
    batchLimit: { posts: 2000, bytes: 2 * 1024 * 1024 },

    async send(queue, messages) {
      queues.add(messages.map((message) => ({ queue, body: encode(message) })));
    },

    async depths() {
      const counts = queues.counts();
      const count = (queue: QueueName, dead: 0 | 1): number =>
        counts.find((row) => row.dead === dead && row.queue === queue)?.messages ?? 0;
      return QUEUES.map((queue) => ({ queue, waiting: count(queue, 0), dead: count(queue, 1) }));
    },

    async *deadLetters(queue) {
      for (const { id, cause, body } of queues.dead(queue)) yield { queue, id: String(id), cause, body };
    },

    async retry(letters) {
      database.transaction(() => {
        for (const { id, body } of letters) queues.retry(Number(id), body);
      });
    },
  };
}
