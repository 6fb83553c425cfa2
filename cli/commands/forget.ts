import type { Command } from "commander";
import { SOURCES, type Source } from "../../shared/model/sources.ts";
import type { ForgetPlan, ForgetRequest } from "../../shared/operations/forget/plan.ts";
import { InputError, UsageError } from "../../shared/util/errors.ts";
import { grouped, plural } from "../../shared/util/numbers.ts";
import { addCommand, type CollectionOptions, withCollection } from "../collection.ts";
import { isConfirmed } from "../confirm.ts";
import { interruption } from "../interrupt.ts";
import { print, printJson, say } from "../output/terminal.ts";
import { finishWork } from "../work.ts";

type Options = CollectionOptions & {
  post?: string[];
  author?: string[];
  ids?: string;
  source?: string[];
  yes?: boolean;
};

const SHOWN_POSTS = 5;

function describe({ posts }: ForgetPlan, collection: string): void {
  const reposts = posts.filter(({ post }) => post.kind === "repost").length;
  const among = reposts > 0 ? ` (${plural(reposts, "repost")} among them)` : "";
  say(`This erases ${plural(posts.length, "stored post")}${among} from ${collection}.`);
  for (const { post } of posts.slice(0, SHOWN_POSTS)) {
    const by = `${post.author ?? ""}${post.kind === "repost" ? ` reposting ${post.refers_to_author ?? ""}` : ""}`;
    say(`  ${post.source}  ${post.id}  ${by}  ${post.text.replace(/\s+/g, " ").replace(/^(.{60}).+/u, "$1…")}`);
  }
  if (posts.length > SHOWN_POSTS) say(`  and ${grouped(posts.length - SHOWN_POSTS)} more`);
  say(
    "It also erases copies in the raw archive that were never stored, and keeps out any that come later. It can't be undone.",
  );
}

/** A slip in a name would otherwise pass for an erasure. */
function mentionUnmatched({ unmatched: { ids, authors } }: ForgetPlan): void {
  const list = authors.find((name) => name.includes(","));
  if (list) throw new UsageError(`No stored post is by "${list}". For several authors, repeat --author.`);
  const some = (names: readonly string[]): string =>
    names.slice(0, SHOWN_POSTS).join(", ") +
    (names.length > SHOWN_POSTS ? ` or ${grouped(names.length - SHOWN_POSTS)} more` : "");
  if (authors.length > 0) say(`No stored post is by ${some(authors)}. If you expected some, check the spelling.`);
  if (ids.length > 0) say(`No stored post has the id ${some(ids)}.`);
}

/** A namesake on another platform may be a stranger, or the same person. Only the user knows. */
function mentionNamesakes({ namesakes }: ForgetPlan): void {
  for (const { name, source } of namesakes)
    say(`An author called ${name} on ${source} stays. To erase them too, give that name with --source ${source}.`);
}

function sourcesOf(given: readonly string[] | undefined): ForgetRequest["sources"] {
  const names = given?.flatMap((list) => list.toLowerCase().split(",")).map((name) => name.trim());
  const unknown = names?.find((name) => name !== "all" && !SOURCES.includes(name as Source));
  if (unknown !== undefined) throw new UsageError(`--source takes ${SOURCES.join(", ")} or all, not "${unknown}".`);
  return names?.includes("all") ? "all" : (names as Source[] | undefined);
}

async function run(options: Options): Promise<void> {
  const authors = (options.author ?? []).map((name) => name.trim());
  if (authors.some((name) => /^@?$/.test(name))) throw new UsageError("--author needs a name.");
  if (!options.post && !options.ids && authors.length === 0)
    throw new UsageError("Say what to forget, with --post, --author or --ids.");
  const sources = sourcesOf(options.source);
  const [{ forget }, { planForgetting }, { postId, readIdList }] = await Promise.all([
    import("../../shared/operations/forget/forget.ts"),
    import("../../shared/operations/forget/plan.ts"),
    import("../options/id-list.ts"),
  ]);
  const ids = [
    ...(options.post ?? []).map((id) => postId(id, "--post")),
    ...(options.ids ? await readIdList(options.ids) : []),
  ];

  await withCollection(options, async (collection) => {
    const plan = await planForgetting({ ids, authors, sources }, collection.ports);
    mentionUnmatched(plan);
    mentionNamesakes(plan);
    if (!options.yes) {
      describe(plan, collection.name);
      if (!(await isConfirmed("Erase them?")))
        throw new InputError("Nothing was erased. To erase without being asked, add --yes.");
    }
    const erasure = await finishWork(collection, { interrupted: interruption() }, (signal) =>
      forget(plan, collection, signal),
    );
    if (erasure !== "done") {
      throw new InputError(
        'The posts are deleted, but work that is stuck still holds up the erasing of some copies. See "tattletale status" and "tattletale dead-letters": once it goes through, upkeep erases the rest.',
      );
    }
    const unsearched = await (await import("../../shared/operations/forget/erase-raw.ts")).unsearchedBlobs(
      collection.ports,
    );
    if (options.json) printJson({ removed: plan.posts.length, ...(unsearched.length > 0 && { unsearched }) });
    else if (unsearched.length > 0)
      print(`Erased ${plural(plan.posts.length, "stored post")}, and every copy that could be read.`);
    else if (plan.posts.length === 0)
      print("No stored post was erased. Any copy in the raw archive was, and later ones will be kept out.");
    else print(`Erased ${plural(plan.posts.length, "stored post")}, and every copy in the collection.`);

    for (const name of unsearched) say(`${name} is damaged or missing, so it could not be searched whole.`);
    if (unsearched.length > 0)
      throw new InputError(
        'A copy may be left. "tattletale verify" says how to mend the archive; "tattletale compact" then finishes erasing.',
      );
  });
}

export function register(program: Command): void {
  const another = (value: string, earlier: string[] = []): string[] => [...earlier, value];
  addCommand(program, "forget", "erase posts or an author, with their reposts, from every store for good", [
    "forget --post 1235000000000000001",
    "forget --author ada_example",
    "forget --ids withdrawn.txt --yes",
  ])
    .option("--post <id>", "a post's id or link; may be repeated", another)
    .option("--author <name>", "an author's handle, id or profile link; may be repeated", another)
    .option("--ids <file>", "a file of post ids, one a line")
    .option("--source <name>", "the platform that a bare name or id is on, or all; may be repeated", another)
    .option("--yes", "don't ask first")
    .option("--json", "print the result as JSON")
    .action(run);
}
