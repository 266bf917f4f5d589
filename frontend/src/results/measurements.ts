import type { Summary } from "../api/types";
import { formatBytes, formatNumber, NOT_MEASURED } from "../format";

export const WALL_TIME = "wall_ms";
/** Outside the wall time, and so always shown beside it. */
export const BESIDE_WALL_TIME = ["connect_ms", "probe_ms"];
const RATE_SUFFIX = "_per_s";

/** docs/measurements.md defines them in full. One that is missing here is shown by its key. */
const KNOWN: Record<string, { title: string; meaning?: string }> = {
  wall_ms: {
    title: "Wall time",
    meaning: "From the start instant until the last party has its output.",
  },
  process_ms: {
    title: "Process time",
    meaning: "An uploaded program's time from start to end, measured from outside.",
  },
  predicted_ms: {
    title: "Predicted",
    meaning: "The wall time that the protocol's own model expected. It is no measurement.",
  },
  connect_ms: { title: "Connect", meaning: "Opening the connections. Not in the wall time." },
  probe_ms: { title: "Probe", meaning: "The probe of the path. Not in the wall time." },
  ideal_ms: {
    title: "Ideal",
    meaning: "The same messages over a perfect link of this delay and rate, with no computation.",
  },
  setup_ms: { title: "Set-up time" },
  setup_bytes: { title: "Set-up payload" },
  setup_rounds: { title: "Set-up rounds" },
  offline_ms: { title: "Offline time" },
  offline_bytes: { title: "Offline payload" },
  offline_rounds: { title: "Offline rounds" },
  online_ms: { title: "Online time" },
  online_bytes: { title: "Online payload" },
  online_rounds: { title: "Online rounds" },
  cpu_ms: { title: "CPU time", meaning: "The sum over the parties." },
  peak_memory_bytes: { title: "Peak memory", meaning: "The maximum over the parties." },
  payload_bytes: { title: "Payload", meaning: "What all parties handed to the transport." },
  wire_bytes: { title: "On the wire", meaning: "IP bytes on the links, with retransmissions." },
  rounds: {
    title: "Rounds",
    meaning: "One-way flights on the longest causal chain. A request and its answer are 2.",
  },
  measured_rtt_ms: { title: "RTT", meaning: "Measured by a probe of the path." },
};

export interface Measurement {
  key: string;
  title: string;
  meaning?: string;
  /** The title, with the unit that `format` leaves out. */
  heading: string;
  format: (value: number | null | undefined) => string;
  withUnit: (value: number) => string;
}

/** Of a rate more is better, and of every other measurement less. Engines name the rates. */
export function isRate(key: string): boolean {
  return key.endsWith(RATE_SUFFIX);
}

function namesOf(key: string): Pick<Measurement, "title" | "meaning"> {
  if (!isRate(key)) return KNOWN[key] ?? { title: key };
  const unit = key.slice(0, -RATE_SUFFIX.length).replaceAll("_", " ");
  return {
    title: `${unit.replace(/^./, (first) => first.toUpperCase())} per second`,
    meaning: `The ${unit} of a run, over the longest time that a party spent in the phases that make them. Higher is better.`,
  };
}

/** The unit is the end of the key. */
export function measurement(key: string): Measurement {
  const { title, meaning } = namesOf(key);
  const inMs = key.endsWith("_ms");
  const figure = key.endsWith("_bytes") ? formatBytes : formatNumber;
  return {
    key,
    title,
    meaning,
    heading: inMs ? `${title} (ms)` : title,
    format: (value) => (value === null || value === undefined ? NOT_MEASURED : figure(value)),
    withUnit: (value) => (inMs ? `${figure(value)} ms` : figure(value)),
  };
}

export function measurementsTaken(summaries: Summary[]): Measurement[] {
  const keys = summaries.flatMap((summary) => Object.keys(summary.medians));
  return [...new Set([WALL_TIME, ...keys])].map(measurement);
}

export function intervalOf(summary: Summary, key = WALL_TIME): [number, number] | undefined {
  return summary.intervals[key] as [number, number] | undefined;
}

export function hasFailures(summary: Summary): boolean {
  return Object.keys(notOk(summary)).length > 0;
}

export function hasProblems(summary: Summary): boolean {
  return hasFailures(summary) || summary.runs_with_warnings > 0;
}

/** The runs that the statistics leave out, counted by status. */
export function notOk(summary: Summary): Record<string, number> {
  return Object.fromEntries(Object.entries(summary.statuses).filter(([status]) => status !== "ok"));
}
