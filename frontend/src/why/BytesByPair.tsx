import { Stack, Table, Text, Title } from "@mantine/core";
import type { CSSProperties, ReactNode } from "react";

import { formatBytes } from "../format";
import { BLUE } from "./colors";

// Text on the darkest cell still has its contrast, in both themes.
const DARKEST_PERCENT = 45;

const sum = (numbers: number[]): number => numbers.reduce((total, each) => total + each, 0);

export function BytesByPair({ bytes }: { bytes: number[][] }): ReactNode {
  // Of two parties, the totals would repeat the cells.
  const many = bytes.length > 2;
  const most = Math.max(1, ...bytes.flat());
  const received = bytes.map((_, target) => sum(bytes.map((row) => row[target]!)));
  const shade = (sent: number): CSSProperties => ({
    background: `color-mix(in srgb, ${BLUE} ${(DARKEST_PERCENT * sent) / most}%, transparent)`,
  });
  return (
    <Stack gap={6}>
      <Title order={3}>Payload per pair</Title>
      <div
        className="wide-table why-pairs"
        role="group"
        aria-label="Payload per pair, which may scroll"
        tabIndex={0}
      >
        <Table
          verticalSpacing={1}
          horizontalSpacing="min(8px, 0.8vw)"
          aria-label="Payload per pair"
        >
          <Table.Thead>
            <Table.Tr>
              <Table.Th pl={0}>From</Table.Th>
              {bytes.map((_, target) => (
                <Table.Th key={target} ta="right">
                  To {target}
                </Table.Th>
              ))}
              {many && <Table.Th ta="right">Sent</Table.Th>}
            </Table.Tr>
          </Table.Thead>
          <Table.Tbody>
            {bytes.map((row, source) => (
              <Table.Tr key={source}>
                <Table.Th scope="row" fw={400} pl={0}>
                  Party {source}
                </Table.Th>
                {row.map((sent, target) => (
                  <Table.Td
                    key={target}
                    className="number"
                    c={sent === 0 ? "dimmed" : undefined}
                    style={many ? shade(sent) : undefined}
                  >
                    {source !== target && formatBytes(sent)}
                  </Table.Td>
                ))}
                {many && <Total bytes={sum(row)} />}
              </Table.Tr>
            ))}
            {many && (
              <Table.Tr>
                <Table.Th scope="row" pl={0}>
                  Received
                </Table.Th>
                {[...received, sum(received)].map((total, column) => (
                  <Total key={column} bytes={total} />
                ))}
              </Table.Tr>
            )}
          </Table.Tbody>
        </Table>
      </div>
      {many && (
        <Text size="xs" c="dimmed">
          A cell's colour grows with its bytes.
        </Text>
      )}
    </Stack>
  );
}

function Total({ bytes }: { bytes: number }): ReactNode {
  return (
    <Table.Td className="number" fw={600}>
      {formatBytes(bytes)}
    </Table.Td>
  );
}
