/** An experiment's trials set against each other. Both follow its results as they arrive. */

import { useQuery, type UseQueryResult } from "@tanstack/react-query";

import { client, unwrap } from "./client";
import type { components } from "./schema";
import type { Experiment } from "./types";

export type Pair = components["schemas"]["Pair"];
export type Winner = components["schemas"]["Winner"];

/** By the candidate's number. Nothing is asked for without a baseline. */
export function useRatios(
  experiment: Experiment,
  measurement: string,
  baseline: string | undefined,
): UseQueryResult<Map<number, Pair>> {
  const query = { baseline: baseline ?? "", measurement };
  return useRanking(experiment, ["ratios", query], baseline !== undefined, async (path, signal) => {
    const route = "/api/v1/experiments/{experiment_id}/ratios";
    const { items } = await unwrap(client.GET(route, { params: { path, query }, signal }));
    return new Map(items.map((pair) => [pair.candidate.trial, pair]));
  });
}

/** One for each group of rival trials. */
export function useWinners(
  experiment: Experiment,
  measurement: string,
  groups: number[][],
): UseQueryResult<Winner[]> {
  // The generated type asks even for fields that have a default on the server.
  const body = { groups, measurement } as components["schemas"]["Contests"];
  return useRanking(experiment, ["winners", body], groups.length > 0, async (path, signal) => {
    const route = "/api/v1/experiments/{experiment_id}/winners";
    return (await unwrap(client.POST(route, { params: { path }, body, signal }))).items;
  });
}

function useRanking<T>(
  { id, trials }: Experiment,
  question: unknown,
  enabled: boolean,
  ask: (path: { experiment_id: string }, signal: AbortSignal) => Promise<T>,
): UseQueryResult<T> {
  const subject = JSON.stringify([id, question]);
  const counts = trials.flatMap(({ summary }) => Object.values(summary.statuses));
  return useQuery<T>({
    queryKey: ["ranking", subject, counts.reduce((sum, count) => sum + count, 0)],
    queryFn: ({ signal }) => ask({ experiment_id: id }, signal),
    enabled,
    staleTime: Infinity,
    // An older answer may stand in, but never one to another question.
    placeholderData: (older, query) => (query?.queryKey[1] === subject ? older : undefined),
  });
}
