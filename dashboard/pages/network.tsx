import type { VNode } from "preact";
import type { Counted } from "../../shared/adapters/http/lake-routes.ts";
import type { DrawnNetwork } from "../../shared/reports/drawn-network.ts";
import type { GraphNode, Network } from "../../shared/reports/graph.ts";
import { type Fetched, useFigures } from "../api.ts";
import { Chart, onItemClick } from "../charts/chart.tsx";
import { COLOURED_COMMUNITIES, communityTone, networkOption, rankText, shortName } from "../charts/network.ts";
import { counted } from "../format.ts";
import { postsBehind } from "../links.ts";
import { type Mask, useMask } from "../masks.ts";
import { Choice } from "../parts/choice.tsx";
import { Filters } from "../parts/filters.tsx";
import { Legend } from "../parts/legend.tsx";
import { Panel } from "../parts/panel.tsx";
import { RangeBar } from "../parts/range.tsx";
import { Ranking } from "../parts/ranking.tsx";
import { useRefresh } from "../parts/refresh.tsx";
import { go, here, param } from "../view.ts";
import type { PageProps } from "./page.ts";

const NETWORKS: Record<Network, { label: string; about: string; kinds: readonly Kind[] }> = {
  all: {
    label: "Everything",
    about: "A line joins two that appear in the same posts.",
    kinds: ["user", "hashtag", "link"],
  },
  mentions: {
    label: "Mentions",
    about: "A line joins people who mention, answer or repost each other.",
    kinds: ["user"],
  },
  hashtags: { label: "Hashtags", about: "A line joins hashtags that are used together.", kinds: ["hashtag"] },
};

const KINDS = {
  user: { title: "Users", prefix: "@" },
  hashtag: { title: "Hashtags", prefix: "#" },
  link: { title: "Links", prefix: "" },
} as const;
type Kind = keyof typeof KINDS;

const nameOf = ({ kind, label }: GraphNode, mask: Mask): string =>
  KINDS[kind as Kind].prefix + mask(label).replace(/^(?:https?:\/\/)?(?:www\.)?|\/$/g, "");

/** Names each coloured community by its most important member. */
function communityKeys({ nodes }: DrawnNetwork, mask: Mask): [label: string, tone: string][] {
  const heads = nodes.filter((node) => nodes.find(({ community }) => community === node.community) === node);
  return heads
    .slice(0, COLOURED_COMMUNITIES + 1)
    .map((head) => [
      head.community < COLOURED_COMMUNITIES ? shortName(nameOf(head, mask)) : "Other communities",
      communityTone(head.community),
    ]);
}

function Leaders({ kind, answer }: { kind: Kind; answer: Fetched<DrawnNetwork & Counted> }): VNode {
  const mask = useMask();
  const { title } = KINDS[kind];
  const leaders = answer.data?.nodes.filter((node) => node.kind === kind) ?? [];
  return (
    <Panel
      title={title}
      about="Share of all the network's PageRank."
      size="list"
      answer={answer}
      empty={() => leaders.length === 0 && `No ${kind}s in this network. Remove a filter or widen the range.`}
    >
      {(data) => (
        <Ranking
          tone="plain"
          ranks={leaders.map((node) => ({
            label: nameOf(node, mask),
            meaning: mask(node.label),
            href: postsBehind(data, node.adds),
            size: node.pagerank,
            figure: rankText(node.pagerank),
          }))}
          sheet={{
            title,
            columns: [{ name: kind }, { name: "PageRank", format: rankText }],
            rows: leaders.map((node) => ({
              href: postsBehind(data, node.adds),
              cells: [mask(node.label), node.pagerank],
            })),
          }}
        />
      )}
    </Panel>
  );
}

export function NetworkPage({ revision }: PageProps): VNode {
  const mask = useMask();
  const [refreshes, offer] = useRefresh(revision);
  const networks = Object.entries(NETWORKS);
  const [network, { about, kinds }] = networks.find(([name]) => name === param("network")) ?? ["all", NETWORKS.all];
  const answer = useFigures<DrawnNetwork>("network", { network }, refreshes);
  const options = networks.map(([name, { label }]) => ({
    label,
    href: here({ network: name }),
    chosen: name === network,
  }));
  return (
    <>
      <h1 class="unseen">Network</h1>
      <RangeBar shown={answer.data?.range}>{offer}</RangeBar>
      <Filters />
      <div class="grid network">
        <Panel
          title="Who and what matters most"
          about={`${about} Size is PageRank, and colour is community. Click one for its posts.`}
          tools={<Choice label="Network" options={options} />}
          size="tall"
          wide
          answer={answer}
          empty={({ nodes }) =>
            nodes.length === 0 && "Nothing is connected in these posts. Remove a filter or widen the range."
          }
        >
          {(data) => (
            <>
              <Chart
                label="The most important users, hashtags and links, with their neighbours. The lists below give their ranks."
                option={({ width, height }) => networkOption(data, (node) => nameOf(node, mask), width, height)}
                inputs={[data, mask]}
                listen={onItemClick(({ dataType, name }) => {
                  const node = [...data.nodes, ...data.neighbours].find(({ id }) => id === name);
                  const address = dataType === "node" && postsBehind(data, node?.adds);
                  if (address) go(address);
                })}
              />
              <Legend keys={communityKeys(data, mask)} />
              <footer>
                <p class="about">
                  The leaders among {counted(data.total.nodes, "node")} and {counted(data.total.edges, "edge")}, each
                  with its closest neighbours.
                  {kinds.length > 1 && " Users are circles, hashtags diamonds and links squares."}
                </p>
              </footer>
            </>
          )}
        </Panel>
        {kinds.map((kind) => (
          <Leaders key={kind} kind={kind} answer={answer} />
        ))}
      </div>
    </>
  );
}
