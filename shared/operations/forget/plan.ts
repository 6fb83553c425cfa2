// Works out what a request to forget covers. Names and ids repeat across platforms, so each is tied to one first.
import type { Source } from "../../model/sources.ts";
import type { PostIdentity } from "../../platforms/reading.ts";
import { askPlatforms, PLATFORMS } from "../../platforms/registry.ts";
import type { Ports } from "../../ports/index.ts";
import {
  accountBan,
  authorBan,
  hasPlatformIds,
  onSource,
  plainHandle,
  postBan,
} from "../../storage/bookkeeping/bans.ts";
import { UsageError } from "../../util/errors.ts";
import { knownHandles } from "./known-handles.ts";
import { findPosts, type StoredPost } from "./request.ts";
import { searchArchive } from "./search-archive.ts";
import { bansOnTableCopies } from "./table-copies.ts";

type Scope = readonly Source[] | "all";

export interface ForgetRequest {
  /** Posts' ids, keys or links. */
  ids: readonly string[];
  /** Handles, accounts' ids or links to profiles. */
  authors: readonly string[];
  /** The platforms meant by the names and ids that do not show their own. */
  sources?: Scope;
}

export interface ForgetPlan {
  bans: string[];
  /** Those that are stored now, reposts included. */
  posts: StoredPost[];
  /** What was asked for and names no stored post: a slip, or something that was filtered out or is yet to come. */
  unmatched: { ids: string[]; authors: string[] };
  /** The platforms on which an author's name also occurs, and is left alone. */
  namesakes: { name: string; source: Source }[];
}

/** A post, copy or profile on a known platform. Only a stored post has `stored`. */
type Match = PostIdentity & { source: Source; stored?: StoredPost };

/** A post or an author that was asked for. */
interface Target {
  name: string;
  /** The platform that its link or the form of its id shows. */
  source?: Source;
  matches: Match[];
}

function targetsOf(given: readonly string[], identify: "postIdOf" | "authorOf"): Target[] {
  return [...new Set(given)].map((text) => {
    const found = askPlatforms((platform) => platform[identify](text));
    return { name: found?.answer ?? text, source: found?.source, matches: [] };
  });
}

type Names = (string | undefined)[];

/** Gives a function that adds a match to each target that it has one of the names of. */
function matcherOf(
  targets: readonly Target[],
  namesOf: (match: Match) => Names,
  spell: (name: string) => string = (name) => name,
): (match: Match) => void {
  const byName = new Map<string, Target[]>();
  for (const target of targets) byName.set(spell(target.name), [...(byName.get(spell(target.name)) ?? []), target]);
  return (match) => {
    for (const name of namesOf(match)) {
      if (name !== undefined) for (const target of byName.get(spell(name)) ?? []) target.matches.push(match);
    }
  };
}

const ownAuthor = ({ key, author, author_id }: Match): Names => (hasPlatformIds(key) ? [author, author_id] : [author]);

const authorNames = (match: Match): Names => [
  ...ownAuthor(match),
  match.kind === "repost" ? match.refers_to_author : undefined,
];

const ownPost = ({ key, id, stored }: Match): Names => [key, id, stored?.post.url];

const postNames = (match: Match): Names => [
  ...ownPost(match),
  match.kind === "repost" && hasPlatformIds(match.key) ? match.refers_to : undefined,
];

const sourcesOf = ({ matches }: Target): Source[] => [...new Set(matches.map(({ source }) => source))].sort();

/** What matches nothing is kept out of the platforms that the collection holds, or of all if it holds none. */
function scopeOf(target: Target, asked: Scope | undefined, held: readonly Source[]): Scope {
  if (target.source) return [target.source];
  if (asked) return asked;
  const sources = sourcesOf(target);
  if (sources.length <= 1) return [sources, held].find(({ length }) => length > 0) ?? "all";
  throw new UsageError(
    `${target.name} is found on ${sources.join(" and on ")}, and may not be the same on each. Nothing was erased. ` +
      `Say which you mean with ${sources.map((source) => `--source ${source}`).join(", ")} or --source all.`,
  );
}

const isWithin = (scope: Scope, source: Source): boolean => scope === "all" || scope.includes(source);

/** The accounts that go by a name, on the platforms where several can. */
const accountsNamed = (name: string, matches: readonly Match[]): string[] => [
  ...new Set(
    matches.flatMap(({ source, author = "", author_id }) =>
      PLATFORMS[source].sharesNames && plainHandle(author) === plainHandle(name) ? (author_id ?? []) : [],
    ),
  ),
];

function refuseSharedName(name: string, matches: readonly Match[]): void {
  const ids = accountsNamed(name, matches).sort();
  if (ids.length < 2) return;
  throw new UsageError(
    `${ids.length} accounts go by the name ${name}. Nothing was erased. ` +
      `Give the id of the one that you mean: ${ids.slice(0, 20).join(", ")}.`,
  );
}

