import { randomUUID } from "node:crypto";
import type { Signal } from "../../model/messages.ts";
import type { Blobs } from "../../ports/blobs.ts";
import type { Bus } from "../../ports/bus.ts";
import type { Entities, Signaller } from "../../ports/entities.ts";

// The Durable host moves a large signal or state into a container of its own, where `forget` cannot tell what is still
// needed. So anything near that size goes into one of our blobs instead, and the host carries only the name.

/** In characters. The host's limit is 30,720 for a state or a row of history, with its own wrapping. */
export const LARGEST_INLINE = 24_000;

/** Has an entity delete the blobs that its saved state no longer needs. */
export const TIDY = "tidy";

/** Never reaches the entity: whoever has a durable client purges it instead. */
export const REMOVE = "remove";

/** A signal that may name an operation of this adapter, in place of a step. */
export type AzureSignal = Signal & { operation?: typeof TIDY | typeof REMOVE };

export const removalBy =
  (signaller: Signaller): Entities["remove"] =>
  (entity, keys) =>
    signaller.signal(keys.map((key) => ({ entity, key, message: {}, operation: REMOVE }) as AzureSignal));

const STATES = "entities/";

export interface EntityAddress {
  name: string;
  key: string;
}

const folderOf = ({ name, key }: EntityAddress): string => `${STATES}${name}/${key}/`;

/** A new name each time, since a run that is never saved must not overwrite the state that it began from. */
export const newStateBlob = (entity: EntityAddress, generation: number): string =>
  `${folderOf(entity)}${generation}-${randomUUID()}`;

/** A later generation may belong to a run that is yet to be saved. Any other blob is an older state, or was never saved. */
export async function removeOldStates(
  entity: EntityAddress,
  saved: { generation: number; blob?: string },
  blobs: Blobs,
): Promise<void> {
  const folder = folderOf(entity);
  for (const { name } of await blobs.list(folder)) {
    const generation = Number.parseInt(name.slice(folder.length), 10);
    if (name !== saved.blob && generation <= saved.generation) await blobs.delete(name);
  }
}

/** Deletes every state of these entities. Few have any, so one listing serves many. */
export async function removeStates(entities: readonly EntityAddress[], blobs: Blobs): Promise<void> {
  const folders = new Set(entities.map(folderOf));
  for (const listed of folders.size === 1 ? folders : new Set(entities.map(({ name }) => `${STATES}${name}/`))) {
    for (const { name } of await blobs.list(listed))
      if (folders.has(name.slice(0, name.lastIndexOf("/") + 1))) await blobs.delete(name);
  }
}

/** For a blob that a crash left with an entity that has stayed small since. Says whether any entity was told. */
export async function askEntitiesToTidy({ blobs, bus }: { blobs: Blobs; bus: Bus }): Promise<boolean> {
  const owners = new Set((await blobs.list(STATES)).map(({ name }) => name.slice(0, name.lastIndexOf("/"))));
  const messages = [...owners].map((folder) => {
    const [, entity, key] = folder.split("/");
    return { signal: { entity, key, message: {}, operation: TIDY } as AzureSignal };
  });
  await bus.send("merge", messages);
  return messages.length > 0;
}
