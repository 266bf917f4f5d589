import { expect, test } from "vitest";

import type { TrialResult } from "../api/types";
import { baselinesOf } from "./baselines";
import { columnsOf } from "./columns";
import { numberRanges } from "./exports";
import { choice, LATENCY_SWEEP, links, summary, trialsOf } from "./samples";
import { selectionOf } from "./selection";

function primaries(network: TrialResult["network"][]) {
  const { dimensions } = selectionOf(trialsOf({ network }));
  return dimensions.filter(({ primary }) => primary);
}

test("a swept parameter is a dimension, in order of size and with its unit", () => {
  const [rtt, ...others] = primaries(links(50, 0.25, 5));
  expect(others).toEqual([]);
  expect(rtt?.title).toBe("RTT (ms)");
  expect(rtt?.values.map(({ label }) => label)).toEqual(["RTT 0.25 ms", "RTT 5 ms", "RTT 50 ms"]);
});

test("parameters stand for their axis only where they form a full grid", () => {
  const link = (rtt_ms: number, loss_percent: number) => choice("e", { rtt_ms, loss_percent });
  const keys = (...network: TrialResult["network"][]) => primaries(network).map(({ key }) => key);
  expect(keys(link(1, 0), link(1, 2), link(5, 0), link(5, 2))).toEqual([
    "network.rtt_ms",
    "network.loss_percent",
  ]);
  expect(keys(link(1, 0), link(5, 2))).toEqual(["network"]);
});

test("filters combine, and what the experiment lacks is ignored", () => {
  const trials = trialsOf(LATENCY_SWEEP);
  trials[1]!.summary = summary({ statuses: { timeout: 1 }, errors: ["Too slow"] });
  trials[2]!.summary = summary({ statuses: { ok: 1 }, runs_with_warnings: 1 });
  const numbers = (filter: string) => selectionOf(trials, filter).trials.map((t) => t.number);
  expect(numbers("only.network.rtt_ms=0.1&only.network.rtt_ms=50&q=AES+tcp")).toEqual([1, 9]);
  expect(numbers("problems=1")).toEqual([2, 3]);
  expect(numbers("q=slow")).toEqual([2]);
  expect(numbers("only.transport=gone&only.nothing=1")).toHaveLength(12);
  expect(selectionOf(trials, "", "mistyped").measurement.key).toBe("wall_ms");
});

test("a rate of any unit can be chosen, and has a column even if it is not", () => {
  const trials = trialsOf({ summary: [summary({ medians: { wall_ms: 5, key_pairs_per_s: 9 } })] });
  expect(selectionOf(trials, "", "key_pairs_per_s").measurement.title).toBe("Key pairs per second");
  const columns = columnsOf(selectionOf(trials, ""), 1);
  expect(columns.map(({ heading }) => heading)).toContain("Key pairs per second");
});

test("a baseline is a choice or a trial, as the API names them", () => {
  const trials = trialsOf({ transport: LATENCY_SWEEP.transport, parties: [2, 3] });
  const baselines = baselinesOf(selectionOf(trials, "only.transport=paced"));
  expect(baselines.map(({ value }) => value).join(" ")).toBe(
    "transport:tcp transport:paced parties:2 parties:3 1 2 3 4",
  );
  expect(trials.filter(baselines[3]!.includes).map(({ number }) => number)).toEqual([2, 4]);
});

test("an export names its trials in their order", () => {
  expect(numberRanges([7, 1, 2, 3, 5, 4])).toBe("7,1-3,5,4");
});
