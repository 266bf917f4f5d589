import { Stack, Table, Text } from "@mantine/core";
import type { ReactNode } from "react";

import { usePaged } from "../components/usePaged";
import { formatBytes, formatNumber } from "../format";
import type { Flight } from "./api";
import { formatOffset } from "./span";
import { directionOf } from "./traffic";

const FLIGHTS_PER_PAGE = 15;
const HEAD = [
  "Direction",
  "Phase",
  "Size",
  "Messages",
  "Sent from (ms)",
  "Sent by (ms)",
  "Read by (ms)",
];

export function FlightsTable({ flights }: { flights: Flight[] }): ReactNode {
  const [rows, pager] = usePaged(flights, FLIGHTS_PER_PAGE);
  const body = rows.map((flight) => [
    directionOf(flight),
    flight.phase,
    formatBytes(flight.bytes),
    formatNumber(flight.messages),
    ...[flight.send_start_ms, flight.send_end_ms, flight.read_ms].map(formatOffset),
  ]);
  return (
    <details>
      <Text component="summary" size="xs">
        Flights as a table
      </Text>
      <Stack gap="xs">
        <div
          className="wide-table"
          role="group"
          aria-label="Flights, which may scroll"
          tabIndex={0}
        >
          <Table
            verticalSpacing={3}
            aria-label="Flights"
            data={{ head: HEAD, body }}
            style={{ whiteSpace: "nowrap" }}
          />
        </div>
        {pager}
      </Stack>
    </details>
  );
}
