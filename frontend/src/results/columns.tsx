import { Anchor, Badge, Group, Text, Tooltip } from "@mantine/core";
import type { ReactNode } from "react";

import type { TrialResult } from "../api/types";
import { RunStatuses } from "../components/statuses";
import { counted, formatNumber, NOT_MEASURED } from "../format";
import { type Axis, varies } from "./axes";
import { CaveatMark } from "./CaveatMark";
import { caveatOf, NOT_VERIFIED } from "./caveats";
import { areNumbers, type Dimension } from "./dimensions";
import {
  BESIDE_WALL_TIME,
  intervalOf,
  isRate,
  measurement,
  notOk,
  WALL_TIME,
} from "./measurements";
import type { Selection } from "./selection";
import type { SortValue } from "./sorting";

export interface Column {
  key: string;
  heading: string;
  meaning?: string;
  numeric?: boolean;
  sortValue: (trial: TrialResult) => SortValue;
  cell: (trial: TrialResult) => ReactNode;
}

/** From all trials, so that a filter does not move the columns. */
export function columnsOf(selection: Selection, repetitions: number, ratio?: Column): Column[] {
  const { all: trials, axes, dimensions } = selection;
  const chosen = selection.measurement.key;
  const probed = trials.some((trial) => "probe_ms" in trial.summary.medians);
  // Without a nominal rate, as on real hosts, there is no ideal time.
  const rated = trials.some((trial) => trial.link.bandwidth_mbit !== null);
  const warned = trials.some((trial) => trial.summary.runs_with_warnings > 0);
  const times = [WALL_TIME, ...BESIDE_WALL_TIME.filter((key) => probed || key !== "probe_ms")];
  // A program's own word for its time stands beside the time that it was seen to take.
  const claimed = trials.some(
    ({ summary }) => summary.self_reported.includes(WALL_TIME) && "process_ms" in summary.medians,
  );
  const ofMessages = [...(rated ? ["ideal_ms"] : []), "payload_bytes", "rounds"];
  const taken = (key: string): boolean => trials.some(({ summary }) => key in summary.medians);
  // Of a program that is watched from outside, only the packets are seen.
  const traffic = taken("process_ms") ? [...ofMessages, "wire_bytes"].filter(taken) : ofMessages;
  const otherTimes = [...(claimed ? ["process_ms"] : []), ...["predicted_ms"].filter(taken)];
  const rates = selection.measurements.map(({ key }) => key).filter(isRate);
  const others = [...rates.toSorted(), ...otherTimes, ...traffic, "measured_rtt_ms"];
  // The ratio follows the chosen measurement, but never parts the wall time from its companions.
  const leading = times.includes(chosen) ? times : [chosen];
  const trailing = [...times, ...others].filter((key) => !leading.includes(key));
  return [
    numberColumn,
    ...axes.filter(varies).map((axis) => axisColumn(axis, dimensions)),
    ...CHOICE_COLUMNS.filter((column) => trials.some(column.sortValue)),
    runsColumn(repetitions),
    ...leading.map((key) => (key === chosen ? intervalColumn(key) : medianColumn(key))),
    ...(ratio ? [ratio] : []),
    verifiedColumn,
    ...(warned ? [warningsColumn] : []),
    ...trailing.map(medianColumn),
  ];
}

const numberColumn: Column = {
  key: "trial",
  heading: "Trial",
  sortValue: (trial) => trial.number,
  // Its click reaches the row. The button is there for the keyboard.
  cell: ({ number }) => (
    <Anchor component="button" size="sm" aria-label={`Runs of trial ${number}`}>
      {number}
    </Anchor>
  ),
};

function axisColumn({ key, title, levelOf }: Axis, dimensions: Dimension[]): Column {
  const parts = dimensions.filter(({ axis, primary }) => axis === key && primary);
  const byNumber = parts.length > 0 && parts.every(({ values }) => areNumbers(values));
  return {
    key,
    heading: title,
    sortValue: (trial) =>
      byNumber ? parts.map((part) => part.valueOf(trial).index).join(" ") : levelOf(trial).brief,
    cell: (trial) => (
      <Text size="sm" w="max-content" maw={{ base: 130, md: 230 }} className="users-text">
        {levelOf(trial).brief}
      </Text>
    ),
  };
}

function medianColumn(key: string): Column {
  const { heading, meaning, format } = measurement(key);
  return {
    key,
    heading,
    meaning,
    numeric: true,
    sortValue: ({ summary }) => summary.medians[key],
    cell: ({ summary }) => (
      <>
        {format(summary.medians[key])}
        {key in summary.medians && <CaveatMark caveat={caveatOf(summary, key)} />}
      </>
    ),
  };
}

function intervalColumn(key: string): Column {
  const { format } = measurement(key);
  return {
    ...medianColumn(key),
    cell: ({ summary }) =>
      key in summary.medians ? (
        <>
          <Text size="sm" fw={600}>
            {format(summary.medians[key])}
          </Text>
          <Text size="xs" c="dimmed">
            {intervalOf(summary, key)?.map(format).join(" – ") ?? "interval needs 6 runs"}
          </Text>
          <CaveatMark caveat={caveatOf(summary, key)} />
        </>
      ) : (
        NOT_MEASURED
      ),
  };
}

function runsColumn(repetitions: number): Column {
  return {
    key: "ok",
    heading: "Ok runs",
    meaning: "Ok runs, of those planned. Only they enter the statistics.",
    sortValue: ({ summary }) => summary.n,
    cell: ({ summary }) => (
      <Group gap="2px 6px">
        <span className="number">
          {formatNumber(summary.n)} of {formatNumber(repetitions)}
        </span>
        <RunStatuses counts={notOk(summary)} />
      </Group>
    ),
  };
}

function choiceColumn(
  heading: string,
  meaning: string,
  read: (trial: TrialResult) => [choices: string[], reasons: string[]],
): Column {
  return {
    key: heading.toLowerCase(),
    heading,
    meaning: `${meaning} Open the trial to read why.`,
    sortValue: (trial) => read(trial)[0][0],
    cell: (trial) => {
      const [choices, reasons] = read(trial);
      return (
        choices.length > 0 && (
          <Tooltip label={reasons.join(" ")} multiline maw={420}>
            <span>{choices.join(", ")}</span>
          </Tooltip>
        )
      );
    },
  };
}

const CHOICE_COLUMNS = [
  choiceColumn("Plan", "How the protocol chose to run on this network.", ({ summary }) => [
    summary.chosen_plans,
    summary.plan_reasons,
  ]),
  choiceColumn("Chosen", "The transport that was picked for this path.", ({ summary }) => [
    summary.chosen_transports,
    summary.choice_reasons,
  ]),
];

const verifiedColumn: Column = {
  key: "verified",
  heading: "Verified",
  meaning: "Each ok run's output was checked against a computation without MPC.",
  numeric: true,
  sortValue: ({ summary }) => (summary.n > 0 ? Number(summary.verified) : undefined),
  cell: ({ summary }) =>
    summary.n === 0 ? (
      NOT_MEASURED
    ) : summary.verified ? (
      "yes"
    ) : (
      <CaveatMark caveat={NOT_VERIFIED} />
    ),
};

const warningsColumn: Column = {
  key: "warnings",
  heading: "Warnings",
  meaning: "Runs with a reason not to trust them. Open the trial to read it.",
  sortValue: ({ summary }) => summary.runs_with_warnings,
  cell: ({ summary }) =>
    summary.runs_with_warnings > 0 && (
      <Badge color="yellow" title={summary.warnings.join("\n")}>
        {counted(summary.runs_with_warnings, "run")}
      </Badge>
    ),
};
