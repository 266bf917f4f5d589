/** A lane per party with its phases, and the flights between the lanes. */

import type { CustomSeriesOption, CustomSeriesRenderItemReturn, EChartsOption } from "echarts";

import { counted, formatBytes, formatNumber } from "../format";
import type { Flight, PhaseSpan } from "./api";
import { VIOLET } from "./colors";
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
  xOf,
} from "./frame";
import { keyOf, type WholePhase, wholePhases } from "./phases";
import { formatOffset, overlaps } from "./span";
import { directionOf } from "./traffic";

// The lanes close up to fit this height, for as long as a flight between them can be seen.
const FITTING_HEIGHT = 360;
const LANE_PITCH = { least: 28, most: 84 };
// With more flights in view, their marks are drawn finer and without labels.
const FEW_FLIGHTS = 40;

type Drawing = CustomSeriesRenderItemReturn;

interface LanesFrame extends Frame {
  parties: number;
}

export function lanesHeight(parties: number): number {
  const { y, height } = laneOf(parties, parties - 1);
  return y + height + AXIS_HEIGHT + 6;
}

function laneOf(parties: number, party: number): { y: number; height: number } {
  const fitting = Math.floor(FITTING_HEIGHT / Math.max(1, parties - 1));
  const pitch = Math.max(LANE_PITCH.least, Math.min(LANE_PITCH.most, fitting));
  return { y: 2 + party * pitch, height: pitch < 60 ? 18 : 24 };
}

function gapOf(parties: number): number {
  const [first, second] = [laneOf(parties, 0), laneOf(parties, 1)];
  return second.y - first.y - first.height;
}

/** Between two parties, the direction alone tells who sent a flight. */
function colorOf({ parties, palette }: LanesFrame, party: number): string | undefined {
  const colors = [...palette.series, VIOLET];
  return parties > 2 ? colors[party % colors.length] : undefined;
}

export function lanesOption(
  shared: Frame,
  parties: number,
  phases: PhaseSpan[],
  flights: Flight[],
): EChartsOption {
  const frame = { ...shared, parties };
  const whole = wholePhases(phases);
  const phasesInView = phases.filter((each) => overlaps(frame.span, each.start_ms, each.end_ms));
  const inView = flights.filter((each) => overlaps(frame.span, each.send_start_ms, each.read_ms));
  const arrived = inView.filter((each) => each.read_ms <= frame.span[1]);
  const few = inView.length <= FEW_FLIGHTS;
  const lanes = Array.from({ length: parties }, (_, party) => party);
  return {
    animation: false,
    grid: { ...marginsOf(frame.width), top: 0, bottom: AXIS_HEIGHT, outerBoundsMode: "none" },
    xAxis: timeAxis(frame),
    yAxis: { show: false, min: 0, max: 1 },
    tooltip: tooltipStyle(frame),
    series: [
      series(inView, (flight) => flightWedge(frame, flight, few), flightLines),
      { ...series(lanes, (party) => lane(frame, party)), clip: false },
      series(phasesInView, (phase) => phaseBar(frame, phase, whole.get(keyOf(phase))!), phaseLines),
      { ...series(arrived, (flight) => arrivalDot(frame, flight, few), flightLines), clip: false },
      series(few ? labelled(frame, inView) : [], (label) => flightLabel(frame, label)),
    ].map((layer, index) => ({ ...layer, z: 2 + index })),
  };
}

function series<T>(
  items: T[],
  draw: (item: T) => Drawing,
  lines?: (item: T) => string[],
): CustomSeriesOption {
  return {
    type: "custom",
    clip: true,
    silent: !lines,
    progressive: 0,
    data: items.map(() => [0, 0]),
    renderItem: ({ dataIndex }) => draw(items[dataIndex]!),
    tooltip: lines && { formatter: ({ dataIndex }) => tooltipLines(lines(items[dataIndex]!)) },
  };
}

/** Opaque, so that flights between other parties pass behind its phases. */
function lane(frame: LanesFrame, party: number): Drawing {
  const { palette, width, parties } = frame;
  const [x, place] = [marginsOf(width).left, laneOf(parties, party)];
  const text = isNarrow(width) ? `P${party}` : `Party ${party}`;
  return {
    type: "group",
    children: [
      {
        type: "rect",
        shape: { x, width: plotWidth(width), ...place },
        style: { fill: palette.surface, stroke: palette.grid },
        textConfig: { position: "left", distance: 12 },
        textContent: { type: "text", style: { text, fill: palette.text } },
      },
      {
        type: "rect",
        shape: { x: x - 8, width: 5, ...place },
        style: { fill: colorOf(frame, party) ?? "none" },
      },
    ],
  };
}

