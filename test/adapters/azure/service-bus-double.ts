import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { createServer as createHttpServer } from "node:http";
import { createServer } from "node:net";
import rhea from "rhea";
import { Broker, DEAD } from "./broker.ts";

const MAX_MESSAGE_BYTES = 262_144;
const BATCH_FORMAT = 0x80013700;
const LOCK_LOST = "com.microsoft:message-lock-lost";
const SCHEDULED = 2;
const MANAGEMENT = "/$management";

const pathOf = (terminus) => (terminus?.address ?? "").toLowerCase();
const sections = ({ body }) => (body.multiple ? body.content : [body.content]);

function outgoing({ message, sequence, deliveries, lock, dueAt }) {
  return {
    ...message,
    delivery_count: deliveries,
    message_annotations: {
      ...message.message_annotations,
      "x-opt-sequence-number": rhea.types.wrap_long(sequence),
      ...(dueAt > Date.now() && { "x-opt-message-state": SCHEDULED }),
      ...(lock && { "x-opt-locked-until": new Date(lock.until) }),
    },
  };
}

// The SDK reorders a token's first eight bytes, so only the others tell tokens apart.
const nameOf = (token) => token.toString("hex", 8);

function manage(broker, locks, path, { application_properties: { operation }, body }) {
  // The SDK settles this way once it has given up on a slow link.
  if (operation === "com.microsoft:update-disposition") {
    const outcome = body["disposition-status"].replace("suspended", "deadLettered");
    const reasons = {
      DeadLetterReason: body["deadletter-reason"],
      DeadLetterErrorDescription: body["deadletter-description"],
    };
    const properties = outcome === "deadLettered" ? reasons : body["properties-to-modify"];
    const lock = locks.get(nameOf(body["lock-tokens"][0]));
    return lock && broker.settle(lock, outcome, properties) ? [200] : [410, undefined, LOCK_LOST];
  }
  if (operation === "com.microsoft:schedule-message") {
    const numbers = body.messages.map(({ message }) => broker.send(path, rhea.message.decode(message)));
    return [200, { "sequence-numbers": rhea.types.wrap_array(numbers, 0x81, undefined) }];
  }
  if (operation === "com.microsoft:cancel-scheduled-message") {
    const isCancelled = body["sequence-numbers"].every((number) => broker.cancel(path, number));
    return isCancelled ? [200] : [404, undefined, "com.microsoft:message-not-found"];
  }
  if (operation !== "com.microsoft:peek-message") return [501];
  broker.counts.peeks++;
  const page = broker
    .entries(path)
    .filter(({ sequence }) => sequence >= body["from-sequence-number"])
    // The service, too, may give fewer than were asked for.
    .slice(0, Math.min(body["message-count"], 100));
  const messages = page.map((entry) => ({ message: rhea.message.encode(outgoing(entry)) }));
  return page.length > 0 ? [200, { messages }] : [204];
}

function speakAmqp(broker, refusal) {
  const container = rhea.create_container({ autoaccept: false });
  container.sasl_server_mechanisms.enable_anonymous();
  const consumers = new Set();
  const locks = new Map();

  function pump(link) {
    // rhea lowers a link's credit only as it writes, so count what is queued as well.
    while (link.is_open() && link.sendable() && link.handedOut < link.delivery_count + link.credit) {
      const lock = broker.lock(pathOf(link.source));
      if (!lock) return;
      link.handedOut++;
      const token = randomBytes(16);
      locks.set(nameOf(token), lock);
      link.send(outgoing(lock.entry), token);
    }
  }
  broker.onFree = (path) => {
    for (const link of consumers) if (pathOf(link.source) === path) pump(link);
  };

  function attach(link, path) {
    const { source, target, snd_settle_mode, rcv_settle_mode } = link.remote.attach;
    Object.assign(link.local.attach, { snd_settle_mode, rcv_settle_mode, max_message_size: MAX_MESSAGE_BYTES });
    if (path === "$cbs" || broker.has(path.replace(MANAGEMENT, ""))) {
      link.set_source(source);
      link.set_target(target);
      return true;
    }
    link.close({ condition: "amqp:not-found", description: `The messaging entity '${path}' could not be found.` });
    return false;
  }
  container.on("receiver_open", ({ receiver }) => attach(receiver, pathOf(receiver.target)));
  container.on("sender_open", ({ sender }) => {
    sender.handedOut = 0;
    const path = pathOf(sender.source);
    if (attach(sender, path) && broker.has(path)) consumers.add(sender);
  });
  container.on("sender_close", ({ sender }) => consumers.delete(sender));
  container.on("sendable", ({ sender }) => consumers.has(sender) && pump(sender));
  container.on("sender_draining", ({ sender }) => {
    pump(sender);
    sender.handedOut = sender.delivery_count + sender.credit;
    // Only once the messages are written may the rest of the credit be given up.
    setImmediate(() => {
      sender.set_drained(true);
      sender.connection._register();
    });
  });
  container.on("disconnected", ({ connection }) => {
    for (const link of consumers) if (link.connection === connection) consumers.delete(link);
  });
  for (const event of ["error", "protocol_error"]) container.on(event, () => undefined);

  container.on("message", ({ receiver, connection, delivery, message, format }) => {
    const path = pathOf(receiver.target);
    if (path === "$cbs" || path.endsWith(MANAGEMENT)) {
      const [status, body, errorCondition] =
        path === "$cbs" ? [200] : manage(broker, locks, path.replace(MANAGEMENT, ""), message);
      const application_properties = {
        "status-code": status,
        statusCode: status,
        statusDescription: `Status ${status}`,
        errorCondition,
      };
      delivery.accept();
      connection
        .find_sender((link) => link.is_open() && [link.name, link.target?.address].includes(message.reply_to))
        .send({ correlation_id: message.message_id, application_properties, body });
      return;
    }
    const bytes = Buffer.isBuffer(message) ? message : rhea.message.encode(message);
    const condition = bytes.length > MAX_MESSAGE_BYTES ? "amqp:link:message-size-exceeded" : refusal(path);
    // rhea merges outcomes that it writes together, so each gets a turn of its own.
    if (condition) return setImmediate(() => delivery.reject({ condition, description: `Refused: ${condition}` }));
    const parts = format === BATCH_FORMAT ? sections(rhea.message.decode(bytes)) : [bytes];
    for (const part of parts) broker.send(path, rhea.message.decode(part));
    delivery.accept();
  });

  const settle =
    (outcome) =>
    ({ delivery }) => {
      const lock = Buffer.isBuffer(delivery.tag) && locks.get(nameOf(delivery.tag));
      if (!lock) return;
      locks.delete(nameOf(delivery.tag));
      const { message_annotations, error } = delivery.remote_state;
      const state = broker.settle(lock, outcome, message_annotations ?? error?.info)
        ? rhea.message.accepted()
        : rhea.message.rejected({ error: { condition: LOCK_LOST, description: "Lock lost." } });
      delivery.update(true, state.described());
      // Or rhea's buffer of deliveries fills up.
      delivery.remote_settled = true;
    };
  container.on("accepted", settle("completed"));
  container.on("rejected", settle("deadLettered"));
  for (const event of ["modified", "released"]) container.on(event, settle("abandoned"));
  return container;
}

