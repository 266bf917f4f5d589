import { Box, Button, CloseButton, Flex, Group, Text } from "@mantine/core";
import { Plus } from "lucide-react";
import { type ReactNode, useState } from "react";

import type { Problem } from "../api/types";
import { counted } from "../format";
import { fileKindOf, hasType, isNumeric, type Parameter } from "./schema";
import { ValueInput, type ValueProps } from "./ValueInput";
import { extendedSweep, inBrief, sweepError, type Typed, writtenSweep } from "./values";

const POINTS_SHOWN = 12;

interface FieldProps {
  name: string;
  description?: string;
  required?: boolean;
  problem?: Problem;
  children: ReactNode;
}

/** A name and its explanation, beside the controls and what the server said of them. */
export function Field({ name, description, required, problem, children }: FieldProps): ReactNode {
  return (
    <Flex gap="4px 16px" direction={{ base: "column", xs: "row" }}>
      <Box w={{ xs: "36%" }} flex="none">
        <Text size="sm" fw={500}>
          {name}
          {required && (
            <Text span size="xs" c="dimmed">
              {" "}
              (required)
            </Text>
          )}
        </Text>
        <Text size="xs" c="dimmed">
          {description}
        </Text>
      </Box>
      <Box flex={1} miw={0}>
        <Group gap={6} align="flex-start">
          {children}
        </Group>
        <ProblemText problem={problem} />
      </Box>
    </Flex>
  );
}

export function ProblemText({ problem }: { problem?: Problem }): ReactNode {
  if (!problem) return null;
  return (
    <Text size="xs" mt={4} c="var(--mantine-color-error)" className="users-text">
      {problem.message}
    </Text>
  );
}

interface SweepProps {
  parameter: Parameter;
  values: Typed[];
  onChange: (values: Typed[]) => void;
  problem?: Problem;
  /** The control for one value, if not the schema's own. */
  input?: (props: ValueProps) => ReactNode;
}

/** A box for numbers takes lists and ranges. Any other value has a box of its own. */
export function SweepField(props: SweepProps): ReactNode {
  const { parameter, values, onChange, input = (each) => <ValueInput {...each} /> } = props;
  const { name, schema, required } = parameter;
  const [added, setAdded] = useState<number>();
  const swept = values.length > 1;
  const tall = hasType(schema, "array") || fileKindOf(schema) !== undefined;
  const roomy = isNumeric(schema) && !swept;
  const error = sweepError(values, schema);
  const problem = error ? { place: "", message: error } : props.problem;
  const points = writtenSweep(values, schema);
  const emptyList = hasType(schema, "array") && !swept && points === undefined;

  function extend(): void {
    setAdded(values.length);
    onChange(extendedSweep(values, schema, required));
  }

  return (
    <Field name={name} description={schema.description} required={required} problem={problem}>
      {values.map((value, index) => (
        <Group
          key={index}
          gap={2}
          wrap="nowrap"
          align="flex-start"
          className={tall ? "sweep-block" : undefined}
          flex={roomy ? "0 1 280px" : undefined}
          data-swept={swept || undefined}
        >
          {input({
            name: index === 0 ? name : `${name}, value ${index + 1}`,
            schema,
            value,
            onChange: (next) => onChange(values.with(index, next)),
            swept,
            roomy,
            invalid: problem !== undefined,
            autoFocus: index === added,
          })}
          {swept && <RemoveValueButton {...{ name, index, values, onChange }} />}
        </Group>
      ))}
      {!emptyList && <SweepButton name={name} swept={swept} onClick={extend} />}
      {isNumeric(schema) && !error && Array.isArray(points) && points.length > values.length && (
        <Text size="xs" c="dimmed" w="100%">
          {pointsText(points)}
        </Text>
      )}
    </Field>
  );
}

export function SweepButton(props: {
  name: string;
  swept: boolean;
  onClick: () => void;
}): ReactNode {
  return (
    <Button
      variant="subtle"
      size="xs"
      px={6}
      w="fit-content"
      leftSection={<Plus size={13} />}
      styles={{ section: { marginInlineEnd: 4 } }}
      aria-label={`Sweep ${props.name}: add a value`}
      onClick={props.onClick}
    >
      {props.swept ? "Value" : "Sweep"}
    </Button>
  );
}

interface RemovalProps extends Pick<SweepProps, "values" | "onChange"> {
  name: string;
  index: number;
}

export function RemoveValueButton({ name, index, values, onChange }: RemovalProps): ReactNode {
  return (
    <CloseButton
      aria-label={`Remove value ${index + 1} of ${name}`}
      onClick={() => onChange(values.toSpliced(index, 1))}
    />
  );
}

function pointsText(points: Typed[]): string {
  const all = points.map(inBrief);
  const shown =
    all.length > POINTS_SHOWN ? [...all.slice(0, POINTS_SHOWN - 2), "…", all.at(-1)] : all;
  return `${counted(all.length, "value")}: ${shown.join(", ")}`;
}
