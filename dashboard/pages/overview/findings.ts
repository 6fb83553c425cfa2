// The sentences at the top of Overview. Each states a figure, and none guesses at a cause.
import { conditionFor } from "../../../shared/reports/condition-text.ts";
import type { FilterText } from "../../../shared/reports/filter.ts";
import { type Narrowing, narrow } from "../../../shared/reports/narrow.ts";
import type { Overview } from "../../../shared/reports/overview/overview.ts";
import { wilsonInterval } from "../../../shared/reports/samples.ts";
import type { Entry, Spike, Story } from "../../../shared/reports/story/story.ts";
import { counted, exact, languageName, percent, period } from "../../format.ts";
import type { Mask } from "../../masks.ts";
import { scored } from "../../parts/totals.tsx";
import { zoneName } from "../../zone.ts";

/** A sentence in three parts, of which `figure` leads to the `posts` that `filter` selects. */
export interface Finding {
  before?: string;
  figure: string;
  after: string;
  tone: string;
  posts: number;
  filter: FilterText;
}

/** What the posts are about, and the share of them that are. */
type Subject = Finding & { share: number };

/** Shares of fewer posts than this are not worth a headline. */
const FEWEST_POSTS = 20;
/** The share of posts from which a subject, or swearing, says something about them all. */
const NOTABLE = 0.1;
/** A collection is of mixed languages if its commonest has less than this share. */
const ONE_LANGUAGE = 0.8;
const SPIKE_TERMS = 3;
/** What published data sets put in place of every account's name. */
const ANONYMISED = /^user(name)?$/;

const shareOf = (part: number, whole: number, noun: string): Pick<Finding, "figure" | "after"> =>
  part === whole ? { figure: "All", after: ` ${noun}` } : { figure: percent(part / whole), after: ` of ${noun}` };

const quoted = (text: string): string => `“${text}”`;

/** Whether a collection swears enough for that to be part of what it is about. */
export const swearsMuch = ({ posts, checked, vulgar }: Overview["totals"]): boolean =>
  checked > 0 && checked >= posts / 2 && wilsonInterval(vulgar, checked).low >= NOTABLE;

/** The hashtag, account or word that the largest share of the posts have in common. */
function subject(data: Overview, story: Story | undefined, mask: Mask): Subject | undefined {
  const candidates: Subject[] = [];
  function consider(entry: Entry | undefined, whole: number, noun: string, says: (name: string) => string): void {
    if (!entry || whole < FEWEST_POSTS || entry.posts < NOTABLE * whole) return;
    const { name, posts, filter } = entry;
    const { figure, after } = shareOf(posts, whole, noun);
    candidates.push({
      figure,
      after: `${after} ${says(mask(name))}.`,
      tone: "plain",
      posts,
      filter,
      share: posts / whole,
    });
  }

  const { entries: [[hashtag, tagged] = []] = [], bounds } = data.lists.hashtags ?? {};
  if (hashtag && tagged && (bounds?.[0]?.atMost ?? tagged) === tagged) {
    const entry = { name: hashtag, posts: tagged, filter: narrow(data.filter, { hashtag }) };
    consider(entry, data.totals.posts, "posts", (name) => `carry #${name}`);
  }
  if (story) {
    const {
      posts,
      authors: [author],
      mentions: [mention],
      topics,
    } = story;
    // An account that answers itself is writing a thread.
    if (mention && mention.name !== author?.name.toLowerCase() && !ANONYMISED.test(mention.name))
      consider(mention, posts, "posts", (name) => `mention, answer or repost @${name}`);
    if (author && author.posts > posts / 2) consider(author, posts, "posts", (name) => `are by @${name}`);
    const noun = topics.among < posts ? "people's own posts" : "posts";
    consider(topics.entries[0], topics.among, noun, (name) => `speak of ${quoted(name)}`);
  }
  return candidates.sort((a, b) => b.share - a.share)[0];
}

function size({ totals: { posts }, filter }: Overview, story: Story | undefined): Finding {
  // Where some posts have no author, the accounts did not write them all.
  const by = story?.posts === posts && story.accounts > 1 && story.unsigned === 0;
  const after = by ? ` by ${counted(story.accounts, "account")}.` : ".";
  return { figure: counted(posts, "post"), after, tone: "plain", posts, filter };
}

