import { type UseMutationResult, useQuery, type UseQueryResult } from "@tanstack/react-query";

import { formatNumber } from "../format";
import { client, unwrap } from "./client";
import { asUpload, useChange } from "./mutations";
import { POLL_MS, type Query } from "./queries";
import type { Engine, FileKind, UploadedFile, UploadKind } from "./types";

export const LARGEST_UPLOAD_MIB = 256;

const ENGINE = "/api/v1/engines/{engine_id}";
const SHOWING_ENGINES = ["engines", "catalog"];

export function engineQuery(id: string): Query<Engine> {
  const params = { path: { engine_id: id } };
  return { queryKey: ["engine", id], queryFn: () => unwrap(client.GET(ENGINE, { params })) };
}

/** The kinds' routes differ only in their names, so a circuit's stand for all in the types. */
function routesOf(kind: FileKind) {
  const all = `/api/v1/${kind}s` as "/api/v1/circuits";
  return { all, one: `${all}/{circuit_id}` as const };
}

export function fileQuery(kind: FileKind, id: string): Query<UploadedFile> {
  const params = { path: { circuit_id: id } };
  return {
    queryKey: [kind, id],
    queryFn: () => unwrap(client.GET(routesOf(kind).one, { params })),
  };
}

/** Every version, the newest first. An upload is listed before its request is answered. */
export function useEngines(uploading = false): UseQueryResult<Engine[]> {
  return useQuery({
    queryKey: ["engines"],
    queryFn: async () => (await unwrap(client.GET("/api/v1/engines"))).items,
    refetchInterval: ({ state }) =>
      (uploading || state.data?.some(({ status }) => status === "describing") === true) && POLL_MS,
  });
}

export function useFiles(kind: FileKind): UseQueryResult<UploadedFile[]> {
  return useQuery({
    queryKey: [`${kind}s`],
    queryFn: async () => (await unwrap(client.GET(routesOf(kind).all))).items,
  });
}

export function useUploadEngine(): UseMutationResult<Engine, Error, File> {
  return useChange((file) => unwrap(client.POST("/api/v1/engines", sized(file))), SHOWING_ENGINES);
}

export function useUploadFile(kind: FileKind): UseMutationResult<UploadedFile, Error, File> {
  return useChange((file) => unwrap(client.POST(routesOf(kind).all, sized(file))), [`${kind}s`]);
}

/** The server would break off, which a browser reports as no answer at all. */
function sized(file: File): ReturnType<typeof asUpload> {
  const mib = Math.ceil(file.size / 2 ** 20);
  if (mib <= LARGEST_UPLOAD_MIB) return asUpload(file);
  throw new Error(
    `It has ${formatNumber(mib)} MiB, and an upload may have at most ${LARGEST_UPLOAD_MIB} MiB.`,
  );
}

export function useDeleteUpload(
  kind: UploadKind,
  id: string,
): UseMutationResult<unknown, Error, void> {
  return useChange(
    () =>
      kind === "engine"
        ? unwrap(client.DELETE(ENGINE, { params: { path: { engine_id: id } } }))
        : unwrap(client.DELETE(routesOf(kind).one, { params: { path: { circuit_id: id } } })),
    kind === "engine" ? SHOWING_ENGINES : [`${kind}s`],
  );
}

export function downloadUrl(kind: UploadKind, id: string): string {
  return `/api/v1/${kind}s/${id}/${kind === "engine" ? "archive.tar" : "file"}`;
}
