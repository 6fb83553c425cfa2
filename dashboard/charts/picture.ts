// A chart as a file. It is drawn again as SVG, at a size fit for a page, and a PNG is made from that.
import type { EChartsOption } from "echarts";
import { format, init } from "echarts/core";
import { escapeUTF8 } from "entities/escape";
import { FONT } from "../../shared/reports/charts/style.ts";
import { type Measure, printable, wrap } from "../../shared/reports/charts/text.ts";
import type { FilterText } from "../../shared/reports/filter.ts";
import { selectionText } from "../../shared/reports/selection-text.ts";
import type { Mask } from "../masks.ts";
import { saveBlob, stemOf } from "../save.ts";
import { colour } from "../theme.ts";

export interface Drawing {
  option: EChartsOption;
  width: number;
  height: number;
}

export interface Picture {
  title: string;
  svg: string;
}

const MARGIN = 16;
const LINE = 18;
const PNG_SCALE = 3;
/** Browsers draw nothing on a much longer canvas. */
const LONGEST_SIDE = 16_000;

export const measure: Measure = (text, size) => format.getTextRect(text, `${size}px ${FONT}`).width;

/** SVG needs to be told the size of a pattern's tile, such as the hatching of a gap. */
function sizePatterns(part: unknown): void {
  if (typeof part !== "object" || part === null) return;
  if ("image" in part && part.image instanceof HTMLCanvasElement)
    Object.assign(part, { imageWidth: part.image.width, imageHeight: part.image.height });
  else Object.values(part).forEach(sizePatterns);
}

export function svgOf({ option: { tooltip: _, brush: __, ...option }, width, height }: Drawing): string {
  const chart = init(null, null, { renderer: "svg", ssr: true, width, height, locale: "EN" });
  try {
    sizePatterns(option.series);
    chart.setOption({ animation: false, textStyle: { fontFamily: FONT }, ...option });
    return (
      chart
        .renderToSVGString()
        // Its style sheet only holds effects for the mouse.
        .replace(/<style[\s\S]*<\/style>/, "")
        .toWellFormed()
        .replace(/[\p{Cc}\p{Noncharacter_Code_Point}]/gu, " ")
    );
  } finally {
    chart.dispose();
  }
}

/** Which posts a picture shows, since it will be seen without the page's filters. */
export function selectionOf(filter: FilterText, mask: Mask): string {
  const masked = Object.entries(filter).map(([name, text]) => [
    name,
    typeof text === "string" ? mask(text) : text?.map(mask),
  ]);
  return selectionText(Object.fromEntries(masked));
}

/** Sentences that tell a reader what to do with the mouse. */
const INSTRUCTIONS = /\b(?:Click|Drag) [^.]*\./g;

const textAt = (x: number, y: number, text: string, look: string): string =>
  `<text x="${x}" y="${y}" ${look}>${escapeUTF8(printable(text))}</text>`;

/** A key's swatch: one colour, or the stops of a ramp. */
function swatchAt(x: number, y: number, swatch: HTMLElement): string {
  const { backgroundColor, backgroundImage } = getComputedStyle(swatch);
  const colours = backgroundImage.match(/rgba?\([^)]*\)/g) ?? [backgroundColor];
  const stops = colours.map((stop, at) => `<stop offset="${at / (colours.length - 1 || 1)}" stop-color="${stop}"/>`);
  const id = `key-${Math.round(x)}-${y}`;
  return `<linearGradient id="${id}">${stops.join("")}</linearGradient>
<rect x="${x}" y="${y - 10}" width="${swatch.offsetWidth}" height="10" rx="3" fill="url(#${id})"/>`;
}

function legendAt(top: number, width: number, panel: Element, look: string): { parts: string[]; bottom: number } {
  const parts: string[] = [];
  let [x, y] = [width, top];
  for (const key of panel.querySelectorAll<HTMLElement>(".legend > :has(> i)")) {
    if (x + key.offsetWidth > width) [x, y] = [MARGIN, y + LINE];
    for (const node of key.childNodes) {
      const text = node.textContent ?? "";
      const isSwatch = node instanceof HTMLElement && node.tagName === "I";
      parts.push(isSwatch ? swatchAt(x, y, node) : textAt(x, y, text, look));
      x += 5 + (isSwatch ? node.offsetWidth : measure(text, 12));
    }
    x += 12;
  }
  return { parts, bottom: y };
}

/** On the page, a chart's heading and legend are its panel's. A file needs them drawn in. */
export function pictureInPanel(drawing: Drawing, panel: Element, selection: string): Picture {
  const textOf = (selector: string): string => panel.querySelector(selector)?.textContent ?? "";
  const title = textOf("h2");
  const width = drawing.width + 2 * MARGIN;
  const soft = `font-size="12" fill="${colour("soft")}"`;
  const top = MARGIN + 14;
  const caption = `${textOf(".heading .about").replace(INSTRUCTIONS, "")} ${selection}`;
  const about = wrap(measure, caption, 0.9 * drawing.width, 4).filter(Boolean);
  const legend = legendAt(top + about.length * LINE, width - MARGIN, panel, soft);
  const height = legend.bottom + drawing.height + 2 * MARGIN;
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" viewBox="0 0 ${width} ${height}" font-family="${FONT}">
<rect width="100%" height="100%" fill="${colour("card")}"/>
${textAt(MARGIN, top, title, `font-size="16" font-weight="bold" fill="${colour("ink")}"`)}
${about.map((line, at) => textAt(MARGIN, top + (at + 1) * LINE, line, soft)).join("")}
${legend.parts.join("")}
<g transform="translate(${MARGIN} ${legend.bottom + MARGIN})">${svgOf(drawing)}</g></svg>`;
  return { title, svg };
}

async function pngOf(svg: string): Promise<Blob> {
  const image = new Image();
  image.src = `data:image/svg+xml,${encodeURIComponent(svg)}`;
  await image.decode();
  const scale = Math.min(PNG_SCALE, LONGEST_SIDE / Math.max(image.width, image.height));
  const canvas = document.createElement("canvas");
  [canvas.width, canvas.height] = [Math.round(scale * image.width), Math.round(scale * image.height)];
  canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
  // `toBlob` waits until the browser is idle, which on a machine that is loading posts takes many seconds.
  const bytes = atob(canvas.toDataURL().split(",")[1] ?? "");
  return new Blob([Uint8Array.from(bytes, (byte) => byte.charCodeAt(0))], { type: "image/png" });
}

export async function savePicture({ title, svg }: Picture, type: "png" | "svg"): Promise<void> {
  const blob = type === "png" ? await pngOf(svg) : new Blob([svg], { type: "image/svg+xml" });
  saveBlob(blob, `${stemOf(title)}.${type}`);
}
