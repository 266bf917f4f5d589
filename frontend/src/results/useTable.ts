import type { UseQueryResult } from "@tanstack/react-query";
import { useMemo } from "react";

import { type Pair, useRatios } from "../api/rankings";
import type { Experiment, TrialResult } from "../api/types";
import { useWishes } from "./address";
import { type Baseline, baselinesOf } from "./baselines";
import { type Column, columnsOf } from "./columns";
import { ratioColumn } from "./ratioColumn";
import type { Selection } from "./selection";
import { readSorting, sorted, type Sorting } from "./sorting";

export interface TrialTable {
  columns: Column[];
  /** All selected trials, in the chosen order. */
  rows: TrialResult[];
  sorting: Sorting;
  baselines: Baseline[];
  baseline?: Baseline;
  ratios: Pick<UseQueryResult<Map<number, Pair>>, "data" | "error" | "refetch">;
}

export function useTable(experiment: Experiment, selection: Selection): TrialTable {
  const wishes = useWishes(["sort", "baseline"]);
  const baselines = useMemo(() => baselinesOf(selection), [selection]);
  const baseline = baselines.find(({ value }) => value === wishes.baseline);
  const {
    data: pairs,
    error,
    refetch,
  } = useRatios(experiment, selection.measurement.key, baseline?.value);
  const { repetitions } = experiment.spec;
  return useMemo(() => {
    const ratio = baseline && ratioColumn(baseline, pairs, selection.measurement.key);
    const columns = columnsOf(selection, repetitions, ratio);
    const wanted = readSorting(wishes.sort ?? "");
    const column = columns.find(({ key }) => key === wanted.key);
    const sorting = column ? wanted : readSorting(columns[0]!.key);
    const rows = sorted(selection.trials, (column ?? columns[0]!).sortValue, sorting.descending);
    return { columns, rows, sorting, baselines, baseline, ratios: { data: pairs, error, refetch } };
  }, [selection, repetitions, wishes.sort, baselines, baseline, pairs, error, refetch]);
}
