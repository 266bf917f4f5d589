import { Group, NativeSelect, Stack, Text } from "@mantine/core";
import { type ReactNode, useMemo, useState } from "react";

import { counted, formatNumber } from "../format";
import type { Timeline } from "./api";
import { KIND_COLORS } from "./colors";
import { FlightsTable } from "./FlightsTable";
import { EVERY_FLIGHT, filterGroups, firstFilter, passes } from "./flightFilters";
import type { Frame } from "./frame";
import { Key, type KeyEntry } from "./Key";
import { lanesHeight, lanesOption } from "./lanesOption";
import { PhaseButtons } from "./PhaseButtons";
import { wholePhases } from "./phases";
import type { Span } from "./span";
import { TimePlot } from "./TimePlot";

interface Props {
  timeline: Timeline;
  frame: Frame;
  onZoom: (span: Span) => void;
}

export function Lanes({ timeline, frame, onZoom }: Props): ReactNode {
  const { parties, phases, phases_left_out: leftOut } = timeline;
  const [filter, setFilter] = useState(() => firstFilter(timeline));
  const flights = useMemo(
    () => timeline.flights.filter((each) => passes(each, filter)),
    [timeline, filter],
  );
  const option = useMemo(
    () => lanesOption(frame, parties, phases, flights),
    [frame, parties, phases, flights],
  );
  const merged = flights.filter((flight) => flight.messages > 1);
  const messages = merged.reduce((sum, flight) => sum + flight.messages, 0);
  const kinds = [...new Set(phases.map((phase) => phase.kind))];
  const entries = kinds.map((kind): KeyEntry => ["■", KIND_COLORS[kind], `${kind} phase`]);
  entries.push([
    "─●",
    frame.palette.text,
    `flight, from its sending until its last byte was read${parties > 2 ? ", in its sender's colour" : ""}`,
  ]);
  if (merged.length > 0) {
    const meaning = `${formatNumber(messages)} messages merged into ${counted(merged.length, "flight")}`;
    entries.push(["╌●", frame.palette.text, meaning]);
  }
  return (
    <Stack gap={6}>
      <Group justify="space-between" gap="xs">
        <PhaseButtons phases={[...wholePhases(phases).values()]} onZoom={onZoom} />
        {parties > 2 && (
          <Group gap="xs" ml="auto">
            {filter !== EVERY_FLIGHT && (
              <Text size="xs" c="dimmed">
                {formatNumber(flights.length)} of {counted(timeline.flights.length, "flight")}
              </Text>
            )}
            <NativeSelect
              size="xs"
              aria-label="Flights shown"
              data={[EVERY_FLIGHT, ...filterGroups(timeline.flights)]}
              value={filter}
              onChange={(event) => setFilter(event.currentTarget.value)}
            />
          </Group>
        )}
      </Group>
      <TimePlot
        frame={frame}
        option={option}
        height={lanesHeight(parties)}
        description={`Timeline: the phases of ${parties} parties, and ${counted(flights.length, "flight")} between them. The tables of flights and phases hold the same.`}
        onZoom={onZoom}
      />
      <Key entries={entries} />
      {leftOut > 0 && (
        <Text size="xs" c="dimmed">
          The lanes leave out {counted(leftOut, "short phase")}, to keep the timeline small.
        </Text>
      )}
      <FlightsTable flights={flights} />
    </Stack>
  );
}
