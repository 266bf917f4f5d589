/** One direction of a link: its throughput above, and its queue and drops below. */

import type { EChartsOption, SeriesOption, YAXisComponentOption } from "echarts";

import { formatBytes, formatNumber } from "../format";
import { BLUE, GREEN, ORANGE, VERMILION } from "./colors";
import {
  AXIS_HEIGHT,
  FONT_SIZE,
  type Frame,
  isNarrow,
  marginsOf,
  plotWidth,
  textWidth,
  timeAxis,
  tooltipLines,
  tooltipStyle,
} from "./frame";
import { formatOffset, lengthOf, overlaps } from "./span";
import { type Burst, peakOf, type Step } from "./traffic";

const TITLE_HEIGHT = 26;
const THROUGHPUT_HEIGHT = 130;
const QUEUE_HEIGHT = 44;
const QUEUE_TOP = 2 * TITLE_HEIGHT + THROUGHPUT_HEIGHT + 4;
export const LINK_HEIGHT = QUEUE_TOP + QUEUE_HEIGHT + AXIS_HEIGHT;

// Room above the tallest bar for its label.
const HEADROOM = 1.18;
const MOST_BURSTS_LABELLED = 24;
const AXES = { throughput: 0, total: 1, queue: 2, drops: 3 };

export interface Traffic {
  steps: Step[];
  bursts: Burst[];
  rate: number | null | undefined;
}

/** A rate far above the traffic would flatten it, so it is in the scale only on request. */
export function throughputCeiling(peak: number, rate: Traffic["rate"], toRate: boolean): number {
  const top = rate && (toRate || rate <= 2 * peak) ? Math.max(rate, peak) : peak;
  return top * HEADROOM;
}

export function linkOption(frame: Frame, traffic: Traffic, toRate: boolean): EChartsOption {
  const steps = traffic.steps.filter(({ start, end }) => overlaps(frame.span, start, end));
  const bursts = traffic.bursts.filter(({ start, end }) => overlaps(frame.span, start, end));
  const ceiling = throughputCeiling(peakOf(steps, "mbit"), traffic.rate, toRate);
  const drops = Math.max(peakOf(steps, "queueDrops"), peakOf(steps, "lossDrops"));
  const grid = { ...marginsOf(frame.width), outerBoundsMode: "none" } as const;
  return {
    animation: false,
    grid: [
      { ...grid, top: TITLE_HEIGHT, height: THROUGHPUT_HEIGHT },
      { ...grid, top: QUEUE_TOP, height: QUEUE_HEIGHT },
    ],
    xAxis: [
      { ...timeAxis(frame), axisLabel: { show: false } },
      { ...timeAxis(frame), gridIndex: 1 },
    ],
    yAxis: [
      valueAxis(frame, AXES.throughput, "Mbit/s", ceiling),
      valueAxis(frame, AXES.total, "Total", peakOf(steps, "bytesSoFar") * HEADROOM),
      valueAxis(frame, AXES.queue, "Queue (ms)", peakOf(steps, "queueMs")),
      { ...valueAxis(frame, AXES.drops, "Drops", drops), show: drops > 0 },
    ],
    axisPointer: { link: [{ xAxisIndex: "all" }] },
    tooltip: {
      ...tooltipStyle(frame),
      trigger: "axis",
      formatter: (points) => {
        const [ms] = [points].flat()[0]?.value as [number];
        const step = steps.findLast(({ start }) => start <= ms);
        return step ? tooltipLines(stepLines(step)) : "";
      },
    },
    series: [
      columns(steps, "mbit", AXES.throughput, BLUE),
      columns(steps, "queueMs", AXES.queue, GREEN),
      totalLine(steps),
      rateLine(frame, traffic.rate, ceiling),
      burstLabels(frame, bursts.length > 1 && bursts.length <= MOST_BURSTS_LABELLED ? bursts : []),
      dropMarks(steps, "queueDrops", "triangle", VERMILION),
      dropMarks(steps, "lossDrops", "circle", frame.palette.text),
    ],
  };
}

