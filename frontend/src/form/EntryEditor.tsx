import {
  ActionIcon,
  Box,
  Button,
  Code,
  Group,
  Stack,
  Text,
  TextInput,
  Tooltip,
} from "@mantine/core";
import { ChevronDown, ChevronRight, CopyPlus, X } from "lucide-react";
import { type ReactNode, useState } from "react";

import type { Problem } from "../api/types";
import { type Entry, writtenParameters } from "./draft";
import { Field, ProblemText, SweepField } from "./fields";
import { KeptFields } from "./KeptFields";
import type { Option } from "./options";
import { problemAt } from "./problems";
import { fileKindOf, isNumeric } from "./schema";
import { inBrief, without } from "./values";

interface Props {
  entry: Entry;
  option: Option;
  /** Another entry has the same option, so its parameters must tell it apart. */
  repeated: boolean;
  problem?: Problem;
  onChange: (entry: Entry) => void;
  onCopy: () => void;
  onRemove: () => void;
}

export function EntryEditor(props: Props): ReactNode {
  const { entry, option, repeated, problem, onChange, onCopy, onRemove } = props;
  const [open, setOpen] = useState(option.needsParameters || repeated);
  const placed = open && option.parameters.some(({ key }) => problemAt(problem, key));
  return (
    <Box role="group" aria-label={option.title} className="entry" py={4}>
      <Group gap="xs" wrap="nowrap">
        <Text size="sm" fw={600} flex="none">
          {option.title}
        </Text>
        <Text size="xs" c="dimmed" flex={1} truncate>
          {summary(entry, option)}
        </Text>
        <Button
          variant="subtle"
          size="compact-xs"
          aria-expanded={open}
          leftSection={open ? <ChevronDown size={14} /> : <ChevronRight size={14} />}
          onClick={() => setOpen(!open)}
        >
          {option.parameters.length > 0 ? "Parameters" : "Label"}
        </Button>
        {option.parameters.length > 0 && (
          <Tooltip label="Add it again, to give it other parameters">
            <ActionIcon variant="subtle" color="gray" aria-label="Add again" onClick={onCopy}>
              <CopyPlus size={15} />
            </ActionIcon>
          </Tooltip>
        )}
        <ActionIcon variant="subtle" color="gray" aria-label="Remove" onClick={onRemove}>
          <X size={15} />
        </ActionIcon>
      </Group>
      <KeptFields fields={entry.kept ?? {}} onChange={(kept) => onChange({ ...entry, kept })} />
      {!placed && <ProblemText problem={problem} />}
      {open && (
        <Stack gap="sm" py="xs" pl="md">
          {option.parameters.some(({ schema }) => isNumeric(schema)) && (
            <Text size="xs" c="dimmed">
              To sweep a number, type a list or a range: <Code>1, 5, 20</Code> or{" "}
              <Code>10..50 by 10</Code> or <Code>1..1000 x10</Code>
            </Text>
          )}
          {option.parameters.map((parameter) => (
            <SweepField
              key={parameter.key}
              parameter={parameter}
              values={entry.sweeps[parameter.key] ?? [""]}
              problem={problemAt(problem, parameter.key)}
              onChange={(values) =>
                onChange({
                  ...entry,
                  sweeps: { ...entry.sweeps, [parameter.key]: values },
                  kept: without(entry.kept ?? {}, parameter.key, parameter.name),
                })
              }
            />
          ))}
          <Field name="label" description="Stands for this choice in tables and charts.">
            <TextInput
              aria-label="label"
              size="xs"
              w={260}
              value={entry.label}
              onChange={(event) => onChange({ ...entry, label: event.currentTarget.value })}
            />
          </Field>
        </Stack>
      )}
    </Box>
  );
}

function summary(entry: Entry, option: Option): string {
  const given = writtenParameters(entry, option);
  const parts = option.parameters
    .filter(({ key, schema }) => key in given && !fileKindOf(schema))
    .map(({ key }) => `${key} = ${inBrief(given[key] ?? null)}`);
  return [entry.label, ...parts].filter(Boolean).join(" · ");
}
