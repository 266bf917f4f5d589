import { expect, test } from "vitest";

import { type Cell, cellAt, countSet, isAmong, valueAt, withValue } from "./links";
import type { Fields } from "./values";

const rtt = (from: number, to: number): Cell => ({ from, to, setting: "rtt_ms" });
const loss = (from: number, to: number): Cell => ({ from, to, setting: "loss_percent" });
const LINKS: Fields[] = [
  { from: "0", to: "1", rtt_ms: "5", loss_percent: "1" },
  { from: "1", to: "0", rtt_ms: "7" },
  { from: "1", to: "0", rtt_ms: null },
];

test("the last round trip holds both ways, and a loss one way", () => {
  const cells = [rtt(0, 1), rtt(1, 0), loss(0, 1), loss(1, 0), rtt(0, 2)];
  expect(cells.map((cell) => valueAt(LINKS, cell))).toEqual(["7", "7", "1", "", ""]);
  expect(countSet(LINKS, "rtt_ms")).toBe(1);
});

test("emptying a cell uncovers no earlier value, and keeps the link's other settings", () => {
  expect(withValue(LINKS, rtt(1, 0), "")).toEqual([{ from: "0", to: "1", loss_percent: "1" }]);
});

test("the order of typing does not show in the links", () => {
  const cells = [rtt(10, 2), loss(2, 0), rtt(2, 0), loss(0, 2), rtt(2, 3)];
  const typed = (order: Cell[]) =>
    order.reduce<Fields[]>((links, cell) => withValue(links, cell, "1"), []);
  expect(typed(cells).map(({ from, to }) => [from, to].map(Number))).toEqual([
    [0, 2],
    [2, 0],
    [2, 3],
    [2, 10],
  ]);
  expect(typed(cells.toReversed())).toEqual(typed(cells));
});

test.each<Fields>([{ from: "1", to: "1" }, { to: "1" }, { from: "a", to: "1" }])(
  "%o has no cell, and is left as it is",
  (ends) => {
    const link = { ...ends, rtt_ms: "3" };
    expect(isAmong(link, 5)).toBe(false);
    expect(withValue([link], rtt(0, 1), "4")).toContain(link);
  },
);

test("the server's place leads to a cell only if it names a setting", () => {
  expect(cellAt(LINKS, ["1", "rtt_ms"])).toEqual(rtt(1, 0));
  expect(cellAt(LINKS, ["1", "to"])).toBeUndefined();
  expect(cellAt(LINKS, [])).toBeUndefined();
});
