import type { EChartsOption } from "echarts";
import { color } from "echarts/core";
import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import type { Narrowing } from "../../../shared/reports/narrow.ts";
import type { Group, Overview } from "../../../shared/reports/overview/overview.ts";
import type { RegionOutlines } from "../../../shared/reports/region-outlines.ts";
import { SAMPLE_CLASSES, SMALLEST_SAMPLE } from "../../../shared/reports/samples.ts";
import { type Fetched, useApi } from "../../api.ts";
import { Chart, onItemClick, tip } from "../../charts/chart.tsx";
import { type Atlas, REDRAWN, regionAtlas, WORLD } from "../../charts/shapes.ts";
import { counted, countryName, exact, percent, ratio, short } from "../../format.ts";
import { postsBehind } from "../../links.ts";
import { Choice } from "../../parts/choice.tsx";
import { Legend } from "../../parts/legend.tsx";
import { Panel } from "../../parts/panel.tsx";
import { Ranking } from "../../parts/ranking.tsx";
import { scored } from "../../parts/totals.tsx";
import { colour } from "../../theme.ts";
import { go, here, param } from "../../view.ts";
import { LENSES, type Lens, lensFor, postsIn, SWEARING } from "./lenses.ts";

const isSure = (lens: Lens, place: Group): boolean => !lens.isShare || lens.sample(place) >= SMALLEST_SAMPLE;

const classOf = (lens: Lens, place: Group): number =>
  SAMPLE_CLASSES.filter((least) => lens.sample(place) >= least).length;

function scaleOf(lens: Lens, places: readonly Group[]): [low: number, high: number] {
  const high = Math.max(
    0.01,
    ...places.filter((place) => isSure(lens, place)).map((place) => Math.abs(lens.value(place))),
  );
  return [lens.ramp.length > 2 ? -high : 0, high];
}

function describe(title: string, place: Group | undefined): HTMLElement {
  if (title === REDRAWN) return tip(title, [["The list has the regions here."]]);
  if (!place) return tip(title, [["No posts"]]);
  const of = (part: number, whole: number): string => `${percent(ratio(part, whole))} of ${exact(whole)}`;
  return tip(title, [
    ["Posts", exact(place.posts)],
    ["Vulgar, reposts left out", of(place.ownVulgar, place.ownChecked)],
    ["Positive", of(place.positive, scored(place))],
    ["Negative", of(place.negative, scored(place))],
  ]);
}

function mapOption(atlas: Atlas, places: readonly Group[], lens: Lens, marked: string | undefined): EChartsOption {
  const byName = new Map(places.map((place) => [place.name, place]));
  const [low, high] = scaleOf(lens, places);
  const ramp = lens.ramp.map(colour);
  const shade = (place: Group | undefined): string => {
    if (!place) return colour("land");
    return isSure(lens, place) ? color.lerp((lens.value(place) - low) / (high - low), ramp) : colour("few");
  };
  const outline = { borderColor: colour("ink"), borderWidth: 1.2 };
  return {
    tooltip: {
      formatter: (item) => {
        const { name } = item as { name: string };
        return describe(atlas === WORLD ? countryName(name) : name, byName.get(name));
      },
    },
    series: {
      type: "map",
      map: atlas.map,
      projection: atlas.projection,
      left: 0,
      right: 0,
      top: 0,
      bottom: 0,
      preserveAspect: "contain",
      selectedMode: false,
      itemStyle: { borderColor: colour("coast"), borderWidth: 0.6 },
      emphasis: { label: { show: false } },
      data: atlas.names.map((name) => {
        const areaColor = name === REDRAWN ? colour("card") : shade(byName.get(name));
        return {
          name,
          itemStyle: { areaColor, opacity: marked && name !== marked ? 0.35 : 1, ...(name === marked && outline) },
          emphasis: { itemStyle: { areaColor, ...outline } },
        };
      }),
    },
  };
}

interface Props {
  data: Overview;
  lens: Lens;
  /** The country that is open, if one is. */
  country: string | undefined;
  atlas: Atlas;
}

