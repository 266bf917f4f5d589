import type { UseMutationResult } from "@tanstack/react-query";

import { client, unwrap } from "./client";
import { useChange } from "./mutations";
import { experimentQuery, queryClient } from "./queries";
import type { SharedKind } from "./types";
import { engineQuery, fileQuery } from "./uploads";

const SHAREABLE_PAGE = /^\/(experiment|engine|circuit|zone)s\/([\w-]+)\/?$/;
const QUERIES = {
  experiment: experimentQuery,
  engine: engineQuery,
  circuit: (id: string) => fileQuery("circuit", id),
  zone: (id: string) => fileQuery("zone", id),
};

export function isShareable(pathname: string): boolean {
  return SHAREABLE_PAGE.test(pathname);
}

/** Scripts cannot see a shared link's cookie, so only trying tells whether there is one. */
export async function canReadAddress(): Promise<boolean> {
  const [, kind, id] = SHAREABLE_PAGE.exec(window.location.pathname) ?? [];
  if (!id) return false;
  return queryClient.ensureQueryData<unknown>(QUERIES[kind as SharedKind](id)).then(
    () => true,
    () => false,
  );
}

/** Sharing gives the whole link, and withdrawing gives null. */
export function useSharing(
  kind: SharedKind,
  id: string,
): UseMutationResult<string | null, Error, "share" | "withdraw"> {
  // The kinds' routes differ only in their names.
  const route = `/api/v1/${kind}s/{engine_id}/share` as "/api/v1/engines/{engine_id}/share";
  const params = { path: { engine_id: id } };
  return useChange(
    async (wish) => {
      if (wish === "share") return wholeLink(await unwrap(client.PUT(route, { params })));
      await unwrap(client.DELETE(route, { params }));
      return null;
    },
    [kind, `${kind}s`],
  );
}

export function wholeLink({ link }: { link: string }): string {
  return window.location.origin + link;
}
