import type { EChartsOption } from "echarts";
import { BarChart, CustomChart, GraphChart, LineChart, MapChart } from "echarts/charts";
import {
  BrushComponent,
  GridComponent,
  LegendPlainComponent,
  MarkAreaComponent,
  TitleComponent,
  TooltipComponent,
} from "echarts/components";
import { type ECharts, init, use } from "echarts/core";
import { LabelLayout } from "echarts/features";
import { CanvasRenderer, SVGRenderer } from "echarts/renderers";
import "../../shared/reports/charts/text-cache.ts";
import type { VNode } from "preact";
import { useContext, useEffect, useRef, useState } from "preact/hooks";
import { filterParams } from "../links.ts";
import { useMask } from "../masks.ts";
import { CurrentTheme, colour } from "../theme.ts";
import { type Picture, pictureInPanel, savePicture, selectionOf } from "./picture.ts";

use([BarChart, CustomChart, GraphChart, LineChart, MapChart, CanvasRenderer, SVGRenderer, LabelLayout]);
use([BrushComponent, GridComponent, LegendPlainComponent, MarkAreaComponent, TitleComponent, TooltipComponent]);

/** A chart is saved at least this large, however small the screen is. */
const SMALLEST_SAVED = { width: 720, height: 360 };

interface Props {
  /** What a screen reader says in its place. */
  label: string;
  option(size: { width: number; height: number }): EChartsOption;
  /** The chart is drawn again when one of these changes. */
  inputs: readonly unknown[];
  /** Runs after each drawing, and returns what undoes it. */
  listen(chart: ECharts): () => void;
  /** For a chart whose height follows from what it shows. Others fill their panel. */
  heightAt?(width: number): number;
  /** What is saved, where that is not the chart under its panel's heading. */
  picture?(): Picture;
}

function SaveButtons({ picture }: { picture(): Picture }): VNode {
  const [error, setError] = useState<string>();
  const save = async (type: "png" | "svg"): Promise<void> => {
    try {
      await savePicture(picture(), type);
      setError(undefined);
    } catch (cause) {
      setError(`It could not be saved: ${(cause as Error).message}`);
    }
  };
  return (
    <span class="save about">
      {error ? <span role="alert">{error}</span> : "Save as"}
      {(["png", "svg"] as const).map((type) => (
        <button
          key={type}
          type="button"
          class="quiet"
          aria-label={`Save as ${type.toUpperCase()}`}
          onClick={() => save(type)}
        >
          {type.toUpperCase()}
        </button>
      ))}
    </span>
  );
}

export function Chart({ label, option, inputs, listen, heightAt, picture }: Props): VNode {
  const element = useRef<HTMLDivElement>(null);
  const [view, setView] = useState<{ chart: ECharts; width: number; height: number }>();
  const theme = useContext(CurrentTheme);
  const mask = useMask();

  useEffect(() => {
    const chart = init(element.current);
    const observer = new ResizeObserver(([entry]) => {
      // A map cannot be fitted into nothing.
      if (!entry?.contentRect.width) return;
      chart.resize();
      setView({ chart, width: chart.getWidth(), height: chart.getHeight() });
    });
    observer.observe(element.current as Element);
    return () => {
      observer.disconnect();
      chart.dispose();
    };
  }, []);

  useEffect(() => {
    if (!view) return;
    const { tooltip, ...drawing } = option(view);
    const look = { backgroundColor: colour("card"), borderColor: colour("line"), padding: 0, confine: true };
    const textStyle = { fontFamily: getComputedStyle(document.body).fontFamily };
    view.chart.setOption({ animation: false, textStyle, tooltip: { ...look, ...tooltip }, ...drawing }, true);
    return listen(view.chart);
  }, [view, theme, ...inputs]);

  function asShown(): Picture {
    const width = Math.max(view?.width ?? 0, SMALLEST_SAVED.width);
    const height = Math.max(view?.height ?? 0, SMALLEST_SAVED.height);
    const panel = element.current?.closest(".panel") as Element;
    return pictureInPanel(
      { option: option({ width, height }), width, height },
      panel,
      selectionOf(filterParams(), mask),
    );
  }

  return (
    <div
      class={heightAt ? "canvas fitted" : "canvas"}
      style={{ height: view && heightAt && `${heightAt(view.width)}px` }}
    >
      <div ref={element} role="img" aria-label={label} />
      <SaveButtons picture={picture ?? asShown} />
    </div>
  );
}

/** A tooltip built from text nodes: ECharts would read a string as HTML. */
export function tip(title: string, lines: readonly (readonly [name: string, value?: string])[]): HTMLElement {
  const node = (tag: string, ...children: (string | Node)[]): HTMLElement => {
    const element = document.createElement(tag);
    element.append(...children);
    return element;
  };
  const rows = lines.map(([name, value = ""]) => node("div", node("span", name), node("b", value)));
  return Object.assign(node("div", node("strong", title), ...rows), { className: "tip" });
}

/** Calls `open` with the item that was clicked. */
export const onItemClick =
  (open: (item: { name: string; dataIndex: number; dataType?: string }) => void) =>
  (chart: ECharts): (() => void) => {
    chart.on("click", open);
    return () => chart.isDisposed() || chart.off("click", open);
  };
