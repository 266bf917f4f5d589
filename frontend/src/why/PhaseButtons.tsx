import { Button, Group, Text } from "@mantine/core";
import type { ReactNode } from "react";

import { formatNumber } from "../format";
import { keyOf, type WholePhase } from "./phases";
import { type Span, zoomed } from "./span";

// A little of its neighbours shows where a phase begins and ends.
const WITH_MARGIN = 0.92;

interface Props {
  phases: WholePhase[];
  onZoom: (span: Span) => void;
}

/** They name the phases that are too short to have a label in the lanes, or to drag across. */
export function PhaseButtons({ phases, onZoom }: Props): ReactNode {
  return (
    <Group gap={4} role="group" aria-label="Zoom to a phase">
      <Text size="xs" c="dimmed" mr={4}>
        Zoom to
      </Text>
      {phases.map((phase) => (
        <Button
          key={keyOf(phase)}
          variant="default"
          size="compact-xs"
          h={24}
          maw="100%"
          fw={400}
          title={`${keyOf(phase)}, with the most time that a party spent in it`}
          bd={`1px solid ${phase.color}`}
          bg={`color-mix(in srgb, ${phase.color} ${100 * phase.opacity}%, transparent)`}
          onClick={() => onZoom(zoomed(phase.span, WITH_MARGIN))}
        >
          {phase.name}: {formatNumber(phase.longestMs)} ms
        </Button>
      ))}
    </Group>
  );
}
