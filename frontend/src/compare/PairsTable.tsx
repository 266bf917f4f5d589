import { Badge, Table, Text } from "@mantine/core";
import type { ReactNode } from "react";

import type { Experiment } from "../api/types";
import { usePaged } from "../components/usePaged";
import { NOT_MEASURED } from "../format";
import type { Measurement } from "../results/measurements";
import type { Pair } from "./api";
import type { RatioScale } from "./forest";
import { ForestAxis, ForestRow } from "./ForestMarks";
import { SideCell } from "./SideCell";
import { colouredAs, formatRatio, verdictInWords, VERDICTS } from "./wording";

const PAIRS_PER_PAGE = 50;

interface Props {
  pairs: Pair[];
  shown: Measurement;
  experiments: Experiment[];
  scale: RatioScale;
  shorten: (title: string) => string;
  /** Then it is named above the table alone. */
  oneBaseline: boolean;
  /** Whether a warning is about every pair, and so is told above the table alone. */
  isShared: (warning: string) => boolean;
}

export function PairsTable(props: Props): ReactNode {
  const { pairs, shown, experiments, scale, shorten, oneBaseline, isShared } = props;
  const [rows, pager] = usePaged(pairs, PAIRS_PER_PAGE);
  return (
    <>
      <div className="wide-table">
        <Table verticalSpacing={4} horizontalSpacing={8} aria-label="Pairs">
          <Table.Thead>
            <Table.Tr>
              <Table.Th miw={130}>Trial</Table.Th>
              <Table.Th ta="right">Baseline</Table.Th>
              <Table.Th ta="right">Candidate</Table.Th>
              <Table.Th ta="right">Ratio</Table.Th>
              <Table.Th className="forest-cell" ta="center">
                Candidate ÷ baseline
                <ForestAxis scale={scale} />
              </Table.Th>
              <Table.Th pl="md">Verdict</Table.Th>
            </Table.Tr>
          </Table.Thead>
          <Table.Tbody>
            {rows.map((pair) => (
              <Table.Tr key={pair.candidate.trial}>
                <Table.Td className="users-text" miw={175}>
                  {shorten(pair.candidate.title)}
                  {!oneBaseline && pair.baseline.title !== pair.candidate.title && (
                    <Text size="xs" c="dimmed">
                      against {shorten(pair.baseline.title)}
                    </Text>
                  )}
                  {pair.warnings
                    .filter((warning) => !isShared(warning))
                    .map((warning) => (
                      <Text key={warning} size="xs" className="compare-caution">
                        {warning}
                      </Text>
                    ))}
                </Table.Td>
                <SideCell side={pair.baseline} shown={shown} experiments={experiments} />
                <SideCell side={pair.candidate} shown={shown} experiments={experiments} />
                <Table.Td className="number">
                  {pair.ratio === null ? NOT_MEASURED : formatRatio(pair.ratio)}
                  {pair.ci_low !== null && pair.ci_high !== null && (
                    <Text size="xs" c="dimmed">
                      {formatRatio(pair.ci_low)} – {formatRatio(pair.ci_high)}
                    </Text>
                  )}
                </Table.Td>
                <Table.Td className="forest-cell">
                  <ForestRow pair={pair} scale={scale} measurement={shown.key} />
                </Table.Td>
                <Table.Td>
                  <Badge
                    color={VERDICTS[colouredAs(pair.verdict, shown.key)].color}
                    c="var(--mantine-color-text)"
                  >
                    {verdictInWords(pair)}
                  </Badge>
                </Table.Td>
              </Table.Tr>
            ))}
          </Table.Tbody>
        </Table>
      </div>
      {pager}
    </>
  );
}
