import { expect, test } from "vitest";

import { colouredAs, formatRatio, titlesOf, verdictInWords, warningCounts } from "./wording";

test.each([
  ["higher", 1.12, "12% higher"],
  ["higher", 6.16, "6.16× higher"],
  ["lower", 0.8, "20% lower"],
  ["lower", 0.25, "4× lower"],
  ["no-difference", 3, "No clear difference"],
  ["too-few-runs", 40, "Too few runs"],
  ["not-measured", null, "No ratio"],
] as const)("%s at %s reads %s", (verdict, ratio, words) => {
  expect(verdictInWords({ verdict, ratio })).toBe(words);
});

test("a higher rate has the colour of a lower time", () => {
  expect(colouredAs("higher", "keys_per_s")).toBe(colouredAs("lower", "wall_ms"));
  expect(colouredAs("lower", "keys_per_s")).toBe(colouredAs("higher", "wall_ms"));
});

test("a ratio shows on which side of 1 it is", () => {
  expect([1.002, 0.00238, 1234.5].map(formatRatio)).toEqual(["1.002", "0.00238", "1,235"]);
});

test("warnings are counted by pair", () => {
  const counts = warningCounts([{ warnings: ["a", "b"] }, { warnings: ["a"] }]);
  expect(Object.fromEntries(counts)).toEqual({ a: 2, b: 1 });
});

test("what all titles share is said once", () => {
  const { shared, shorten } = titlesOf(["yao · aes · tcp", "yao · sha · tcp"]);
  expect([shared, shorten("yao · sha · tcp")]).toEqual(["yao · tcp", "sha"]);
});

test.each([[["yao · aes", "yao · aes"]], [["yao · a · label", "yao · aes"]]])(
  "%j stay whole",
  (titles) => {
    expect(titles.map(titlesOf(titles).shorten)).toEqual(titles);
  },
);
