/** A comparison in words, with what all its pairs share said once. */

import { formatNumber } from "../format";
import { isRate } from "../results/measurements";
import type { Pair, Verdict } from "./api";

const TITLE_SEPARATOR = " · ";

export const VERDICTS: Record<Verdict, { name: string; color: string }> = {
  lower: { name: "Lower", color: "blue" },
  higher: { name: "Higher", color: "orange" },
  "no-difference": { name: "No clear difference", color: "gray" },
  "too-few-runs": { name: "Too few runs", color: "gray" },
  "not-measured": { name: "No ratio", color: "gray" },
};

/** The verdict whose colour to use, since colours say better and worse, and a rate turns that. */
export function colouredAs(verdict: Verdict, measurement: string): Verdict {
  if (!isRate(measurement)) return verdict;
  return verdict === "higher" ? "lower" : verdict === "lower" ? "higher" : verdict;
}

/** Only the server's verdict makes a difference, however far the ratio is from 1. */
export function verdictInWords({ verdict, ratio }: Pick<Pair, "verdict" | "ratio">): string {
  if (ratio === null || (verdict !== "higher" && verdict !== "lower"))
    return VERDICTS[verdict].name;
  const factor = Math.max(ratio, 1 / ratio);
  const percent = Number((100 * Math.abs(ratio - 1)).toPrecision(2));
  return `${factor >= 2 ? `${formatNumber(factor)}×` : `${percent}%`} ${verdict}`;
}

const nearOne = new Intl.NumberFormat("en-US", { minimumFractionDigits: 3 });

/** Near 1, three significant digits would hide on which side of it an interval ends. */
export function formatRatio(ratio: number): string {
  return ratio >= 0.1 && ratio < 10 ? nearOne.format(ratio) : formatNumber(ratio);
}

/** Each warning, with the number of pairs that it is about. */
export function warningCounts(pairs: Pick<Pair, "warnings">[]): Map<string, number> {
  const counts = new Map<string, number>();
  for (const text of pairs.flatMap((pair) => pair.warnings)) {
    counts.set(text, (counts.get(text) ?? 0) + 1);
  }
  return counts;
}

export interface Titles {
  shared: string;
  shorten: (title: string) => string;
}

/** Takes out the parts that all titles have in the same place, unless nothing would be left. */
export function titlesOf(titles: string[]): Titles {
  const [first = [], ...others] = titles.map((title) => title.split(TITLE_SEPARATOR));
  const same = first.map((part, index) =>
    others.every((parts) => parts.length === first.length && parts[index] === part),
  );
  if (same.every(Boolean)) return { shared: "", shorten: (title) => title };
  return {
    shared: first.filter((_, index) => same[index]).join(TITLE_SEPARATOR),
    shorten: (title) =>
      title
        .split(TITLE_SEPARATOR)
        .filter((_, index) => !same[index])
        .join(TITLE_SEPARATOR),
  };
}