/** The administration API's list of queues, which is all of it that Tattletale uses. */
function listQueues(broker, request, response) {
  const url = new URL(request.url, `http://${request.headers.host}`);
  if (url.pathname.toLowerCase() !== "/$resources/queues") return response.writeHead(501).end();
  broker.counts.depthReads++;
  const now = new Date().toISOString();
  const entry = (name) => {
    const scheduled = broker.entries(name).filter(({ dueAt }) => dueAt > Date.now()).length;
    return `<entry><id>${url.origin}/${name}</id><title type="text">${name}</title><content type="application/xml">
      <QueueDescription xmlns="http://schemas.microsoft.com/netservices/2010/10/servicebus/connect">
      <CreatedAt>${now}</CreatedAt><UpdatedAt>${now}</UpdatedAt><AccessedAt>${now}</AccessedAt>
      <CountDetails xmlns:d2p1="http://schemas.microsoft.com/netservices/2011/06/servicebus">
      <d2p1:ActiveMessageCount>${broker.depth(name) - scheduled}</d2p1:ActiveMessageCount>
      <d2p1:ScheduledMessageCount>${scheduled + broker.scheduledDrift}</d2p1:ScheduledMessageCount>
      <d2p1:DeadLetterMessageCount>${broker.depth(name + DEAD)}</d2p1:DeadLetterMessageCount>
      </CountDetails></QueueDescription></content></entry>`;
  };
  response.setHeader("content-type", "application/atom+xml");
  response.end(`<feed xmlns="http://www.w3.org/2005/Atom">${broker.queueNames.map(entry).join("")}</feed>`);
}

/** A Service Bus namespace for the real SDK: AMQP and the administration API on one loopback port. */
export async function startServiceBusDouble() {
  const broker = new Broker();
  const refusals = [];
  const container = speakAmqp(broker, (path) => {
    const refusal = refusals.find(({ target, times }) => times > 0 && (target ?? path) === path);
    if (refusal) refusal.times--;
    return refusal?.condition;
  });
  const http = createHttpServer((request, response) => listQueues(broker, request, response));
  const sockets = new Set();
  const server = createServer({ noDelay: true }, (socket) => {
    sockets.add(socket);
    socket.on("close", () => sockets.delete(socket)).on("error", () => undefined);
    socket.once("data", (first) => {
      socket.pause().unshift(first);
      if (first.toString("latin1", 0, 4) === "AMQP") container.create_connection({}).accept(socket);
      else http.emit("connection", socket);
      socket.resume();
    });
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    broker,
    connectionString: `Endpoint=sb://127.0.0.1:${server.address().port};SharedAccessKeyName=test;SharedAccessKey=test;UseDevelopmentEmulator=true`,
    /** Rejects the next `times` transfers, to `target` or to anywhere, with an AMQP condition. */
    refuseSends({ times = 1, target = undefined, condition = "com.microsoft:server-busy" } = {}) {
      const refusal = { times, target, condition };
      refusals.push(refusal);
      return refusal;
    },
    async stop() {
      for (const socket of sockets) socket.destroy();
      await new Promise((resolve) => server.close(resolve));
    },
  };
}
