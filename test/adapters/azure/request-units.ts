/** Microsoft's figures for a document of 1 KB that is hardly indexed. Strong consistency doubles a read. */
export const REQUEST_UNITS = { read: 2, writeOfKilobyte: 5 };

const isRead = ({ method, headers }) => method === "GET" || "x-ms-documentdb-isquery" in headers;

const chargeOf = (request) =>
  isRead(request)
    ? REQUEST_UNITS.read
    : REQUEST_UNITS.writeOfKilobyte * Math.max(1, (request.headers["content-length"] ?? 0) / 1024);

/**
 * Gives a Cosmos DB stand-in a budget. A request is charged once it is let in, and while the budget is overdrawn
 * each is refused, free of charge, with a 429 that says how long to wait. Its time passes by a millisecond with
 * each request, so that a slow machine is throttled as hard as a fast one.
 */
export function withRequestUnits(server) {
  const [serve] = server.listeners("request");
  let budget = null;

  /** How many milliseconds the request must wait, if any. */
  function admit(request) {
    const { perSecond, counts, refused } = budget;
    budget.left = Math.min(perSecond, budget.left + perSecond / 1000);
    const document = request.headers["x-ms-documentdb-partitionkey"];
    if (budget.left <= 0) {
      counts.throttled++;
      counts.mostWaiting = Math.max(counts.mostWaiting, refused.add(document).size);
      return Math.ceil((-budget.left * 1000) / perSecond) + 1;
    }
    refused.delete(document);
    budget.left -= chargeOf(request);
    counts[isRead(request) ? "reads" : "writes"]++;
    return 0;
  }

  server.removeAllListeners("request").on("request", (request, response) => {
    const wait = budget && request.url.includes("/docs") ? admit(request) : 0;
    if (wait === 0) return serve(request, response);
    const headers = { "content-type": "application/json", "x-ms-retry-after-ms": wait, "x-ms-substatus": 3200 };
    const body = JSON.stringify({ code: "TooManyRequests", message: "Request rate is large." });
    request.resume().on("end", () => response.writeHead(429, headers).end(body));
  });

  return {
    /** Gives counts of what follows. `mostWaiting` is the most documents that were refused and not yet served. */
    limitTo(perSecond) {
      const counts = { reads: 0, writes: 0, throttled: 0, mostWaiting: 0 };
      budget = { perSecond, left: 0, refused: new Set(), counts };
      return counts;
    },
    lift() {
      budget = null;
    },
  };
}
