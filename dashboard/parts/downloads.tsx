// Buttons for the files that the server writes. Each file covers the whole selection, however much of it is shown.
import type { VNode } from "preact";
import { useContext, useEffect, useRef, useState } from "preact/hooks";
import type { SheetFormat } from "../../shared/adapters/http/downloads/routes.ts";
import type { Counted } from "../../shared/adapters/http/lake-routes.ts";
import { counted } from "../format.ts";
import { SwearingShown } from "../masks.ts";
import { saveBlob, saveFrom } from "../save.ts";
import { type Change, queryOf } from "../view.ts";

interface Offer {
  label: string;
  query: Change;
}

type Saver = (query: string, signal: AbortSignal) => Promise<void>;

async function request(address: string, signal: AbortSignal): Promise<Response> {
  const response = await fetch(`api/download/${address}`, { signal }).catch(() => {
    throw new Error("The server is not answering. Check that it is still running.");
  });
  if (response.ok) return response;
  const body: { error?: string } | undefined = await response.json().catch(() => undefined);
  throw new Error(body?.error ?? `The server answered with status ${response.status}.`);
}

const throughMemory =
  (path: string): Saver =>
  async (query, signal) => {
    const response = await request(path + query, signal);
    const name = /filename="(.+)"/.exec(response.headers.get("content-disposition") ?? "")?.[1] ?? "";
    saveBlob(await response.blob(), name);
  };

/** Posts may not fit in memory, so the browser writes them straight to disk, with its own progress and cancel button. */
const straightToDisk: Saver = async (query, signal) => {
  await request(`check${query}`, signal);
  saveFrom(`api/download/posts${query}`);
};

function Downloads({ about, offers, save }: { about?: string; offers: readonly Offer[]; save: Saver }): VNode {
  const masked = useContext(SwearingShown) ? undefined : "yes";
  const [{ isBusy, error }, setState] = useState<{ isBusy?: boolean; error?: string }>({});
  const running = useRef<AbortController | undefined>(undefined);
  const cancel = (): void => running.current?.abort();
  const offered = JSON.stringify(offers);
  useEffect(() => cancel, []);
  useEffect(() => setState(({ isBusy }) => ({ isBusy })), [offered]);

  function start({ query }: Offer): void {
    running.current = new AbortController();
    const { signal } = running.current;
    setState({ isBusy: true });
    save(queryOf({ ...query, masked }), signal).then(
      () => setState({}),
      ({ message }: Error) => setState(signal.aborted ? {} : { error: message }),
    );
  }

  return (
    <div class="downloads">
      <span class="about" role="status">
        {isBusy ? "Writing the file…" : about}
      </span>
      {isBusy ? (
        <button type="button" class="quiet" onClick={cancel}>
          Cancel
        </button>
      ) : (
        offers.map((offer) => (
          <button key={offer.label} type="button" class="quiet" onClick={() => start(offer)}>
            {offer.label}
          </button>
        ))
      )}
      {error && <p role="alert">{error}</p>}
    </div>
  );
}

const sheets = (query: Change): Offer[] =>
  Object.entries({ csv: "Download CSV", xlsx: "Excel" } satisfies Record<SheetFormat, string>).map(
    ([format, label]) => ({ label, query: { ...query, format } }),
  );

export function PostDownloads({ filter, total }: Pick<Counted, "filter"> & { total: number }): VNode {
  const masking = useContext(SwearingShown) ? "" : ", masked";
  const about = `${total > 1 ? "All " : ""}${counted(total, "post")}${masking}:`;
  return <Downloads about={about} offers={sheets({ ...filter })} save={straightToDisk} />;
}

/** `query` is the filter and the question's options. */
export const TableDownloads = ({ question, query }: { question: string; query: Change }): VNode => (
  <Downloads about="Every row:" offers={sheets(query)} save={throughMemory(`ask/${question}`)} />
);

/** `query` is the filter, and the fields to compare. */
export const ReportDownload = ({ query }: { query: Change }): VNode => (
  <Downloads offers={[{ label: "Download the report", query }]} save={throughMemory("report")} />
);
