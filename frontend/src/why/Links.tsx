import { Checkbox, Group, NativeSelect, Stack, Text, Title } from "@mantine/core";
import { type ReactNode, useMemo, useState } from "react";

import { formatNumber } from "../format";
import type { LinkHistory } from "./api";
import { BLUE, GREEN, ORANGE, VERMILION } from "./colors";
import { inPartyOrder } from "./flightFilters";
import type { Frame } from "./frame";
import { Key } from "./Key";
import { LINK_HEIGHT, linkOption } from "./linkOption";
import type { Span } from "./span";
import { TimePlot } from "./TimePlot";
import {
  burstsInWords,
  burstsOf,
  busiestFirst,
  directionOf,
  pairOf,
  stepsOf,
  trafficInWords,
} from "./traffic";

interface Shared {
  frame: Frame;
  rttMs: number | null | undefined;
  onZoom: (span: Span) => void;
}

export function Links({ links, ...shared }: Shared & { links: LinkHistory[] }): ReactNode {
  const ordered = useMemo(() => busiestFirst(links), [links]);
  const pairs = [...new Set(ordered.map(pairOf))];
  const [pair, setPair] = useState(pairs[0]);
  const [toRate, setToRate] = useState(false);
  const { text } = shared.frame.palette;
  const shown = ordered.filter((link) => pairOf(link) === pair);
  // Only the slowest pair's round trip is measured.
  const ownRttMs = pairs.length > 1 ? shown[0]?.rtt_ms : undefined;
  const rttMs = ownRttMs ?? shared.rttMs;
  const measured = pairs.length > 1 ? "The slowest pair's measured" : "The measured";
  const roundTrip = `${ownRttMs == null ? measured : "This pair's"} round trip`;
  if (links.length === 0) {
    return (
      <>
        <Title order={3}>Links</Title>
        <Text size="sm" c="dimmed">
          This run has no link history. Throughput, queue and drops are recorded only for traffic on
          an emulated network.
        </Text>
      </>
    );
  }
  return (
    <Stack gap={6}>
      <Group justify="space-between" gap="xs">
        <Title order={3}>Links</Title>
        <Group>
          <Checkbox
            size="xs"
            label="Scale to the link's rate"
            checked={toRate}
            onChange={(event) => setToRate(event.currentTarget.checked)}
          />
          {pairs.length > 1 && (
            <NativeSelect
              size="xs"
              aria-label="Link shown"
              data={pairs.toSorted(inPartyOrder)}
              value={pair}
              onChange={(event) => setPair(event.currentTarget.value)}
            />
          )}
        </Group>
      </Group>
      <Text size="xs" c="dimmed">
        Bursts that come a round trip apart and double in size are slow start.
        {rttMs ? ` ${roundTrip} is ${formatNumber(rttMs)} ms.` : ""} Sizes are IP bytes, with
        headers, acknowledgements and retransmissions.
      </Text>
      <Key
        entries={[
          ["■", BLUE, "throughput, with each burst's size"],
          ["━", ORANGE, "total so far"],
          ["╌", text, "link's rate, if in scale"],
          ["■", GREEN, "wait in the queue"],
          ["▲", VERMILION, "dropped by a full queue"],
          ["●", text, "dropped by loss"],
        ]}
      />
      {shown.map((link) => (
        <Direction key={link.source} link={link} toRate={toRate} {...shared} rttMs={rttMs} />
      ))}
    </Stack>
  );
}

function Direction(props: Shared & { link: LinkHistory; toRate: boolean }): ReactNode {
  const { link, toRate, frame, rttMs, onZoom } = props;
  const traffic = useMemo(() => {
    const steps = stepsOf(link);
    return { steps, bursts: rttMs ? burstsOf(steps, rttMs) : [], rate: link.bandwidth_mbit };
  }, [link, rttMs]);
  const option = useMemo(() => linkOption(frame, traffic, toRate), [frame, traffic, toRate]);
  return (
    <div>
      <Text size="sm">
        <strong>{directionOf(link)}:</strong> {trafficInWords(traffic.steps, traffic.rate)}
      </Text>
      <TimePlot
        frame={frame}
        option={option}
        height={LINK_HEIGHT}
        description={`Link: ${directionOf(link)}, throughput, queue and drops over time. ${burstsInWords(traffic.bursts)}`}
        onZoom={onZoom}
      />
    </div>
  );
}
