import { expect, test } from "vitest";

import type { Flight } from "./api";
import { EVERY_FLIGHT, filterGroups, firstFilter, passes } from "./flightFilters";

function flight(source: number, target: number, read_ms = 1): Flight {
  const sending = { bytes: 1, messages: 1, phase: "sign", send_start_ms: 0, send_end_ms: 0 };
  return { source, target, read_ms, ...sending };
}

test("only a crowd among many parties starts with the party that read last", () => {
  const crowd = [flight(0, 1, 9), ...Array<Flight>(100).fill(flight(1, 0))];
  expect(firstFilter({ parties: 5, flights: crowd })).toBe("To party 1");
  expect(firstFilter({ parties: 2, flights: crowd })).toBe(EVERY_FLIGHT);
  expect(firstFilter({ parties: 5, flights: crowd.slice(0, 20) })).toBe(EVERY_FLIGHT);
});

test("the choices are in party order, and each keeps its own flights", () => {
  const flights = [flight(0, 10), flight(0, 2), flight(1, 2)];
  const kept = filterGroups(flights)
    .flatMap(({ items }) => items)
    .map((filter) => [filter, flights.filter((each) => passes(each, filter)).length]);
  expect(kept).toEqual([
    ["To party 2", 2],
    ["To party 10", 1],
    ["From party 0", 2],
    ["From party 1", 1],
    ["Party 0 → 2", 1],
    ["Party 0 → 10", 1],
    ["Party 1 → 2", 1],
  ]);
});
