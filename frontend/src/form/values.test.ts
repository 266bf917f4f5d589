import { expect, test } from "vitest";

import { extendedSweep, shownItems, writtenSweep } from "./values";

const number = { type: "number" };
const list = { type: "array", default: [] };

test("what is no list or range is sent as it was typed", () => {
  expect(writtenSweep(["0,05"], number)).toBe("0,05");
  expect(writtenSweep([" 00000010 "], { type: "string" })).toBe("00000010");
});

test("blank boxes are skipped, and several values make a list", () => {
  expect(writtenSweep([" "], number)).toBeUndefined();
  expect(writtenSweep(["1", ""], number)).toBe("1");
  expect(writtenSweep([null, "", "2"], number)).toEqual([null, "2"]);
});

test("a list is one value, and sweeps as a list of lists", () => {
  expect(writtenSweep([["a", "b"]], list)).toEqual(["a", "b"]);
  expect(writtenSweep([["a"], ["b"]], list)).toEqual([["a"], ["b"]]);
});

test("a gap in a list does not give a party its neighbour's value", () => {
  expect(writtenSweep([["", "b", ""]], list)).toEqual(["", "b"]);
});

test("a mapping sends only the fields that were filled", () => {
  const links = [
    { from: "0", to: "1", rtt_ms: "" },
    { from: "", to: "", rtt_ms: " " },
  ];
  expect(writtenSweep([links], list)).toEqual([{ from: "0", to: "1" }]);
});

test("an emptied list is sent only where it overrides something", () => {
  expect(writtenSweep([[]], list)).toBeUndefined();
  expect(writtenSweep([[]], { ...list, default: [{ from: 0 }] })).toEqual([]);
});

test("a sweep starts from the value that was in force", () => {
  expect(extendedSweep([""], { ...number, default: 32 }, false)).toEqual(["32", ""]);
  expect(extendedSweep([""], { type: ["number", "null"] }, false)).toEqual([null, ""]);
  expect(extendedSweep(["8"], { ...number, default: 32 }, false)).toEqual(["8", ""]);
  expect(extendedSweep([""], number, true)).toEqual(["", ""]);
});

test("an untouched list shows its default, but not in a sweep", () => {
  expect(shownItems("", { ...list, default: ["a"] }, false)).toEqual(["a"]);
  expect(shownItems("", { ...list, default: ["a"] }, true)).toEqual([]);
  expect(shownItems("", { type: "array" }, false)).toEqual([]);
});
