import { Badge, Group, Text } from "@mantine/core";
import type { ReactNode } from "react";

import type { Pair } from "../api/rankings";
import { colouredAs } from "../compare/wording";
import { formatNumber, NOT_MEASURED } from "../format";
import type { Baseline } from "./baselines";
import type { Column } from "./columns";

const VERDICTS: Record<Pair["verdict"], { text: string; color: string }> = {
  higher: { text: "▲ higher", color: "yellow" },
  lower: { text: "▼ lower", color: "blue" },
  "no-difference": { text: "no clear difference", color: "gray" },
  "too-few-runs": { text: "too few runs", color: "gray" },
  "not-measured": { text: "no ratio", color: "gray" },
};

/** `pairs` is undefined until the server has answered. */
export function ratioColumn(
  baseline: Baseline,
  pairs: Map<number, Pair> | undefined,
  measurement: string,
): Column {
  return {
    key: "ratio",
    heading: "Ratio to baseline",
    meaning:
      "This median over the baseline's, with its 95% interval. " +
      "It is called higher or lower only if the difference is both large and significant.",
    numeric: true,
    sortValue: (trial) =>
      baseline.includes(trial) ? 1 : (pairs?.get(trial.number)?.ratio ?? undefined),
    cell: (trial) => {
      const pair = pairs?.get(trial.number);
      if (pair) return ratioCell(pair, measurement);
      const absence = pairs ? "has no baseline" : "…";
      return (
        <Text size="xs" c="dimmed">
          {baseline.includes(trial) ? "baseline" : absence}
        </Text>
      );
    },
  };
}

function ratioCell({ ratio, ci_low, ci_high, verdict }: Pair, measurement: string): ReactNode {
  const { text } = VERDICTS[verdict];
  const { color } = VERDICTS[colouredAs(verdict, measurement)];
  return (
    <>
      <Group gap="0 6px" justify="flex-end">
        <Badge color={color} size="sm">
          {text}
        </Badge>
        <Text size="sm" fw={600}>
          {ratio === null ? NOT_MEASURED : `${formatNumber(ratio)}×`}
        </Text>
      </Group>
      {ci_low !== null && ci_high !== null && (
        <Text size="xs" c="dimmed">
          {formatNumber(ci_low)} – {formatNumber(ci_high)}
        </Text>
      )}
    </>
  );
}

/** What could explain a ratio, other than the choice that is being compared. */
export function doubtsAbout({ warnings, baseline }: Pair): string[] {
  const trouble = [
    baseline.other_runs > 0 && "runs that were not ok",
    baseline.runs_with_warnings > 0 && "runs with warnings",
  ].filter(Boolean);
  if (trouble.length === 0) return warnings;
  return [...warnings, `Its baseline, trial ${baseline.trial}, has ${trouble.join(" and ")}.`];
}
