/** What the plots of a run share, so that their time axes line up. */

import type { EChartsOption, XAXisComponentOption } from "echarts";

import type { Palette } from "../chart/palette";
import { formatOffset, lengthOf, type Span } from "./span";

const NARROW_PX = 520;
export const AXIS_HEIGHT = 26;
export const FONT_SIZE = 11;

export interface Frame {
  span: Span;
  width: number;
  palette: Palette;
}

export function isNarrow(width: number): boolean {
  return width < NARROW_PX;
}

export function marginsOf(width: number): { left: number; right: number } {
  return isNarrow(width) ? { left: 40, right: 48 } : { left: 72, right: 64 };
}

export function plotWidth(width: number): number {
  const { left, right } = marginsOf(width);
  return width - left - right;
}

/** In pixels from the plot's left edge. */
export function xOf({ span, width }: Frame, ms: number): number {
  return marginsOf(width).left + ((ms - span[0]) / lengthOf(span)) * plotWidth(width);
}

/** A generous guess, because nothing is drawn yet to measure. */
export function textWidth(text: string): number {
  return text.length * FONT_SIZE * 0.6;
}

export function timeAxis({ span, width, palette }: Frame): XAXisComponentOption {
  return {
    type: "value",
    min: span[0],
    max: span[1],
    splitNumber: Math.max(2, Math.round(plotWidth(width) / 120)),
    axisLine: { onZero: false, lineStyle: { color: palette.faint } },
    axisTick: { show: false },
    axisLabel: {
      color: palette.faint,
      fontSize: FONT_SIZE,
      showMinLabel: span[0] === 0,
      showMaxLabel: false,
      hideOverlap: true,
      formatter: (ms: number) => `${formatOffset(ms)} ms`,
    },
    splitLine: { showMaxLine: false, lineStyle: { color: palette.grid } },
  };
}

export function tooltipStyle({ palette }: Frame): EChartsOption["tooltip"] & object {
  return {
    confine: true,
    transitionDuration: 0,
    backgroundColor: palette.surface,
    borderColor: palette.faint,
    textStyle: { color: palette.text },
  };
}

/** An element, because ECharts reads a string as HTML and an engine names its own phases. */
export function tooltipLines(lines: string[]): HTMLElement {
  return Object.assign(document.createElement("div"), {
    className: "chart-tooltip why-tooltip",
    textContent: lines.join("\n"),
  });
}
