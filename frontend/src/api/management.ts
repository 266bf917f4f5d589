import { useMutation, type UseMutationResult } from "@tanstack/react-query";

import { client, unwrap } from "./client";
import { asUpload } from "./mutations";
import { queryClient } from "./queries";
import type { Experiment, Progress } from "./types";

type Labels = Partial<Pick<Progress, "name" | "note">>;

const ONE = "/api/v1/experiments/{experiment_id}";

function refreshList(): Promise<void> {
  return queryClient.invalidateQueries({ queryKey: ["experiments"] });
}

export function useRelabel(id: string): UseMutationResult<Progress, Error, Labels> {
  const params = { path: { experiment_id: id } };
  return useMutation({
    mutationFn: (body: Labels) => unwrap(client.PATCH(ONE, { params, body })),
    onSuccess: ({ name, note }) => {
      queryClient.setQueryData<Experiment>(
        ["experiment", id],
        (known) => known && { ...known, name, note, spec: { ...known.spec, name } },
      );
      return refreshList();
    },
  });
}

export function useDelete(
  id: string,
  onDeleted: () => void,
): UseMutationResult<unknown, Error, void> {
  const params = { path: { experiment_id: id } };
  return useMutation({
    mutationFn: () => unwrap(client.DELETE(ONE, { params })),
    onSuccess: () => {
      onDeleted();
      // Not fetched again now, since its page may still be on view.
      void queryClient.invalidateQueries({ queryKey: ["experiment", id], refetchType: "none" });
      queryClient.removeQueries({ queryKey: ["experiments"], type: "inactive" });
      return refreshList();
    },
  });
}

export function useImport(): UseMutationResult<Progress, Error, File> {
  return useMutation({
    mutationFn: (file: File) => unwrap(client.POST("/api/v1/experiments/import", asUpload(file))),
    // A bundle's files become uploads.
    onSuccess: () =>
      Promise.all(
        ["circuits", "zones"].map((name) => queryClient.invalidateQueries({ queryKey: [name] })),
      ),
  });
}

/** Of every experiment, if `ids` is empty. */
export function combinedCsvUrl(ids: string[], level: string): string {
  const query = new URLSearchParams([...ids.map((id) => ["select", id]), ["level", level]]);
  return `/api/v1/results.csv?${query}`;
}
