import { expect, test } from "vitest";

import type { PhaseSpan } from "./api";
import { wholePhases } from "./phases";

function span(party: number, name: string, start_ms: number, end_ms: number): PhaseSpan {
  return { party, name, kind: name === "sign" ? "online" : "offline", start_ms, end_ms };
}

const phases = [
  ...wholePhases([
    span(0, "triples", 1, 4),
    span(0, "check", 4, 5),
    span(0, "triples", 5, 9),
    span(0, "sign", 9, 9.5),
    span(1, "triples", 0, 6),
    span(1, "sign", 6, 10),
  ]).values(),
];

test("a phase spans all parties, and lasts as long as its slowest party spent in it", () => {
  expect(phases.map(({ name, span, longestMs }) => [name, span, longestMs])).toEqual([
    ["triples", [0, 9], 7],
    ["check", [4, 5], 1],
    ["sign", [6, 10], 4],
  ]);
});

test("neighbours of one kind share a colour and still differ", () => {
  const [triples, check] = phases;
  expect(triples?.color).toBe(check?.color);
  expect(triples?.opacity).not.toBe(check?.opacity);
});
