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
import { type ReactNode, useRef, useState } from "react";

import type { Problem } from "../api/types";
import { type Entry, isLinks, writtenParameters } from "./draft";
import { asCustomNetwork } from "./emulation";
import { Field, ProblemText, SweepField } from "./fields";
import { KeptFields } from "./KeptFields";
import { LINKS } from "./links";
import { LinksField } from "./LinksField";
import type { Option } from "./options";
import type { Parties } from "./parties";
import { PlacesInput } from "./PlacesInput";
import { problemAt } from "./problems";
import { fileKindOf, isNumeric, type Parameter } from "./schema";
import { inBrief, type Typed, without } from "./values";

interface Props {
  entry: Entry;
  option: Option;
  parties: Parties;
  /** Another entry has the same option, so its parameters must tell it apart. */
  repeated: boolean;
  problem?: Problem;
  onChange: (entry: Entry) => void;
  onCopy: () => void;
  onRemove: () => void;
}

export function EntryEditor(props: Props): ReactNode {
  const { entry, option, parties, repeated, problem, onChange, onCopy, onRemove } = props;
  const [open, setOpen] = useState(option.needsParameters || repeated);
  const toggle = useRef<HTMLButtonElement>(null);
  // An empty matrix beside links that are kept as written would be untrue, and replace them.
  const linksKept = LINKS in (entry.kept ?? {});
  const editable = option.parameters.filter((each) => !(linksKept && isLinks(each, option)));
  const placed = open && editable.some(({ key }) => problemAt(problem, key));
  const maxParties = option.emulation?.maxParties ?? Infinity;

  function extend(): void {
    onChange(asCustomNetwork(entry, option));
    setOpen(true);
    toggle.current?.focus();
  }

  function fieldOf(parameter: Parameter): ReactNode {
    const { key, name, schema } = parameter;
    const field = {
      problem: problemAt(problem, key),
      onChange: (values: Typed[]) =>
        onChange({
          ...entry,
          sweeps: { ...entry.sweeps, [key]: values },
          kept: without(entry.kept ?? {}, key, name),
        }),
    };
    if (isLinks(parameter, option)) {
      return <LinksField key={key} {...{ entry, option, parties }} {...field} />;
    }
    return (
      <SweepField
        key={key}
        parameter={parameter}
        values={entry.sweeps[key] ?? [""]}
        input={schema.perParty && ((each) => <PlacesInput {...each} parties={parties} />)}
        {...field}
      />
    );
  }

  return (
    <Box role="group" aria-label={option.title} className="entry" py={4}>
      <Group gap="xs" wrap="nowrap">
        <Text size="sm" fw={600} flex="none">
          {option.title}
        </Text>
        <Text size="xs" c="dimmed" flex={1} truncate>
          {summary(entry, option, parties)}
        </Text>
        <Button
          ref={toggle}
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
      {parties.most > maxParties && (
        <Group gap="0 8px" pb={4}>
          <Text size="xs" className="obstacle">
            {option.title} joins at most {maxParties} parties, so trials with more are left out.
          </Text>
          {!linksKept && (
            <Button variant="default" size="compact-xs" onClick={extend}>
              Extend it to {parties.most} parties
            </Button>
          )}
        </Group>
      )}
      {!placed && <ProblemText problem={problem} />}
      {open && (
        <Stack gap="sm" py="xs" pl="md">
          {option.parameters.some(({ schema }) => isNumeric(schema)) && (
            <Text size="xs" c="dimmed">
              To sweep a number, type a list or a range: <Code>1, 5, 20</Code> or{" "}
              <Code>10..50 by 10</Code> or <Code>1..1000 x10</Code>
            </Text>
          )}
          {editable.map(fieldOf)}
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

function summary(entry: Entry, option: Option, parties: Parties): string {
  const given = writtenParameters(entry, option, parties);
  const parts = option.parameters
    .filter(({ key, schema }) => key in given && !fileKindOf(schema))
    .map(({ key }) => `${key} = ${inBrief(given[key] ?? null)}`);
  return [entry.label, ...parts].filter(Boolean).join(" · ");
}
