import type { VNode } from "preact";
import { useEffect, useRef } from "preact/hooks";
import type { FilePreview, LoadOutcome } from "../../../shared/adapters/http/uploads/reader.ts";
import { counted, exact, moment } from "../../format.ts";
import { Message } from "../../health/command.tsx";
import { useMask } from "../../masks.ts";
import { pageAt, RANGE, without } from "../../view.ts";
import { ChoiceFields } from "./choices.tsx";
import { Columns } from "./columns.tsx";
import { DropZone } from "./drop.tsx";
import { cancel, choose, load, type Session, useSession } from "./session.ts";
import { forPage } from "./wording.ts";

function Notes({ notes, areFaults }: { notes: readonly (string | undefined)[]; areFaults?: boolean }): VNode {
  const mask = useMask();
  return (
    <>
      {notes.map(
        (note, at) =>
          note && (
            <p key={at} class={areFaults ? "notice warning" : "notice"} role={areFaults ? "alert" : undefined}>
              <Message>{forPage(mask(note))}</Message>
            </p>
          ),
      )}
    </>
  );
}

function FirstPosts({ file, posts, rejected, name }: FilePreview & { name?: string }): VNode {
  const mask = useMask();
  return (
    <section class="panel fit" aria-label="The first posts">
      <h2>
        The first posts
        {file !== name && (
          <>
            {" "}
            of <bdi>{file}</bdi>
          </>
        )}
      </h2>
      <ul class="entries whole">
        {posts.map(({ created_at, author, text }, at) => (
          <li key={at}>
            <p class="about">
              <bdi>{author ? mask(author) : "No author"}</bdi> · {created_at ? `${moment(created_at)} UTC` : "No time"}
            </p>
            <p>
              <bdi>{mask(text)}</bdi>
            </p>
          </li>
        ))}
      </ul>
      <Notes notes={rejected.map(({ line, cause }) => `Line ${line} would be rejected: ${forPage(mask(cause))}`)} />
    </section>
  );
}

const messagesOf = ({ fault = "", warnings, rejected }: FilePreview): string[] => [
  fault,
  ...warnings,
  ...rejected.map(({ cause }) => cause),
];

function Review({ preview, choices, isPreviewing, name, said = [] }: Session & { preview: FilePreview }): VNode {
  return (
    <>
      <Notes notes={[preview.fault]} areFaults />
      <Notes notes={preview.warnings} />
      <ChoiceFields preview={preview} choices={choices} messages={[...messagesOf(preview), ...said]} />
      {preview.columns.length > 0 && <Columns {...preview} map={choices.map} />}
      {!preview.fault && <FirstPosts {...preview} name={name} />}
      <div class="row actions">
        <button type="button" class="main" disabled={isPreviewing || Boolean(preview.fault)} onClick={load}>
          Load the file
        </button>
        <button type="button" onClick={cancel}>
          Cancel
        </button>
        <span class="about" role="status">
          {isPreviewing ? "Reading it again…" : said.length > 0 ? "Loading it again counts no post twice." : ""}
        </span>
      </div>
    </>
  );
}

const Working = ({ share, doing, stop }: { share?: number; doing: string; stop: string }): VNode => (
  <>
    {share === undefined ? <progress aria-label="Progress" /> : <progress aria-label="Progress" value={share} />}
    <div class="row">
      <button type="button" onClick={cancel}>
        {stop}
      </button>
      <span class="about">{doing}</span>
    </div>
  </>
);

const hasPosts = (summary: LoadOutcome["summary"]): boolean =>
  summary !== undefined && summary.counts.stored + summary.counts.duplicates > 0;

function Outcome({ summary, warnings, faults, canCorrect }: LoadOutcome & { canCorrect: boolean }): VNode {
  return (
    <>
      <Notes notes={faults} areFaults />
      {summary && (
        <section class="panel fit" aria-label="Summary">
          <h2>{summary.heading}</h2>
          <ul class="tally">
            {summary.lines.map(([count, meaning]) => (
              <li key={meaning}>
                <b>{exact(count)}</b> {meaning}
              </li>
            ))}
          </ul>
        </section>
      )}
      <Notes notes={[summary?.removed, ...(summary?.notes ?? []), ...warnings]} />
      <div class="row">
        {hasPosts(summary) && (
          <a class="button" href={pageAt("overview", without(RANGE))}>
            See the posts
          </a>
        )}
        {canCorrect && (
          <button type="button" onClick={() => choose({})}>
            Change how it is read
          </button>
        )}
      </div>
      <DropZone />
    </>
  );
}

function titleOf({ name, load, preview, error }: Session): [before: string, after: string] | undefined {
  if (name === undefined) return undefined;
  if (load?.outcome) {
    const { summary, faults } = load.outcome;
    if (faults.length > 0) return ["", summary ? " was not loaded whole." : " was not loaded."];
    return ["", hasPosts(summary) ? " is loaded." : " gave no posts to keep."];
  }
  if (load) return ["Loading ", ""];
  if (preview) return preview.fault ? ["", " cannot be loaded as it is."] : ["Check how ", " is read."];
  return error ? ["", " was not loaded."] : ["Reading ", ""];
}

export function LoadPage(): VNode {
  const session = useSession();
  const { name, file, sent, preview, load, error, note } = session;
  const title = titleOf(session);

  // Each step takes away the control that began it, so the keyboard and a screen reader start again from the top.
  const heading = useRef<HTMLHeadingElement>(null);
  const stage = `${name} ${Boolean(preview)} ${Boolean(load)} ${Boolean(load?.outcome)}`;
  useEffect(() => heading.current?.focus(), [stage]);

  return (
    <div class="sheet">
      <h1 class="headline" tabIndex={-1} ref={heading}>
        {title ? (
          <>
            {title[0]}
            <em>
              <bdi>{name}</bdi>
            </em>
            {title[1]}
          </>
        ) : (
          "Load a file."
        )}
      </h1>
      <Notes notes={[error]} areFaults />
      <Notes notes={[note]} />
      {load?.outcome ? (
        <Outcome {...load.outcome} canCorrect={file !== undefined} />
      ) : load ? (
        <>
          <Working
            share={load.progress.share}
            doing={`${counted(load.progress.records, "record")} so far. The other pages fill meanwhile.`}
            stop="Stop"
          />
          <Notes notes={load.progress.warnings} />
        </>
      ) : preview ? (
        <Review {...session} preview={preview} />
      ) : name === undefined || error ? (
        <DropZone />
      ) : (
        <Working
          share={sent}
          doing={sent === undefined ? "Reading its first rows." : "Copying it to the server."}
          stop="Cancel"
        />
      )}
    </div>
  );
}
