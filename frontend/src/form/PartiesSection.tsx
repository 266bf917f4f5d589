import { Table } from "@mantine/core";
import type { ReactNode } from "react";

import type { Problem } from "../api/types";
import { Section } from "../components/Section";
import { SweepField } from "./fields";
import { type Option, partiesText } from "./options";
import { countsFor, countsIn, numbersText } from "./parties";
import type { Parameter } from "./schema";
import type { Typed } from "./values";

interface Props {
  parameter: Parameter;
  /** The chosen ones. */
  protocols: Option[];
  values: Typed[];
  problem?: Problem;
  onChange: (values: Typed[]) => void;
}

export function PartiesSection({ protocols, ...field }: Props): ReactNode {
  const known = [...new Set(protocols)].filter((option) => option.protocol);
  const alike = Map.groupBy(known, (option) => partiesText(option.protocol!));
  const counts = countsIn(field.values);
  return (
    <Section title="Parties" hint="How many compute. To sweep, type 3, 5, 9 or 2..5.">
      <SweepField {...field} />
      {alike.size > 0 && (
        <Table verticalSpacing={3} fz="xs" aria-label="Parties of each protocol">
          <Table.Thead>
            <Table.Tr>
              <Table.Th pl={0} w="36%">
                Protocol
              </Table.Th>
              <Table.Th>Allows</Table.Th>
              <Table.Th>Runs with</Table.Th>
            </Table.Tr>
          </Table.Thead>
          <Table.Tbody>
            {[...alike].map(([allowed, options]) => {
              const { taken, leftOut } = countsFor(options[0]!.protocol!, counts);
              return (
                <Table.Tr key={allowed}>
                  <Table.Th scope="row" fw={400} pl={0} className="users-text">
                    {options.map((option) => option.title).join(", ")}
                  </Table.Th>
                  <Table.Td>{allowed}</Table.Td>
                  <Table.Td>
                    {numbersText(taken) || "none"}
                    {leftOut.length > 0 && (
                      <span className="obstacle"> (left out with {numbersText(leftOut)})</span>
                    )}
                  </Table.Td>
                </Table.Tr>
              );
            })}
          </Table.Tbody>
        </Table>
      )}
    </Section>
  );
}
