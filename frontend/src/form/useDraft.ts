import { useSessionStorage } from "@mantine/hooks";
import { useMemo } from "react";

import { useSession, viewerOf } from "../api/session";
import { type Draft, firstDraft } from "./draft";
import { draftOf } from "./draftOf";
import type { Options } from "./options";
import { withSetAside } from "./setAside";
import type { Settings } from "./settings";
import { readYaml, type YamlError } from "./specYaml";

/** What a copy is made from. */
export interface Original {
  key: string;
  yaml: string;
}

/** The form's last state, and the YAML typed since then. */
interface Edits {
  draft: Draft;
  yaml?: string;
}

interface DraftState extends Edits {
  /** While there is one, `draft` is from before the YAML was typed. */
  yamlError?: YamlError;
  edited: boolean;
  setDraft: (draft: Draft) => void;
  setYaml: (yaml: string) => void;
  reset: () => void;
}

/** The tab keeps edits through a reload or a sign-in, apart for each user and original. */
export function useDraft(options: Options, settings: Settings, original?: Original): DraftState {
  // A new shape of Edits needs a new key.
  const [edits, setEdits] = useSessionStorage<Edits | null>({
    key: `mpcbed-draft-2 ${viewerOf(useSession())} ${original?.key ?? ""}`,
    defaultValue: null,
    getInitialValueInEffect: false,
  });
  const yaml = edits ? edits.yaml : original?.yaml;
  const reading = useMemo(() => (yaml === undefined ? undefined : readYaml(yaml)), [yaml]);
  const draft = reading?.spec
    ? withSetAside(draftOf(reading.spec, options, settings), edits?.draft, options)
    : (edits?.draft ?? firstDraft(options, settings));
  return {
    draft,
    yaml,
    yamlError: reading?.error,
    edited: edits !== null,
    setDraft: (next) => setEdits({ draft: next }),
    setYaml: (next) => setEdits({ draft, yaml: next }),
    reset: () => setEdits(null),
  };
}
