import { Alert, Button, Group, Stack, Tabs, Text } from "@mantine/core";
import { useDebouncedValue } from "@mantine/hooks";
import { type ReactNode, useMemo } from "react";

import { hasStatus } from "../api/client";
import { usePreview, useSubmit } from "../api/specs";
import type { Catalog } from "../api/types";
import { useSearchParameter } from "../useSearchParameter";
import { chosen, emptyAxes, specOf, sweepProblem } from "./draft";
import { DraftEditor } from "./DraftEditor";
import { optionsOf } from "./options";
import { PreviewPanel } from "./PreviewPanel";
import type { Schema } from "./schema";
import { networksSetAside } from "./setAside";
import { settingsOf } from "./settings";
import { lineOf, setAsideComment, yamlOf } from "./specYaml";
import { type Original, useDraft } from "./useDraft";
import { YamlEditor } from "./YamlEditor";

const PREVIEW_DELAY_MS = 300;

interface Props {
  catalog: Catalog;
  specSchema: Schema;
  original?: Original;
}

export function ExperimentForm({ catalog, specSchema, original }: Props): ReactNode {
  const settings = useMemo(() => settingsOf(specSchema), [specSchema]);
  const options = useMemo(() => optionsOf(catalog), [catalog]);
  const { draft, yaml, yamlError, ...edit } = useDraft(options, settings, original);
  const [view, setView] = useSearchParameter("view");
  const asYaml = view === "yaml";

  // What is sent is what is on view.
  const fields = specOf(draft, options);
  const spec = asYaml
    ? (yaml ?? yamlOf(fields) + setAsideComment(networksSetAside(draft, options)))
    : JSON.stringify(fields);
  const format = asYaml ? "application/yaml" : "application/json";
  const missing = asYaml || yamlError ? [] : emptyAxes(draft, options);
  const ownProblem = yamlError
    ? { place: `line ${yamlError.line}`, message: yamlError.message }
    : asYaml
      ? undefined
      : sweepProblem(draft, options);
  const complete = missing.length === 0 && !ownProblem;

  const [settled] = useDebouncedValue(spec, PREVIEW_DELAY_MS);
  const preview = usePreview(settled, format, complete && settled === spec);
  // The next copy starts from its original again.
  const submit = useSubmit(format, original && edit.reset);
  // A place counts entries, so it holds only for the spec that was sent.
  const problem =
    ownProblem ??
    (settled === spec && hasStatus(preview.error, 422) ? preview.error.problems[0] : undefined);
  const line = asYaml && problem ? lineOf(spec, problem.place) : undefined;

  return (
    <div className="form-layout">
      <Tabs
        value={asYaml ? "yaml" : "form"}
        keepMounted={false}
        onChange={(next) => setView(next === "yaml" ? next : null)}
      >
        <Group gap="xs" mb="md" wrap="nowrap">
          <Tabs.List flex={1} aria-label="View">
            <Tabs.Tab value="form">Form</Tabs.Tab>
            <Tabs.Tab value="yaml">YAML</Tabs.Tab>
          </Tabs.List>
          <Button variant="default" size="xs" disabled={!edit.edited} onClick={edit.reset}>
            {original ? "Discard the changes" : "Reset the form"}
          </Button>
        </Group>
        <Tabs.Panel value="yaml">
          <YamlEditor
            text={spec}
            error={problem && line ? { line, message: problem.message } : undefined}
            onChange={edit.setYaml}
          />
        </Tabs.Panel>
        <Tabs.Panel value="form">
          {yamlError ? (
            <BrokenYaml onMend={() => setView("yaml")} onDiscard={() => edit.setDraft(draft)} />
          ) : (
            <Stack>
              <DraftEditor {...{ draft, options, settings, problem }} onChange={edit.setDraft} />
            </Stack>
          )}
        </Tabs.Panel>
      </Tabs>
      <PreviewPanel
        emptyAxes={missing}
        plan={preview.data}
        ownProblem={ownProblem}
        previewError={preview.error}
        submitError={submit.variables === spec ? submit.error : null}
        outdated={complete && (settled !== spec || preview.isFetching)}
        mayCostMoney={chosen(draft.networks, options.networks).some(([, it]) => it.costsMoney)}
        submitting={submit.isPending}
        onRun={() => submit.mutate(spec)}
        onRetry={preview.refetch}
      />
    </div>
  );
}

/** It stands in for the form, where any edit would overwrite the YAML. */
function BrokenYaml(props: { onMend: () => void; onDiscard: () => void }): ReactNode {
  return (
    <Alert color="yellow" title="The YAML has an error">
      <Text size="sm">The form cannot show it until it is mended. What you typed is kept.</Text>
      <Group gap="xs" mt="xs">
        <Button size="xs" onClick={props.onMend}>
          Back to the YAML
        </Button>
        <Button size="xs" variant="default" onClick={props.onDiscard}>
          Go back to its last valid state
        </Button>
      </Group>
    </Alert>
  );
}
