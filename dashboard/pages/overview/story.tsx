// The panels that say what the posts are about. Each gives way when it has nothing to show.
import type { VNode } from "preact";
import type { Counted } from "../../../shared/adapters/http/lake-routes.ts";
import type { Note } from "../../../shared/reports/notes.ts";
import type { Entry, Spike, Story } from "../../../shared/reports/story/story.ts";
import type { TopPosts } from "../../../shared/reports/story/top-posts.ts";
import type { Fetched } from "../../api.ts";
import { counted, exact, languageName, percent, period, ratio, short } from "../../format.ts";
import { Message } from "../../health/command.tsx";
import { postsBehind } from "../../links.ts";
import { useMask } from "../../masks.ts";
import { Panel } from "../../parts/panel.tsx";
import { Ranking } from "../../parts/ranking.tsx";
import { zoneName } from "../../zone.ts";
import { expectedOf, postsOf } from "./findings.ts";

export type ServedStory = Story & Counted;

/** With `folded`, several notes stand behind that one line. */
export function Cautions({
  notes = [],
  folded,
}: {
  notes: readonly Note[] | undefined;
  folded?: string;
}): VNode | null {
  const mask = useMask();
  if (notes.length === 0) return null;
  const paragraphs = notes.map(({ text, values }) => (
    // Other notes may quote a post, which must never be taken for a command.
    <p key={text}>{values?.command ? <Message>{text}</Message> : mask(text)}</p>
  ));
  if (!folded || notes.length === 1) return <div class="caveat">{paragraphs}</div>;
  return (
    <details class="caveat">
      <summary>{folded}</summary>
      {paragraphs}
    </details>
  );
}

interface StoryList {
  title(story: Story): string;
  column: string;
  label(name: string): string;
  entries(story: Story): Entry[];
  /** What each share is a share of. */
  whole(story: Story): number;
  about(story: Story): string;
}

/** A list of one name, or of names that each come once, ranks nothing. */
const ifRanking = (entries: Entry[]): Entry[] =>
  entries.length > 1 && entries.some(({ posts }) => posts > 1) ? entries : [];

const ofAllPosts = {
  whole: ({ posts }: Story) => posts,
  about: ({ posts }: Story) => `Share of ${counted(posts, "post")}.`,
};

export const TOPICS: StoryList = {
  title: ({ topics }) => (topics.areDistinctive ? "Words that set this range apart" : "Top words"),
  column: "word",
  label: (name) => name,
  entries: ({ topics }) => ifRanking(topics.entries),
  whole: ({ topics }) => topics.among,
  about: ({ topics: { among, areDistinctive } }) =>
    `Share of ${counted(among, "post")}, reposts left out.${areDistinctive ? " Most distinctive first." : ""}`,
};

export const PEOPLE_LISTS: readonly StoryList[] = [
  {
    ...ofAllPosts,
    title: () => "Most active authors",
    column: "author",
    label: (name) => `@${name}`,
    entries: ({ authors }) => ifRanking(authors),
  },
  {
    ...ofAllPosts,
    title: () => "Most mentioned",
    column: "account",
    label: (name) => `@${name}`,
    entries: ({ mentions }) => (Number(mentions[0]?.posts) > 1 ? mentions : []),
    about: ({ posts }) => `Posts that name, answer, quote or repost each, as a share of ${exact(posts)}.`,
  },
  {
    ...ofAllPosts,
    title: () => "Languages",
    column: "language",
    label: (code) => (code === "und" ? "Unknown" : languageName(code)),
    entries: ({ languages }) => ifRanking(languages),
  },
];

export function StoryListPanel({ list, answer }: { list: StoryList; answer: Fetched<ServedStory> }): VNode | null {
  const mask = useMask();
  const { data: story } = answer;
  if (!story || list.entries(story).length === 0) return null;
  const title = list.title(story);
  const rows = list.entries(story).map(({ name, posts, filter }) => ({
    label: list.label(mask(name)),
    href: postsBehind({ filter }),
    posts,
    share: ratio(posts, list.whole(story)),
  }));
  return (
    <Panel title={title} about={list.about(story)} size="list" answer={answer}>
      {() => (
        <Ranking
          tone="plain"
          ranks={rows.map(({ label, href, posts, share }) => ({
            label,
            href,
            size: posts,
            figure: short(posts),
            aside: percent(share),
            meaning: `${label}: ${counted(posts, "post")}`,
          }))}
          sheet={{
            title,
            columns: [{ name: list.column }, { name: "posts" }, { name: "share", share: true }],
            rows: rows.map(({ label, href, posts, share }) => ({
              href,
              // A spreadsheet would take a leading @ for a formula.
              cells: [label.replace(/^@/, ""), posts, share],
            })),
          }}
        />
      )}
    </Panel>
  );
}

/** Spikes are numbered in order of time, on the chart and in their panel. */
export const inOrder = (spikes: readonly Spike[]): Spike[] =>
  spikes.toSorted((a, b) => Date.parse(a.start) - Date.parse(b.start));

export function SpikesPanel({ answer }: { answer: Fetched<ServedStory> }): VNode | null {
  const mask = useMask();
  if (!answer.data?.spikes.length) return null;
  return (
    <Panel
      title="Spikes"
      about="The clearest moments of unusual volume, mood or swearing, with the words that set each apart and a typical post."
      size="fit"
      answer={answer}
    >
      {({ spikes, cautions }) => (
        <>
          <ol class="excerpts">
            {inOrder(spikes).map((spike, at) => (
              <li key={at}>
                <p class="about">
                  <b class="marker">{at + 1}</b> {period(spike.start, spike.end)} {zoneName()}
                </p>
                {spike.terms.length > 0 && <strong dir="auto">{spike.terms.map(mask).join(", ")}</strong>}
                <p>
                  <a href={postsBehind(spike)}>{postsOf(spike)}</a>, {expectedOf(spike)}
                </p>
                {spike.text && <blockquote dir="auto">{mask(spike.text)}</blockquote>}
                {spike.cautions.length > 0 && <p class="caveat">{spike.cautions.join(" ")}</p>}
              </li>
            ))}
          </ol>
          <Cautions notes={cautions.spikes} />
        </>
      )}
    </Panel>
  );
}

const RANKED_BY: Record<TopPosts["by"], { about: string; noun: string }> = {
  likes: { about: "By the likes that each had when it was collected.", noun: "like" },
  reposts: { about: "By the reposts that each had when it was collected.", noun: "repost" },
  "selected reposts": { about: "The texts that were reposted most among these posts.", noun: "repost" },
};

export function TopPostsPanel({ answer }: { answer: Fetched<ServedStory> }): VNode | null {
  const mask = useMask();
  const { by, posts } = answer.data?.topPosts ?? {};
  if (!by || !posts) return null;
  return (
    <Panel title="Top posts" about={RANKED_BY[by].about} size="fit" answer={answer}>
      {() => (
        <ol class="excerpts">
          {posts.map(({ text, author, count }, at) => (
            <li key={at}>
              <p>
                <strong>{counted(count, RANKED_BY[by].noun)}</strong>{" "}
                {author && <bdi class="about">@{mask(author)}</bdi>}
              </p>
              <blockquote dir="auto">{mask(text)}</blockquote>
            </li>
          ))}
        </ol>
      )}
    </Panel>
  );
}