function Places({ data, lens, country, atlas }: Props): VNode {
  const regions = data.regions
    .filter(({ name }) => name.startsWith(`${country}/`))
    .map((region) => ({ ...region, name: region.name.slice(3) }));
  const places = (country ? regions : data.countries).toSorted(
    (a, b) => classOf(lens, b) - classOf(lens, a) || lens.rank(b) - lens.rank(a) || postsIn(lens, b) - postsIn(lens, a),
  );
  const drawn = atlas === WORLD ? data.countries : regions;
  const [low, high] = scaleOf(lens, drawn);
  const whole = country ? data.countries.find(({ name }) => name === country) : data.totals;
  const all = whole ? postsIn(lens, whole) : 0;
  const unplaced = all - places.reduce((sum, place) => sum + postsIn(lens, place), 0);

  const undrawn = atlas === WORLD ? [] : regions.filter(({ name }) => !atlas.names.includes(name));

  const label = (name: string): string => (country ? name : countryName(name));
  const countryLink = (name: string): string => here({ open: name });
  const postsFrom = (name: string, by: Narrowing): string | undefined =>
    postsBehind(data, { ...(country ? { country, region: name } : { country: name }), ...by });
  const link = country ? (region: string) => postsFrom(region, lens.filter) : countryLink;
  const open = ({ name }: { name: string }): void => {
    const address = drawn.some((place) => place.name === name) && (atlas === WORLD ? countryLink : link)(name);
    if (address) go(address);
  };

  return (
    <div class="split">
      <div class="stack map">
        <Chart
          label={`A map of ${lens.label.toLowerCase()}. The list beside it gives the figures.`}
          option={() => mapOption(atlas, drawn, lens, atlas === WORLD ? country : undefined)}
          inputs={[data, lens, country, atlas]}
          listen={onItemClick(open)}
        />
        <Legend
          keys={[...(lens.isShare ? [[`Sample under ${SMALLEST_SAMPLE}`, "few"] as const] : []), ["No posts", "land"]]}
        >
          <span>
            {lens.format(low)}
            <i
              class="ramp"
              style={{ "--swatch": `linear-gradient(90deg, ${lens.ramp.map((tone) => `var(--${tone})`)})` }}
            />
            {lens.format(high)}
          </span>
        </Legend>
        {undrawn.length > 0 && (
          <p class="about">In the list only, for want of an outline: {undrawn.map(({ name }) => name).join(", ")}.</p>
        )}
      </div>
      <div class="stack">
        <Ranking
          length={11}
          tone={lens.ramp.at(-1) as string}
          ranks={places
            .filter((place) => lens.sample(place) > 0)
            .map((place) => ({
              label: label(place.name),
              href: link(place.name),
              size: isSure(lens, place) ? Math.abs(lens.value(place)) : 0,
              tone: lens.value(place) < 0 ? lens.ramp[0] : undefined,
              figure: lens.format(lens.value(place)),
              aside: lens.isShare ? `of ${short(lens.sample(place))}` : percent(ratio(place.posts, all)),
            }))}
          sheet={{
            title: country ? `${countryName(country)} by region` : "Countries",
            note: `${exact(unplaced)} of ${counted(all, "post")} (${percent(ratio(unplaced, all))}) have no known ${country ? "region" : "place"}${lens === SWEARING ? ", reposts left out" : ""}.`,
            columns: [{ name: "place" }, { name: "posts" }, ...lens.columns],
            rows: places.map((place) => ({
              href: postsFrom(place.name, lens.scope),
              cells: [label(place.name), postsIn(lens, place), ...lens.columns.map(({ cell }) => cell(place))],
            })),
          }}
        />
      </div>
    </div>
  );
}

export function PlacesPanel({ answer }: { answer: Fetched<Overview> }): VNode {
  const lens = lensFor(answer.data);
  const country = param("open");
  const outlines = useApi<RegionOutlines>(country && `outlines/${encodeURIComponent(country)}`);
  const regions = useMemo(() => outlines.data && regionAtlas(outlines.data), [outlines.data]);
  const atlas = regions && regions.map === country ? regions : WORLD;
  const posts = country && answer.data && postsBehind(answer.data, { country });
  const options = [...LENSES].map(([map, each]) => ({ label: each.label, href: here({ map }), chosen: each === lens }));
  return (
    <Panel
      title={country ? `${countryName(country)} by region` : "Around the world"}
      about={lens.about}
      tools={
        <div class="row">
          {country && (
            <a class="chip" href={here({ open: undefined })}>
              ← World
            </a>
          )}
          {posts && (
            <a class="chip" href={posts}>
              Read its posts
            </a>
          )}
          <Choice label="What the map shows" options={options} />
        </div>
      }
      size="tall"
      wide
      answer={{ ...answer, loading: answer.loading || (Boolean(country) && outlines.loading) }}
      empty={({ countries }) =>
        countries.length === 0 &&
        "No post in this range has a known place. Places come from coordinates, tagged places and profiles."
      }
    >
      {(data) => <Places data={data} lens={lens} country={country} atlas={atlas} />}
    </Panel>
  );
}
