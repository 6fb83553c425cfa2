import type { Command } from "commander";
import { type FilterText, parseFilter } from "../../shared/reports/filter.ts";
import { NETWORKS, NODE_KINDS } from "../../shared/reports/graph/networks.ts";
import type { GraphTop } from "../../shared/reports/graph.ts";
import { parseChoice } from "../../shared/reports/parse.ts";
import type { Lake } from "../../shared/storage/lake/reader.ts";
import { UsageError } from "../../shared/util/errors.ts";
import { plural } from "../../shared/util/numbers.ts";
import { addCommand, type CollectionOptions, reading } from "../collection.ts";
import { addFilterOptions } from "../options/filter.ts";
import { formatOf, noFormat } from "../options/format.ts";
import { sayNotes } from "../output/notes.ts";
import { print, printJson, say } from "../output/terminal.ts";

interface Options extends CollectionOptions, FilterText {
  network: string;
  format?: string;
  out?: string;
}

const FORMATS = ["gexf", "csv", "nodes-csv"] as const;

const sizeOf = (nodes: number, edges: number): string => `${plural(nodes, "node")} and ${plural(edges, "edge")}`;

async function printTop({ nodes, total }: GraphTop): Promise<void> {
  const { printTable } = await import("../output/table.ts");
  print(`The graph has ${sizeOf(total.nodes, total.edges)}.`);
  for (const kind of NODE_KINDS) {
    // A post's text is only its start, so its id is given for finding it.
    const ofPosts = (cell: string): string[] => (kind === "post" ? [cell] : []);
    const rows = nodes
      .filter((node) => node.kind === kind)
      .map(({ id, label, pagerank }) => [
        label.replace(/\s+/g, " "),
        ...ofPosts(id.slice(id.indexOf("/") + 1)),
        pagerank.toFixed(7),
      ]);
    if (rows.length > 0) printTable([`Top ${kind}s`, ...ofPosts("Id"), "PageRank"], rows);
  }
}

async function run(options: Options): Promise<void> {
  const filter = parseFilter(options);
  const network = parseChoice(options.network, "network", NETWORKS);
  const format = formatOf(options, FORMATS);
  if (!format && options.out) throw noFormat(options.out, FORMATS);
  if (format && (options.json || filter.limit)) {
    throw new UsageError(`${format} holds the whole graph, so it takes neither --json nor --limit.`);
  }
  const { readLake } = await import("../../shared/storage/lake/reader.ts");
  const { rankGraph, topOfGraph } = await import("../../shared/reports/graph.ts");
  const { selectionOf } = await import("../../shared/reports/selection.ts");
  const read = <Result>(job: (lake: Lake) => Promise<Result>): Promise<Result> =>
    reading(options, ({ ports }) =>
      readLake(
        ports.blobs,
        async (lake) => {
          sayNotes((await selectionOf(lake, filter)).notes);
          return job(lake);
        },
        { lean: true, range: filter },
      ),
    );
  if (!format) {
    const top = await read((lake) => topOfGraph(lake, filter, network));
    return options.json ? printJson(top.nodes) : printTop(top);
  }
  const { GRAPH_WRITERS } = await import("../../shared/reports/graph/files.ts");
  const { writeOutput } = await import("../output/write.ts");
  await read(async (lake) => {
    const graph = await rankGraph(lake, filter, network);
    await writeOutput(options.out, await GRAPH_WRITERS[format](graph, lake));
    if (options.out && options.out !== "-")
      say(`Wrote a graph of ${sizeOf(graph.nodes.count, graph.edges.count)} to ${options.out}.`);
  });
}

export function register(program: Command): void {
  const command = addCommand(program, "graph", "rank users, posts, hashtags and links by PageRank", [
    "graph",
    "graph --network mentions --out mentions.gexf",
    "graph --network hashtags --format csv --since 2024-03",
  ])
    .option("--network <name>", "all, mentions (users alone) or hashtags (those used together)", "all")
    .option(
      "--format <format>",
      "write the whole graph as gexf, csv (edges) or nodes-csv (default: the ending of --out)",
    )
    .option("--out <file>", "the file to write (default: stdout)")
    .option("--json", "print the top nodes as an array of {id, kind, label, pagerank}");
  addFilterOptions(command).action(run);
}
