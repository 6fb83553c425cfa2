import type { VNode } from "preact";
import type { Narrowing } from "../../../shared/reports/narrow.ts";
import type { Leaders } from "../../../shared/reports/overview/lists.ts";
import type { Overview } from "../../../shared/reports/overview/overview.ts";
import type { Fetched } from "../../api.ts";
import { capitalised, counted, exact, percent, period, ratio, short } from "../../format.ts";
import { OWN_WORDS, postsBehind } from "../../links.ts";
import { useMask } from "../../masks.ts";
import { Panel } from "../../parts/panel.tsx";
import { Ranking } from "../../parts/ranking.tsx";
import { zoneName } from "../../zone.ts";

interface ListView {
  title: string;
  /** What an entry is, and what is counted of it. */
  columns: [string, string];
  prefix?: string;
  tone: string;
  list(data: Overview): Leaders | undefined;
  /** What each share is a share of. */
  whole(data: Overview): number;
  about(data: Overview): string;
  filter(name: string, data: Overview): Narrowing;
}

const ofVulgarPosts = {
  tone: "swear",
  whole: ({ totals }: Overview) => totals.ownVulgar,
  about: ({ totals }: Overview) => `Share of ${counted(totals.ownVulgar, "vulgar post")}, reposts left out.`,
};

const ofSwearWords = {
  tone: "swear",
  whole: ({ totals }: Overview) => totals.ownSwears,
  about: ({ totals }: Overview) => `Share of ${counted(totals.ownSwears, "swear word")}, reposts left out.`,
};

export const CURSING: Narrowing = { vulgar: "yes", ...OWN_WORDS };

/** A list in which every name comes once is only the alphabet. */
const ifRepeated = (list: Leaders | undefined): Leaders | undefined =>
  list?.error || list?.entries.some(([, count]) => count > 1) ? list : undefined;

const ofHashtags = { columns: ["hashtag", "posts"] as [string, string], prefix: "#", tone: "plain" };

export const TOP_HASHTAGS: ListView = {
  ...ofHashtags,
  title: "Top hashtags",
  list: ({ lists }) => ifRepeated(lists.hashtags),
  whole: ({ totals }) => totals.posts,
  about: ({ totals }) => `Share of ${counted(totals.posts, "post")}.`,
  filter: (hashtag) => ({ hashtag }),
};

export const TRENDING: ListView = {
  ...ofHashtags,
  title: "Trending hashtags",
  // If the latest posts are all the posts, this would repeat the top hashtags.
  list: ({ trending, totals }) =>
    trending && trending.posts < totals.posts ? ifRepeated(trending.hashtags) : undefined,
  whole: ({ trending }) => trending?.posts ?? 0,
  about: ({ trending }) =>
    trending
      ? `Share of the latest ${counted(trending.posts, "post")}: ${period(trending.since, trending.until)} ${zoneName()}.`
      : "",
  filter: (hashtag, { trending }) => ({ hashtag, since: trending?.since, until: trending?.until }),
};

export const SWEARING_LISTS: readonly ListView[] = [
  {
    ...ofVulgarPosts,
    title: "Most-cursed hashtags",
    columns: ["hashtag", "vulgar posts"],
    prefix: "#",
    list: ({ lists }) => ifRepeated(lists.cursedHashtags),
    filter: (hashtag) => ({ hashtag, ...CURSING }),
  },
  {
    ...ofVulgarPosts,
    title: "Most-cursed topics",
    columns: ["topic", "vulgar posts"],
    list: ({ lists }) => ifRepeated(lists.cursedTopics),
    filter: (topic) => ({ topic, ...CURSING }),
  },
  {
    ...ofSwearWords,
    title: "Top swear words",
    columns: ["word", "uses"],
    list: ({ lists }) => lists.swearWords,
    filter: (swear) => ({ swear, ...OWN_WORDS }),
  },
  {
    ...ofSwearWords,
    title: "Top swearers",
    columns: ["author", "swear words"],
    prefix: "@",
    list: ({ lists }) => lists.swearers,
    filter: (author) => ({ author, ...CURSING }),
  },
];

