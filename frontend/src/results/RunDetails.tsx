import { Code, Stack, Table, Text, Title } from "@mantine/core";
import type { ReactNode } from "react";
import { stringify } from "yaml";

import type { Run } from "../api/types";
import { Facts } from "../components/Facts";
import { Section } from "../components/Section";
import { formatBytes, formatInstant } from "../format";
import { labelOfArtifact } from "./Artifacts";
import { withCaveat } from "./caveats";
import { HOST_HEADINGS, hostRows } from "./hosts";
import { measurement, WALL_TIME } from "./measurements";

const NOT_MEASUREMENTS = ["trial", "repetition"];
const PHASE_FIGURES = ["Start (ms)", "Duration (ms)", "Sent", "Received", "Rounds"];

export function RunDetails({ run }: { run: Run }): ReactNode {
  return (
    <Section title={`Run ${run.repetition}`} hint={formatInstant(run.started_at)}>
      <Facts facts={factsOf(run)} />
      {run.phases.length > 0 && <Phases run={run} />}
      <Hosts rows={hostRows(run.provenance)} />
      <Title order={3}>Logs</Title>
      <Logs logs={run.logs} />
      {Object.keys(run.provenance).length > 0 && (
        <>
          <Title order={3}>Provenance</Title>
          <Code block className="wrapped">
            {stringify(run.provenance)}
          </Code>
        </>
      )}
    </Section>
  );
}

function factsOf(run: Run): [string, string][] {
  const facts: [string, string][] = [["Verified", run.verified ? "yes" : "no"]];
  for (const [key, value] of Object.entries({ ...run, ...run.rates })) {
    if (typeof value === "number" && !NOT_MEASUREMENTS.includes(key)) {
      const { title, withUnit } = measurement(key);
      facts.push([title, withCaveat(withUnit(value), run, key)]);
    }
  }
  if (run.timing) facts.push(["Timing", run.timing]);
  if (run.chosen_transport) facts.push(["Chosen transport", run.chosen_transport]);
  if (run.choice_reason) facts.push(["Reason", run.choice_reason]);
  if (run.chosen_plan) facts.push(["Chosen plan", run.chosen_plan]);
  if (run.plan_reason) facts.push(["Reason for the plan", run.plan_reason]);
  if (run.artifacts.length > 0) {
    facts.push(["Artifacts", run.artifacts.map(labelOfArtifact).join(", ")]);
  }
  return facts;
}

function Phases({ run }: { run: Run }): ReactNode {
  const milliseconds = measurement("duration_ms").format;
  return (
    <>
      <Title order={3}>{withCaveat("Phases", run, WALL_TIME)}</Title>
      <div className="wide-table">
        <Table verticalSpacing={3} aria-label="Phases">
          <Table.Thead>
            <Table.Tr>
              <Table.Th>Party</Table.Th>
              <Table.Th>Phase</Table.Th>
              <Table.Th>Kind</Table.Th>
              {PHASE_FIGURES.map((heading) => (
                <Table.Th key={heading} ta="right">
                  {heading}
                </Table.Th>
              ))}
            </Table.Tr>
          </Table.Thead>
          <Table.Tbody>
            {run.phases.map((phase, index) => (
              <Table.Tr key={index}>
                <Table.Td>{phase.party}</Table.Td>
                <Table.Td>{phase.phase}</Table.Td>
                <Table.Td>{phase.kind}</Table.Td>
                <Table.Td className="number">{milliseconds(phase.start_ms)}</Table.Td>
                <Table.Td className="number">{milliseconds(phase.duration_ms)}</Table.Td>
                <Table.Td className="number">
                  {phase.sent_bytes !== null && formatBytes(phase.sent_bytes)}
                </Table.Td>
                <Table.Td className="number">
                  {phase.received_bytes !== null && formatBytes(phase.received_bytes)}
                </Table.Td>
                <Table.Td className="number">{phase.rounds}</Table.Td>
              </Table.Tr>
            ))}
          </Table.Tbody>
        </Table>
      </div>
    </>
  );
}

function Hosts({ rows }: { rows: string[][] }): ReactNode {
  if (rows.length === 0) return null;
  return (
    <>
      <Title order={3}>Hosts</Title>
      <div className="wide-table">
        <Table verticalSpacing={3} aria-label="Hosts" data={{ head: HOST_HEADINGS, body: rows }} />
      </div>
      <Text size="xs" c="dimmed">
        The start instant is corrected for each offset. A party may still have started earlier or
        later than party 0 by its uncertainty.
      </Text>
    </>
  );
}

function Logs({ logs }: { logs: string[] }): ReactNode {
  if (!logs.some(Boolean)) {
    return (
      <Text size="sm" c="dimmed">
        No party wrote to its log.
      </Text>
    );
  }
  return logs.map(
    (log, party) =>
      log && (
        <Stack key={party} gap={2}>
          <Text size="xs" c="dimmed">
            Party {party}
          </Text>
          <Code block className="wrapped">
            {log}
          </Code>
        </Stack>
      ),
  );
}
