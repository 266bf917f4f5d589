import { expect, test } from "vitest";

import { placesOf, withPlace } from "./places";

const hosts = { type: "array", default: ["a", "b", "c"], perParty: { oneServesAll: false } };
const regions = { type: "array", perParty: { oneServesAll: true } };
const parties = (most: number, mostSoFar = most) => ({ most, mostSoFar });

test("an untouched list shows as much of its default as there are parties", () => {
  expect(placesOf("", hosts, parties(2)).rows).toEqual(["a", "b"]);
  expect(placesOf("", hosts, parties(4))).toMatchObject({
    rows: ["a", "b", "c", ""],
    missing: [3],
  });
  expect(placesOf("", hosts, parties(2), true).rows).toEqual(["", ""]);
});

test("one region serves all, and the others stay there when one party moves", () => {
  const places = placesOf(["n"], regions, parties(4));
  expect(places).toMatchObject({ firstServesAll: true, missing: [] });
  expect(withPlace(places, 2, "s")).toEqual(["n", "n", "s", "n"]);
  expect(withPlace(places, 0, "s")).toEqual(["s"]);
  expect(placesOf(["a"], hosts, parties(3)).missing).toEqual([1, 2]);
});

test("a place that is set aside has no row, and outlasts an edit", () => {
  const places = placesOf(["a", "b", "c"], hosts, parties(2, 3));
  expect(places.rows).toEqual(["a", "b"]);
  expect(withPlace(places, 1, "a")).toEqual(["a", "a", "c"]);
});

test("a spec's spare places have rows, because they are sent", () => {
  expect(placesOf(["a", "b", "c"], hosts, parties(2)).rows).toEqual(["a", "b", "c"]);
});
