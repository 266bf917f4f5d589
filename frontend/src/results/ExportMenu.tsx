import { Button, Group, Popover, Stack, Text } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { ChevronDown } from "lucide-react";
import type { ReactNode } from "react";

import type { Experiment } from "../api/types";
import { type ImageFormat, type Picture, savePicture } from "../chart/picture";
import { Failure } from "../components/states";
import { counted } from "../format";
import { exportUrl, fileName, LEVELS, numberRanges } from "./exports";
import type { Measurement } from "./measurements";
import type { TrialTable } from "./useTable";

const IMAGE_FORMATS: ImageFormat[] = ["svg", "png"];

interface Props {
  experiment: Experiment;
  measurement: Measurement;
  table: TrialTable;
  /** By title. Undefined where there is nothing to draw. */
  pictures: Record<string, (() => Picture) | undefined>;
}

interface Offer {
  title: string;
  hint: string;
  formats: { name: string; href?: string; save?: () => void }[];
}

export function ExportMenu({ experiment, measurement, table, pictures }: Props): ReactNode {
  const saving = useMutation({ mutationFn: (save: () => Promise<void>) => save() });
  const { id } = experiment;
  const { rows, baseline } = table;
  const numbers = rows.map(({ number }) => number);
  const latex = {
    trials: numberRanges(numbers),
    measurement: measurement.key,
    ...(baseline && { baseline: baseline.value }),
  };

  const figures = Object.entries(pictures).flatMap(([title, draw]): Offer[] => {
    if (!draw) return [];
    const formats = IMAGE_FORMATS.map((format) => {
      const name = fileName(experiment, `${title}.${format}`);
      const save = (): void => saving.mutate(() => savePicture(draw(), format, name));
      return { name: format.toUpperCase(), save };
    });
    return [{ title, hint: "All of it, on white, with its notes", formats }];
  });
  const tables: Offer[] = [
    {
      title: "Table",
      hint: `${measurement.title}${baseline ? " and ratios" : ""}, in the table's order`,
      formats: [{ name: "LaTeX", href: exportUrl(id, "table.tex", latex) }],
    },
    ...LEVELS.map(({ level, title, rows: hint }) => ({
      title,
      hint,
      formats: ["csv", "json"].map((format) => ({
        name: format.toUpperCase(),
        href: exportUrl(id, `results.${format}`, { level, trials: latex.trials }),
      })),
    })),
  ];
  const bundle: Offer = {
    title: "Bundle",
    hint: "Spec, files, results and artifacts, to import elsewhere",
    formats: [{ name: "ZIP", href: exportUrl(id, "bundle.zip") }],
  };
  return (
    <Popover position="bottom-end" shadow="md" width={380} trapFocus returnFocus>
      <Popover.Target>
        <Button size="xs" rightSection={<ChevronDown size={14} />}>
          Export
        </Button>
      </Popover.Target>
      <Popover.Dropdown>
        <Stack gap="xs">
          <Text size="xs" fw={600}>
            The selection: {counted(rows.length, "trial")}
          </Text>
          {rows.length > 0 && [...figures, ...tables].map(offerLine)}
          <Text size="xs" fw={600} mt={4}>
            The whole experiment
          </Text>
          {offerLine(bundle)}
          {saving.error && <Failure title="Could not export the figure" error={saving.error} />}
        </Stack>
      </Popover.Dropdown>
    </Popover>
  );
}

function offerLine({ title, hint, formats }: Offer): ReactNode {
  return (
    <Group key={title} gap={6} wrap="nowrap">
      <Text size="sm" flex={1}>
        {title}
        <Text span display="block" size="xs" c="dimmed">
          {hint}
        </Text>
      </Text>
      {formats.map(({ name, href, save }) => {
        const look = { size: "compact-xs", variant: "default", w: 52 } as const;
        const label = `${title} as ${name}`;
        return href ? (
          <Button key={name} {...look} aria-label={label} component="a" href={href} download>
            {name}
          </Button>
        ) : (
          <Button key={name} {...look} aria-label={label} onClick={save}>
            {name}
          </Button>
        );
      })}
    </Group>
  );
}