function theme(story: (Story & { filter: FilterText }) | undefined, mask: Mask): Subject | undefined {
  if (!story?.themes) return undefined;
  const {
    label,
    posts,
    unlabelled,
    themes: [first, second],
  } = story.themes;
  // "other", which is no theme, has no typical post.
  if (!first?.typical || posts < Math.max(FEWEST_POSTS, unlabelled)) return undefined;
  const isTied = second?.typical && second.posts === first.posts;
  return {
    before: `${isTied ? "One of the largest themes" : "The largest theme"} is ${quoted(mask(first.name))}, with `,
    figure: percent(first.share),
    after: unlabelled > 0 ? " of labelled posts." : " of posts.",
    tone: "plain",
    posts: first.posts,
    share: first.share,
    filter: narrow(story.filter, { where: [conditionFor(label, first.name)] }),
  };
}

/** The share of a part of the posts, with the words that say which part. */
function shareAmong(data: Overview, part: number, whole: number, those: string, by: Narrowing) {
  const noun = whole < data.totals.posts ? `${those} posts` : "posts";
  return { ...shareOf(part, whole, noun), posts: part, filter: narrow(data.filter, by) };
}

function mood(data: Overview): Finding | undefined {
  const { totals } = data;
  const whole = scored(totals);
  if (whole < Math.max(FEWEST_POSTS, totals.posts / 2)) return undefined;
  const [more, less] = (["negative", "positive"] as const).toSorted((a, b) => totals[b] - totals[a]) as [Mood, Mood];
  const leader = totals.neutral > whole / 2 ? "neutral" : more;
  const share = shareAmong(data, totals[leader], whole, "scored", { sentiment: leader });
  const other = leader === more ? less : more;
  const rest = totals[other] > 0 ? `, ${percent(totals[other] / whole)} as ${other}` : "";
  return { ...share, after: `${share.after} read as ${leader}${rest}.`, tone: leader === "neutral" ? "plain" : leader };
}

type Mood = "negative" | "positive";

function swearing(data: Overview): Finding | undefined {
  const { vulgar, checked } = data.totals;
  if (checked < FEWEST_POSTS || !swearsMuch(data.totals)) return undefined;
  const share = shareAmong(data, vulgar, checked, "checked", { vulgar: "yes" });
  return { ...share, after: `${share.after} swear.`, tone: "swear" };
}

function language(story: Story | undefined): Finding | undefined {
  const [first, ...others] = story?.languages.filter(({ name }) => name !== "und") ?? [];
  if (!story || !first || others.length === 0) return undefined;
  if (story.posts < FEWEST_POSTS || first.posts >= ONE_LANGUAGE * story.posts) return undefined;
  const { name, posts, filter } = first;
  const before = "Languages are mixed, with ";
  return {
    before,
    figure: percent(posts / story.posts),
    after: ` in ${languageName(name)}.`,
    tone: "plain",
    posts,
    filter,
  };
}

/** What a spike's figure counts. */
export const postsOf = ({ posts, measure }: Spike): string =>
  counted(posts, measure === "volume" ? "post" : `${measure} post`);

export const expectedOf = ({ expected }: Spike): string =>
  expected < 1 ? "under 1 expected" : `about ${exact(Math.round(expected))} expected`;

function spike(story: Story | undefined, mask: Mask): Finding | undefined {
  const [strongest] = story?.spikes ?? [];
  if (!strongest) return undefined;
  const { start, end, terms, posts, filter, cautions } = strongest;
  const words = terms.slice(0, SPIKE_TERMS).map((term) => quoted(mask(term)));
  return {
    before: `The clearest spike, ${period(start, end)} ${zoneName()}, had `,
    figure: postsOf(strongest),
    after: [` (${expectedOf(strongest)})${words.length > 0 ? `: ${words.join(", ")}` : ""}.`, ...cautions].join(" "),
    tone: "plain",
    posts,
    filter,
  };
}

/** What the posts are about, then how they sound. With no `story`, it is what the board alone can tell. */
export function findingsOf(
  data: Overview,
  story: (Story & { filter: FilterText }) | undefined,
  mask: Mask,
): { headline: Finding[]; details: Finding[] } {
  const [first = size(data, story), ...subjects] = [subject(data, story, mask), theme(story, mask)]
    .filter((each) => each !== undefined)
    .sort((a, b) => b.share - a.share);
  const [second, ...tones] = [mood(data), swearing(data), language(story)].filter((each) => each !== undefined);
  return {
    headline: second ? [first, second] : [first],
    details: [...subjects, spike(story, mask), ...tones].filter((each) => each !== undefined),
  };
}
