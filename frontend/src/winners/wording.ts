/** What a winner map says, on the page and in its picture. The server has made every decision. */

import type { Winner } from "../api/rankings";
import type { TrialResult } from "../api/types";
import { namesOf } from "../chart/caption";
import { FLAW_SIGN } from "../chart/marks";
import { formatNumber } from "../format";
import { caveatNotes, caveatOf } from "../results/caveats";
import { areNumbers } from "../results/dimensions";
import { hasFailures, isRate, WALL_TIME } from "../results/measurements";
import type { Selection } from "../results/selection";
import type { Cell, Grid, Row } from "./grid";

export interface Verdict {
  heading: string;
  details: string[];
  /** Names the rivals that could not win, because some of their runs were not ok. */
  flaw?: string;
  /** Set only for a clear win. */
  champion?: TrialResult;
  /** The trial that the cell opens. */
  trial: number;
}

export function verdictOf({ rivals }: Grid, { trials }: Cell, winner: Winner): Verdict {
  const trialOf = (number: number | null): TrialResult =>
    trials.find((trial) => trial.number === number) ?? trials[0]!;
  const nameOf = (number: number | null): string => rivals.valueOf(trialOf(number)).label;
  const failed = winner.left_out.filter((number) => hasFailures(trialOf(number).summary));
  const common = {
    trial: trialOf(winner.best).number,
    flaw: failed.length > 0 ? `${FLAW_SIGN} ${failed.map(nameOf).join(", ")}` : undefined,
  };
  const level = [winner.best, ...winner.tied].toSorted((a, b) => a! - b!).map(nameOf);
  switch (winner.outcome) {
    case "win": {
      const { ratio, ci_low, ci_high } = winner.margin!;
      const details = [
        `${formatNumber(ratio!)}× over ${nameOf(winner.runner_up)}`,
        `${formatNumber(ci_low!)} – ${formatNumber(ci_high!)}`,
      ];
      return { ...common, heading: nameOf(winner.best), details, champion: trialOf(winner.best) };
    }
    case "tie":
      return { ...common, heading: "Tie", details: [level.join(" ≈ ")] };
    case "too-few-runs":
      return { ...common, heading: "Too few runs", details: [`to rank ${level.join(", ")}`] };
    case "alone":
      return { ...common, heading: "No rival", details: [`only ${nameOf(winner.best)}`] };
    case "none":
      return { ...common, heading: "No result", details: [] };
  }
}

/** For a row along a numeric dimension: between which values the outcome changes. */
export function changesIn(grid: Grid, row: Row, winners: Winner[]): string[] {
  const { across, columns } = grid;
  if (!across || !areNumbers(columns.filter((column) => column !== undefined))) return [];
  const decided = row.cells.flatMap((cell, column) => {
    const winner = cell && winners[cell.index];
    if (!cell || (winner?.outcome !== "win" && winner?.outcome !== "tie")) return [];
    const { champion, heading } = verdictOf(grid, cell, winner);
    return [
      { won: champion !== undefined, best: champion ? heading : "a tie", at: columns[column]! },
    ];
  });
  // Ties on the way from one winner to the next are part of that change.
  const wins = decided.filter(({ won }) => won);
  const steps = new Set(wins.map(({ best }) => best)).size > 1 ? wins : decided;
  const subject = row.title ? `${row.title}: the` : "The";
  return steps.slice(1).flatMap((to, index) => {
    const from = steps[index]!;
    if (from.best === to.best) return [];
    const between = `${from.at.label} and ${to.at.text}`;
    return [`${subject} best changes from ${from.best} to ${to.best} between ${between}.`];
  });
}

export function mapHeadline({ measurement }: Selection, grid: Grid): string {
  const conditions = namesOf([grid.across, ...grid.down]);
  const by = conditions && `, by ${conditions}`;
  const best = isRate(measurement.key) ? "most" : "least";
  return `${measurement.title}: which ${namesOf([grid.rivals])} has the ${best}${by}.`;
}

export function mapNotes({ measurement, trials }: Selection, grid: Grid): string {
  const cells = grid.rows.flatMap((row) => row.cells.filter((cell) => cell !== undefined));
  const rivalsDiffer = (read: (trial: TrialResult) => unknown): boolean =>
    cells.some((cell) => new Set(cell.trials.map(read).filter((v) => v !== null)).size > 1);
  const margin = isRate(measurement.key)
    ? "the best's median over the runner-up's"
    : "the runner-up's median over the best's";
  return [
    `The margin is ${margin}, with its 95% interval.`,
    "In a tie, the difference is too small or too uncertain to call.",
    measurement.key === WALL_TIME &&
      trials.some(({ summary }) => caveatOf(summary, WALL_TIME) === undefined) &&
      "Wall time leaves out connecting and probing.",
    ...caveatNotes(trials, measurement.key),
    trials.some(({ summary }) => hasFailures(summary)) &&
      `${FLAW_SIGN} marks a rival that cannot win, because it has runs that were not ok.`,
    trials.some(({ summary }) => summary.runs_with_warnings > 0) && "Some runs have warnings.",
    rivalsDiffer((trial) => trial.security_model) && "The rivals differ in security model.",
    rivalsDiffer((trial) => trial.encrypted ?? trial.summary.encrypted) &&
      "Only some rivals are encrypted.",
  ]
    .filter(Boolean)
    .join(" ");
}