const FOR_EXACT = "For exact counts, run tattletale serve --azure.";
const ESTIMATES = `The board keeps only the top of long lists, so names too close to order are marked "tie". ${FOR_EXACT}`;

/** Draws nothing where the list has no entries. */
export function ListPanel({ view, answer }: { view: ListView; answer: Fetched<Overview> }): VNode | null {
  const mask = useMask();
  const { title, columns, prefix = "", tone, list, whole, about, filter } = view;
  if (!answer.data || !list(answer.data)) return null;
  return (
    <Panel
      title={title}
      about={about(answer.data)}
      size="list"
      answer={answer}
      empty={(data) => list(data)?.entries.length === 0 && `The leaders are too close to name. ${FOR_EXACT}`}
    >
      {(data) => {
        const { entries, bounds } = list(data) as Leaders;
        const rows = entries.map(([name, count], at) => {
          const { atMost = count, tier } = bounds?.[at] ?? {};
          const peers = bounds ? entries.filter((_, other) => bounds[other]?.tier === tier) : [];
          return {
            name: mask(name),
            href: postsBehind(data, filter(name, data)),
            count,
            atMost,
            share: ratio(count, whole(data)),
            isTied: peers.length > 1,
            // Bars of different lengths would show an order.
            size: Math.min(count, ...peers.map(([, count]) => count)),
          };
        });
        return (
          <Ranking
            tone={tone}
            ranks={rows.map(({ name, href, count, atMost, share, isTied, size }) => ({
              label: prefix + name,
              href,
              size,
              figure: short(count) === short(atMost) ? short(count) : `${short(count)}–${short(atMost)}`,
              aside: isTied ? "tie" : percent(share),
              meaning: `${prefix + name}: ${exact(count)}${atMost > count ? ` to ${exact(atMost)}` : ""} ${columns[1]}`,
            }))}
            sheet={{
              title,
              note: bounds && ESTIMATES,
              columns: [
                ...columns.map((name) => ({ name })),
                { name: "share", share: true },
                ...(bounds ? [{ name: "at most" }, { name: "order" }] : []),
              ],
              rows: rows.map(({ name, href, count, atMost, share, isTied }) => ({
                href,
                cells: [name, count, share, ...(bounds ? [atMost, isTied ? "tie" : "certain"] : [])],
              })),
            }}
          />
        );
      }}
    </Panel>
  );
}

export function MoodPanel({ answer }: { answer: Fetched<Overview> }): VNode | null {
  if (!answer.data?.moods.some(({ ownVulgar }) => ownVulgar > 0)) return null;
  return (
    <Panel
      title="Swearing by mood"
      about="Vulgar posts as a share of the checked posts in each mood, reposts left out."
      size="list"
      answer={answer}
    >
      {(data) => {
        const rows = data.moods
          .map((mood) => ({
            ...mood,
            share: ratio(mood.ownVulgar, mood.ownChecked),
            href: postsBehind(data, { sentiment: mood.name, ...CURSING }),
          }))
          .sort((a, b) => (b.share ?? 0) - (a.share ?? 0));
        return (
          <ol class="moods">
            {rows.map(({ name, href, share, ownVulgar, ownChecked }) => (
              <li key={name} style={{ "--tone": `var(--${name})`, "--size": (share ?? 0) / (rows[0]?.share || 1) }}>
                <a href={href}>
                  <span>{capitalised(name)}</span>
                  <b>{percent(share)}</b>
                  <i />
                  <small class="about">
                    {exact(ownVulgar)} of {counted(ownChecked, "post")}
                  </small>
                </a>
              </li>
            ))}
          </ol>
        );
      }}
    </Panel>
  );
}
