// The file that is being loaded. It lives outside the components, so it goes on while the reader looks at other pages.
import { useEffect, useState } from "preact/hooks";
import type { Choices, FilePreview } from "../../../shared/adapters/http/uploads/reader.ts";
import type { UploadTerms } from "../../../shared/adapters/http/uploads/routes.ts";
import type { LoadState } from "../../../shared/adapters/http/uploads/uploads.ts";
import { discard, Refusal, request } from "./requests.ts";

const POLL_MILLISECONDS = 400;
/** Where a running load is noted, so that it is found again after a reload. */
const RUNNING = "running-load";

export interface Session {
  name?: string;
  /** Unknown after a reload. */
  file?: File;
  /** The server's id for its copy. */
  id?: string;
  /** The share of the file that has been sent, while it is being sent. */
  sent?: number;
  choices: Choices;
  preview?: FilePreview;
  isPreviewing?: boolean;
  load?: LoadState;
  /** What its last load had to say, which may name a choice that the preview could not foresee. */
  said?: string[];
  error?: string;
  /** What the last cancel left, or why a file was not taken. */
  note?: string;
}

let session: Session = { choices: {} };
let step = new AbortController();
const changes = new EventTarget();

function update(change: Partial<Session>, base = session): void {
  session = { ...base, ...change };
  changes.dispatchEvent(new Event("change"));
}

export function useSession(): Session {
  const [, setSeen] = useState(session);
  useEffect(() => {
    const changed = (): void => setSeen(session);
    changes.addEventListener("change", changed);
    changed();
    return () => changes.removeEventListener("change", changed);
  }, []);
  return session;
}

const isLoading = (): boolean => session.load !== undefined && !session.load.outcome;

/** Runs `action` in place of the step before it. */
function begin(action: (signal: AbortSignal) => Promise<void>): void {
  step.abort();
  step = new AbortController();
  const { signal } = step;
  action(signal).catch((error: Error) => {
    if (!signal.aborted) update({ error: error.message, sent: undefined, isPreviewing: false });
  });
}

async function send(file: File, signal: AbortSignal): Promise<string> {
  update({ sent: 0 });
  const { mostBytes, tooLarge, refusal } = await request<UploadTerms>("GET", "", { signal });
  if (refusal || file.size > mostBytes) throw new Error(refusal ?? tooLarge);
  // A browser offers a dropped folder as a file, and fails only when it is read.
  await file
    .slice(0, 1)
    .arrayBuffer()
    .catch(() => {
      throw new Error("It could not be read. If it has changed, choose it again. If it is a folder, zip it first.");
    });
  const address = `?${new URLSearchParams({ name: file.name })}`;
  const { id } = await request<{ id: string }>("POST", address, {
    signal,
    body: file,
    onSent: (sent) => update({ sent }),
  });
  update({ id, sent: undefined });
  return id;
}

/** Sends the file first if the server lacks it: after a load, a restart or an idle hour. */
async function post<Answer>(action: "preview" | "load", signal: AbortSignal): Promise<Answer> {
  const { id, file, choices } = session;
  const postTo = (id: string) => request<Answer>("POST", `/${id}/${action}`, { signal, body: JSON.stringify(choices) });
  try {
    if (id) return await postTo(id);
  } catch (error) {
    if (!(error instanceof Refusal && error.status === 404)) throw error;
  }
  return postTo(await send(file as File, signal));
}

function letGo(): void {
  if (session.id) void discard(session.id);
  update({ id: undefined });
}

/** Shows how the file is read with these choices changed. */
export function choose(change: Choices): void {
  update({ choices: { ...session.choices, ...change }, isPreviewing: true, load: undefined, error: undefined });
  begin(async (signal) => {
    const preview = await post<FilePreview>("preview", signal);
    update({ preview, isPreviewing: false });
    // With no column or sheet to choose, this is likely the end of it.
    if (preview.fault && preview.columns.length + preview.sheets.length === 0) letGo();
  });
}

export function open([file, ...more]: readonly File[]): void {
  if (!file) return;
  if (isLoading()) update({ note: "One file is loading. Wait for it to finish, or stop it." });
  else if (more.length > 0) update({ note: "Choose one file at a time, or zip them to load them all at once." });
  else {
    letGo();
    update({ name: file.name, file }, { choices: {} });
    choose({});
  }
}

async function follow(id: string, signal: AbortSignal): Promise<void> {
  while (isLoading()) {
    await new Promise((resolve) => setTimeout(resolve, POLL_MILLISECONDS));
    signal.throwIfAborted();
    const load = await request<LoadState>("GET", `/${id}`, { signal }).catch((error: unknown) => {
      // While the server is silent the page says so, and the load may well be going on.
      if (!(error instanceof Refusal)) return session.load as LoadState;
      const fault =
        "The server was stopped during the load. Load the file again to finish it: no post will count twice.";
      return {
        ...(session.load as LoadState),
        outcome: { warnings: [], faults: [error.status === 404 ? fault : error.message] },
      };
    });
    signal.throwIfAborted();
    update({ load });
  }
  sessionStorage.removeItem(RUNNING);
  const { faults = [], warnings = [], summary } = session.load?.outcome ?? {};
  update({ note: undefined, said: [...faults, ...warnings, ...(summary?.notes ?? [])] });
  letGo();
}

const STARTED: LoadState = { progress: { share: 0, records: 0, warnings: [] } };

export function load(): void {
  update({ load: STARTED, error: undefined, note: undefined });
  begin(async (signal) => {
    await post("load", signal).catch((error: unknown) => {
      if (!signal.aborted) update({ load: undefined });
      throw error;
    });
    sessionStorage.setItem(RUNNING, JSON.stringify({ id: session.id, name: session.name }));
    await follow(session.id as string, signal);
  });
}

export function cancel(): void {
  const note = isLoading()
    ? "The load was stopped. The posts that had been read, which may be more than the bar showed, stay in the collection. Loading the file again adds the rest, and counts none twice."
    : undefined;
  step.abort();
  sessionStorage.removeItem(RUNNING);
  letGo();
  update({ note }, { choices: {} });
}

/** Finds a load that was running before a reload, and sees that a closed page leaves no file on the server. */
export function resumeSession(): void {
  addEventListener("pagehide", () => isLoading() || letGo());
  const running: Pick<Session, "id" | "name"> | null = JSON.parse(sessionStorage.getItem(RUNNING) ?? "null");
  if (!running) return;
  update({ ...running, load: STARTED });
  begin((signal) => follow(running.id as string, signal));
}