export async function planForgetting(request: ForgetRequest, ports: Ports): Promise<ForgetPlan> {
  const { handles, ids: givenIds } = await knownHandles(ports.blobs, request);
  const ids = targetsOf(givenIds, "postIdOf");
  const authors = targetsOf(request.authors, "authorOf");
  const matchPost = matcherOf(ids, postNames);
  const matchAuthor = matcherOf(authors, authorNames, plainHandle);
  const held = new Set<Source>();
  for await (const page of ports.posts.scan()) {
    for (const { key, post } of page) {
      if (!post) continue;
      held.add(post.source);
      const match = { ...post, key, stored: { key, post } };
      matchPost(match);
      matchAuthor(match);
      // A Bluesky post may be stored with no handle, or with a former one.
      const handle = post.source === "bluesky" && handles.get(post.author_id);
      if (handle && handle !== post.author) matchAuthor({ ...match, author: handle });
    }
  }
  const search = (targets: readonly Target[], add: (match: Match) => void): Promise<void> =>
    searchArchive(
      ports,
      targets.map(({ name }) => name),
      ({ source, ...identity }) => source && add({ ...identity, source }),
    );
  await search(authors, matchAuthor);
  for (const [author_id, author] of handles) matchAuthor({ source: "bluesky", author, author_id });

  const plan: ForgetPlan = { bans: [], posts: [], unmatched: { ids: [], authors: [] }, namesakes: [] };
  const bans = new Set<string>();
  const ban = (hash: string, scope: Scope): void => {
    for (const scoped of scope === "all" ? [hash] : scope.map((source) => onSource(hash, source))) bans.add(scoped);
  };
  // A row of no platform has ids that mean nothing outside its file, so it is deleted by its key alone.
  const isOfPlatform = (source: Source): boolean => source !== "table";
  const named = new Map<string, StoredPost>();

  for (const target of ids) {
    const scope = scopeOf(target, request.sources, [...held].filter(isOfPlatform));
    const matches = target.matches.filter(({ source }) => isWithin(scope, source));
    if (matches.length === 0) plan.unmatched.ids.push(target.name);
    ban(postBan(target.name), scope === "all" ? scope : scope.filter(isOfPlatform));
    for (const match of matches) {
      if (!match.stored || !ownPost(match).includes(target.name)) continue;
      named.set(match.stored.key, match.stored);
      if (isOfPlatform(match.source)) ban(postBan(match.stored.post.id), [match.source]);
    }
  }

  // An account may have had other names, and copies of its posts may give only its id or the post's.
  const accounts = new Map<string, Target>();
  const shownNames = new Map<string, Target & { source: Source }>();
  for (const target of authors) {
    const { name } = target;
    const scope = scopeOf(target, request.sources, [...held]);
    const matches = target.matches.filter(({ source }) => isWithin(scope, source));
    refuseSharedName(name, matches);
    if (!matches.some(({ stored }) => stored)) plan.unmatched.authors.push(name);
    for (const source of sourcesOf(target)) if (!isWithin(scope, source)) plan.namesakes.push({ name, source });
    ban(authorBan(name), scope);
    for (const match of matches) {
      const { source, id, author, author_id } = match;
      if (!isOfPlatform(source) || !ownAuthor(match).some((own) => own && plainHandle(own) === plainHandle(name)))
        continue;
      if (id) ban(postBan(id), [source]);
      if (author && PLATFORMS[source].sharesNames)
        shownNames.set(`${source} ${author}`, { name: author, source, matches: [] });
      else if (author) ban(authorBan(author), [source]);
      if (author_id) ban(accountBan(author_id), [source]);
      // Notices about such an account give its id where others give a name.
      if (author_id && PLATFORMS[source].deletesAccounts) ban(authorBan(author_id), [source]);
      if (author_id && author_id !== name)
        accounts.set(`${source} ${author_id}`, { name: author_id, source, matches: [] });
    }
  }
  const matchShownName = matcherOf([...shownNames.values()], ({ author }) => [author], plainHandle);
  await search([...accounts.values(), ...shownNames.values()], (match) => {
    const { source, id, author_id } = match;
    if (id && accounts.has(`${source} ${author_id}`)) ban(postBan(id), [source]);
    matchShownName(match);
  });
  // A Bluesky account's former handle may be another's by now.
  const shown = [...shownNames.values()].flatMap(({ name, source }) => (source === "bluesky" ? name : []));
  for (const [author_id, author] of (await knownHandles(ports.blobs, { ids: [], authors: shown })).handles)
    matchShownName({ source: "bluesky", author, author_id });
  // A forward gives only the name, so that is banned too, unless it would take someone else's posts with it.
  for (const { name, source, matches } of shownNames.values())
    if (accountsNamed(name, matches).length < 2) ban(authorBan(name), [source]);

  for (const found of await findPosts(ports.posts, bans)) named.set(found.key, found);
  const posts = [...named.values()];
  return { ...plan, bans: [...bans, ...(await bansOnTableCopies(ports.posts, bans, posts))], posts };
}
