import { type Horizon, isBehind } from "../../model/eras.ts";
import type { PostDocument, Revision } from "../../ports/post-store.ts";

export type History = Pick<PostDocument, "revisions" | "dropped">;

/** The number of a post's newest revision, from 1. */
export const revisionOf = ({ revisions, dropped = 0 }: History): number => dropped + revisions.length;

/** Drops the revisions that no message can ask about again. One that is not settled needs the one before, to subtract. */
export function withoutSettled({ revisions, dropped }: History, settled: Horizon | undefined): History {
  const isSettled = ({ idempotencyKey }: Revision): boolean => isBehind(settled, idempotencyKey);
  const first = revisions.findIndex((revision, index) => {
    const next = revisions[index + 1];
    return !next || !isSettled(revision) || !(next.sameFacts || isSettled(next));
  });
  return first > 0 ? { revisions: revisions.slice(first), dropped: (dropped ?? 0) + first } : { revisions, dropped };
}

export function withRevision(old: History | undefined, revision: Revision, settled?: Horizon): History {
  if (!old) return { revisions: [revision] };
  const before = old.revisions.at(-1)?.facts;
  const isSame = before && JSON.stringify(before) === JSON.stringify(revision.facts);
  const revisions = [...old.revisions, isSame ? { ...revision, sameFacts: true as const } : revision];
  return withoutSettled({ revisions, dropped: old.dropped }, settled);
}
