import { setTimeout } from "node:timers/promises";

const bodyOf = ({ entry: { message } }) => Buffer.from(message.body?.content ?? message.body ?? "");

/** Unless the binding asks for bytes, the host hands over text. */
function dataOf({ cardinality, dataType }, bodies) {
  if (dataType === "binary")
    return cardinality === "many" ? { collectionBytes: { bytes: bodies } } : { bytes: bodies[0] };
  return cardinality === "many" ? { collectionString: { string: bodies.map(String) } } : { string: String(bodies[0]) };
}

function metadataOf({ cardinality }, locks) {
  const counts = locks.map(({ entry }) => entry.deliveries + 1);
  return cardinality === "many"
    ? { DeliveryCountArray: { json: JSON.stringify(counts) } }
    : { DeliveryCount: { json: String(counts[0]) } };
}

/** The Service Bus extension for one function. Call the result often: it starts whatever runs are due, and says whether any is under way. */
export function busTrigger({ name, trigger }, { broker, batchSpeed, settings, invoke, chaos, counts, instances }) {
  const many = trigger.cardinality === "many";
  let running = 0;
  let batch = [];
  let batchStart = 0;

  async function run(locks) {
    running++;
    await setTimeout(chaos.delay());
    let outcome = await invoke(name, dataOf(trigger, locks.map(bodyOf)), metadataOf(trigger, locks)).then(
      () => "completed",
      () => "abandoned",
    );
    // The work is done, but the lock was lost.
    if (outcome === "completed" && locks.every(({ entry }) => entry.deliveries < 2) && chaos.strikes()) {
      outcome = "abandoned";
      counts.redelivered += locks.length;
    }
    for (const lock of locks) broker.settle(lock, outcome);
    running--;
  }

  return () => {
    if (!instances.isAwake(name, broker.depth(trigger.queueName) > 0)) return running > 0;
    while (running < (many ? 1 : settings.maxConcurrentCalls) && batch.length < settings.maxMessageBatchSize) {
      const lock = broker.lock(trigger.queueName);
      if (!lock) break;
      if (!many) void run([lock]);
      else if (batch.push(lock) === 1) batchStart = Date.now();
    }
    const waited = (Date.now() - batchStart) * batchSpeed >= Date.parse(`1970-01-01T${settings.maxBatchWaitTime}Z`);
    if (batch.length >= settings.minMessageBatchSize || (batch.length > 0 && waited)) {
      void run(chaos.shuffled(batch));
      batch = [];
    }
    return running + batch.length > 0;
  };
}