function valueAxis(frame: Frame, axis: number, name: string, peak: number): YAXisComponentOption {
  const text = { color: frame.palette.faint, fontSize: FONT_SIZE };
  const gridIndex = on(axis).xAxisIndex;
  const small = gridIndex > 0;
  const left = axis === AXES.throughput || axis === AXES.queue;
  const max = peak || 1;
  const formatter = axis === AXES.total ? formatBytes : formatNumber;
  return {
    type: "value",
    gridIndex,
    position: left ? "left" : "right",
    name,
    nameGap: 10,
    // A narrow plot has no room for it in the margin.
    nameTextStyle: {
      ...text,
      align: left === isNarrow(frame.width) ? "left" : "right",
      padding: [0, 6],
    },
    min: 0,
    minInterval: axis === AXES.total ? 1 : 0,
    max,
    ...(small ? { interval: max } : { splitNumber: 3 }),
    axisLine: { show: false, onZero: false },
    axisTick: { show: false },
    axisLabel: { ...text, formatter, showMaxLabel: small },
    splitLine: { show: left, showMaxLine: small, lineStyle: { color: frame.palette.grid } },
  };
}

function on(yAxisIndex: number): { xAxisIndex: number; yAxisIndex: number; silent: true } {
  return { xAxisIndex: yAxisIndex < AXES.queue ? 0 : 1, yAxisIndex, silent: true };
}

/** A stepped area, because bars on a value axis are centred on their instant and leave gaps. */
function columns(steps: Step[], key: keyof Step, axis: number, color: string): SeriesOption {
  const last = steps.at(-1);
  return {
    ...on(axis),
    type: "line",
    step: "end",
    symbol: "none",
    lineStyle: { width: 0 },
    areaStyle: { color, opacity: 1 },
    data: [...steps.map((step) => [step.start, step[key]]), ...(last ? [[last.end, 0]] : [])],
  };
}

function totalLine(steps: Step[]): SeriesOption {
  return {
    ...on(AXES.total),
    type: "line",
    symbol: "none",
    lineStyle: { color: ORANGE, width: 2 },
    tooltip: { show: false },
    data: steps.flatMap(({ start, end, bytes, bytesSoFar }) => [
      [start, bytesSoFar - bytes],
      [end, bytesSoFar],
    ]),
  };
}

function rateLine({ span, palette }: Frame, rate: Traffic["rate"], ceiling: number): SeriesOption {
  return {
    ...on(AXES.throughput),
    type: "line",
    symbol: "none",
    lineStyle: { color: palette.text, width: 1, type: "dashed" },
    tooltip: { show: false },
    data: rate && rate <= ceiling ? span.map((ms) => [ms, rate]) : [],
  };
}

function burstLabels({ palette, span, width }: Frame, bursts: Burst[]): SeriesOption {
  const inset = (lengthOf(span) * textWidth("000 kB")) / plotWidth(width) / 2;
  const clearOfAxes = (ms: number) => Math.max(span[0] + inset, Math.min(span[1] - inset, ms));
  return {
    ...on(AXES.throughput),
    type: "scatter",
    symbolSize: 0,
    z: 5,
    itemStyle: { opacity: 1 },
    tooltip: { show: false },
    label: {
      show: true,
      position: "top",
      distance: 5,
      fontSize: FONT_SIZE,
      color: palette.text,
      backgroundColor: palette.surface,
      padding: 1,
      formatter: ({ dataIndex }) => formatBytes(bursts[dataIndex]!.bytes),
    },
    labelLayout: { hideOverlap: true },
    data: bursts.map(({ start, end, peakMbit }) => [clearOfAxes((start + end) / 2), peakMbit]),
  };
}

function dropMarks(steps: Step[], key: keyof Step, symbol: string, color: string): SeriesOption {
  return {
    ...on(AXES.drops),
    type: "scatter",
    symbol,
    symbolSize: 7,
    z: 5,
    itemStyle: { color, opacity: 1 },
    tooltip: { show: false },
    data: steps.filter((step) => step[key]).map((step) => [(step.start + step.end) / 2, step[key]]),
  };
}

function stepLines(step: Step): string[] {
  return [
    `${formatOffset(step.start)} to ${formatOffset(step.end)} ms`,
    `${formatBytes(step.bytes)} at ${formatNumber(step.mbit)} Mbit/s`,
    `Total so far: ${formatBytes(step.bytesSoFar)}`,
    `Longest wait in the queue: ${formatNumber(step.queueMs)} ms`,
    `Drops: ${formatNumber(step.queueDrops)} by a full queue, ${formatNumber(step.lossDrops)} by loss`,
  ];
}