function phaseBar(frame: LanesFrame, phase: PhaseSpan, { color, opacity }: WholePhase): Drawing {
  const x = xOf(frame, Math.max(phase.start_ms, frame.span[0]));
  const width = Math.max(1, xOf(frame, Math.min(phase.end_ms, frame.span[1])) - x);
  const full = keyOf(phase);
  const text = width > textWidth(full) ? full : width > 36 ? phase.name : "";
  return {
    type: "rect",
    shape: { x, width, ...laneOf(frame.parties, phase.party) },
    style: { fill: color, fillOpacity: opacity, stroke: color, lineWidth: 1 },
    textConfig: { position: "inside" },
    textContent: {
      type: "text",
      style: { text, fill: frame.palette.text, width: width - 6, overflow: "truncate" },
    },
  };
}

/** Where a flight leaves its sender's lane, and where it meets its receiver's. */
function edgesOf({ parties }: LanesFrame, { source, target }: Flight): [number, number] {
  const [from, to] = [laneOf(parties, source), laneOf(parties, target)];
  return source < target ? [from.y + from.height, to.y] : [from.y, to.y + to.height];
}

function flightWedge(frame: LanesFrame, flight: Flight, few: boolean): Drawing {
  const [from, to] = edgesOf(frame, flight);
  const senders = colorOf(frame, flight.source);
  const color = senders ?? frame.palette.faint;
  const points = [
    [xOf(frame, flight.send_start_ms), from],
    [xOf(frame, flight.send_end_ms), from],
    [xOf(frame, flight.read_ms), to],
  ];
  return {
    type: "polygon",
    shape: { points },
    style: {
      fill: color,
      fillOpacity: few ? 0.16 : 0.07,
      stroke: color,
      lineWidth: few ? 1.2 : senders ? 0.8 : 0.5,
      lineDash: flight.messages > 1 ? [4, 3] : undefined,
    },
  };
}

function arrivalDot(frame: LanesFrame, flight: Flight, few: boolean): Drawing {
  return {
    type: "circle",
    shape: { cx: xOf(frame, flight.read_ms), cy: edgesOf(frame, flight)[1], r: few ? 3 : 1.5 },
    style: { fill: colorOf(frame, flight.source) ?? frame.palette.text },
  };
}

interface Label {
  text: string;
  x: number;
  y: number;
}

/** The largest flights first, and none that would cover another's label or cross the edge. */
function labelled(frame: LanesFrame, flights: Flight[]): Label[] {
  const labels: Label[] = [];
  const [left, right] = [xOf(frame, frame.span[0]), xOf(frame, frame.span[1])];
  for (const flight of flights.toSorted((a, b) => b.bytes - a.bytes)) {
    const [from, to] = edgesOf(frame, flight);
    const y = from + Math.sign(to - from) * Math.min(16, gapOf(frame.parties) / 2);
    const share = (y - from) / (to - from);
    const sent = (flight.send_start_ms + flight.send_end_ms) / 2;
    const x = xOf(frame, sent + share * (flight.read_ms - sent));
    const text = flight.messages > 1 ? sizeOf(flight) : formatBytes(flight.bytes);
    const half = textWidth(text) / 2;
    const covers = (other: Label) =>
      Math.abs(other.y - y) < FONT_SIZE + 2 &&
      Math.abs(other.x - x) < half + textWidth(other.text) / 2 + 4;
    if (x - half > left && x + half < right && !labels.some(covers)) labels.push({ text, x, y });
  }
  return labels;
}

function flightLabel({ palette }: Frame, { text, x, y }: Label): Drawing {
  return {
    type: "text",
    x,
    y,
    style: {
      text,
      fontSize: FONT_SIZE,
      fill: palette.text,
      backgroundColor: palette.surface,
      padding: [1, 2],
      align: "center",
      verticalAlign: "middle",
    },
  };
}

function sizeOf({ bytes, messages }: Flight): string {
  return `${formatBytes(bytes)} in ${counted(messages, "message")}`;
}

function phaseLines({ party, name, kind, start_ms, end_ms }: PhaseSpan): string[] {
  return [
    `Party ${party}: ${name} (${kind})`,
    `${formatNumber(end_ms - start_ms)} ms, from ${formatOffset(start_ms)} ms`,
  ];
}

function flightLines(flight: Flight): string[] {
  return [
    `${directionOf(flight)}: ${sizeOf(flight)}`,
    `Phase: ${flight.phase}`,
    `Sent from ${formatOffset(flight.send_start_ms)} to ${formatOffset(flight.send_end_ms)} ms`,
    `Last byte read at ${formatOffset(flight.read_ms)} ms`,
  ];
}
