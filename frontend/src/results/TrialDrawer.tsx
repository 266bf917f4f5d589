import { Anchor, Drawer, Group, NativeSelect, Stack, Text } from "@mantine/core";
import { type ReactNode, useState } from "react";
import { Link } from "react-router";

import { useRuns } from "../api/queries";
import type { Run, TrialResult } from "../api/types";
import { Facts } from "../components/Facts";
import { Section } from "../components/Section";
import { Failure, Loading, Notices } from "../components/states";
import { RunStatuses } from "../components/statuses";
import { counted } from "../format";
import { useSearchParameter } from "../useSearchParameter";
import { medianRun } from "../why/medianRun";
import { RunsTable } from "../why/RunsTable";
import { Why } from "../why/Why";
import { Artifacts } from "./Artifacts";
import { inFull } from "./axes";
import { withCaveat } from "./caveats";
import { measurement, WALL_TIME } from "./measurements";
import { RunDetails } from "./RunDetails";

interface Props {
  experimentId: string;
  trial: TrialResult;
  readOnly: boolean;
  onClose: () => void;
}

export function TrialDrawer({ experimentId, trial, readOnly, onClose }: Props): ReactNode {
  const { data: runs, error, isPending, refetch } = useRuns(experimentId, trial);
  const [, setRun] = useSearchParameter("run");

  function close(): void {
    setRun(null);
    onClose();
  }

  return (
    <Drawer
      opened
      position="right"
      size={1240}
      title={`Trial ${trial.number}`}
      styles={{ title: { fontWeight: 600, fontSize: "1.15rem" } }}
      closeButtonProps={{ "aria-label": "Close" }}
      onClose={close}
    >
      <Stack>
        <Group justify="space-between" align="flex-start" wrap="nowrap">
          <Facts facts={factsOf(trial)} />
          {!readOnly && (
            <Anchor
              component={Link}
              to={`/compare?baseline=${experimentId}:${trial.number}`}
              size="sm"
              flex="none"
            >
              Compare with…
            </Anchor>
          )}
        </Group>
        {error && <Failure title="Could not load the runs" error={error} retry={refetch} />}
        {isPending && <Loading what="the runs" />}
        {runs?.length === 0 && <Text c="dimmed">No run of this trial has finished.</Text>}
        {runs && runs.length > 0 && <Runs experimentId={experimentId} trial={trial} runs={runs} />}
      </Stack>
    </Drawer>
  );
}

function factsOf(trial: TrialResult): [string, string][] {
  const encrypted = trial.encrypted ?? trial.summary.encrypted;
  return [
    ["Protocol", inFull(trial.protocol)],
    ["Workload", inFull(trial.workload)],
    ["Transport", inFull(trial.transport)],
    ["Network", inFull(trial.network)],
    ["Connection", trial.connection],
    ["Parties", String(trial.parties)],
    ["Security", trial.security_model ?? "not stated"],
    ["Encrypted", encrypted === null ? "not stated" : encrypted ? "yes" : "no"],
    ["Engine", `${trial.engine} ${trial.engine_digest.slice(0, 12)}`],
    ["Trial key", trial.key],
  ];
}

function Runs({
  experimentId,
  trial,
  runs,
}: Pick<Props, "experimentId" | "trial"> & { runs: Run[] }): ReactNode {
  const [picked, setPicked] = useSearchParameter("run");
  const median = medianRun(runs, trial.summary.median_ms);
  // Kept, so that the view does not change under its reader while more runs arrive.
  const [first] = useState(() => String((median ?? runs[0]!).repetition));
  const find = (wanted: string | null) => runs.find((run) => String(run.repetition) === wanted);
  const shown = find(picked) ?? find(first) ?? runs[0]!;
  const missing = picked !== null && !find(picked);
  const picker = (
    <Group gap="xs">
      <RunStatuses counts={trial.summary.statuses} />
      <NativeSelect
        size="xs"
        aria-label="Run shown"
        data={runs.map((run) => ({
          value: String(run.repetition),
          label: labelOf(run, run === median),
        }))}
        value={String(shown.repetition)}
        onChange={(event) => setPicked(event.currentTarget.value)}
      />
    </Group>
  );
  return (
    <>
      <Notices
        title="No such run"
        color="yellow"
        texts={
          missing ? [`This trial has no run ${picked}, so run ${shown.repetition} is shown.`] : []
        }
      />
      <Artifacts experimentId={experimentId} run={shown} />
      <Section title="Why" hint={`Run ${shown.repetition}`} controls={picker}>
        <Notices title="Error" color="red" texts={shown.error ? [shown.error] : []} />
        <Notices title="Warnings" color="yellow" texts={shown.warnings} />
        <Why key={shown.repetition} experimentId={experimentId} run={shown} />
      </Section>
      <Section title="All runs">
        <RunsTable runs={runs} shown={shown} onPick={(run) => setPicked(String(run))} />
      </Section>
      <RunDetails run={shown} />
    </>
  );
}

function labelOf(run: Run, isMedian: boolean): string {
  const { repetition, status, wall_ms, warnings } = run;
  const notes = [
    typeof wall_ms === "number" &&
      withCaveat(measurement(WALL_TIME).withUnit(wall_ms), run, WALL_TIME),
    isMedian && "median",
    status !== "ok" && status,
    warnings.length > 0 && counted(warnings.length, "warning"),
  ];
  return `Run ${repetition}: ${notes.filter(Boolean).join(", ")}`;
}
