import {
  ActionIcon,
  Autocomplete,
  NativeSelect,
  SimpleGrid,
  Text,
  TextInput,
  Tooltip,
} from "@mantine/core";
import { CircleSlash2 } from "lucide-react";
import type { ReactNode } from "react";

import { formatValue } from "../format";
import { FileInput } from "./FileInput";
import { ListInput } from "./ListInput";
import { fileKindOf, hasType, isNumeric, parametersOf, type Schema, wordsOf } from "./schema";
import { isMapping, isNullable, type Typed } from "./values";

const NONE = "none";

export interface ValueProps {
  /** The control's accessible name. */
  name: string;
  schema: Schema;
  value: Typed;
  onChange: (value: Typed) => void;
  /** One of a sweep's values, where a blank is skipped and does not mean the default. */
  swept?: boolean;
  /** It takes a whole list or range. */
  roomy?: boolean;
  /** What a blank means, if not the schema's default. */
  blank?: string;
  invalid?: boolean;
  autoFocus?: boolean;
}

/** The control for one value of any schema. */
export function ValueInput(props: ValueProps): ReactNode {
  const { schema, value } = props;
  const kind = fileKindOf(schema);
  if (kind) {
    const id = typeof value === "string" || value === null ? value : "";
    return <FileInput {...props} kind={kind} value={id} offersNone={offersNone(props)} />;
  }
  if (hasType(schema, "array")) {
    const items = schema.items ?? {};
    return <ListInput {...props} itemInput={(item) => <ValueInput {...item} schema={items} />} />;
  }
  if (hasType(schema, "object")) return <MappingInput {...props} />;
  if (wordsOf(schema)) return <ChoiceInput {...props} />;
  return <TextValueInput {...props} />;
}

function blankMeans({ schema, swept, blank }: ValueProps): string {
  if (blank) return blank;
  if (swept) return "";
  return schema.default === undefined || schema.default === null ? "" : formatValue(schema.default);
}

function offersNone({ schema, swept }: ValueProps): boolean {
  return isNullable(schema) && (swept === true || (schema.default ?? null) !== null);
}

function TextValueInput(props: ValueProps): ReactNode {
  const { name, schema, value, onChange, invalid, autoFocus } = props;
  const common = {
    "aria-label": name,
    size: "xs",
    flex: isNumeric(schema) && !props.roomy ? "0 1 120px" : "1 1 160px",
    value: typeof value === "string" ? value : "",
    placeholder: value === null ? NONE : blankMeans(props),
    error: invalid,
    autoFocus,
    autoComplete: "off",
    spellCheck: false,
    rightSectionPointerEvents: "all" as const,
    rightSection: offersNone(props) && (
      <Tooltip label="No value at all">
        <ActionIcon
          size="sm"
          color="gray"
          variant={value === null ? "light" : "transparent"}
          aria-label={`No value for ${name}`}
          aria-pressed={value === null}
          onClick={() => onChange(value === null ? "" : null)}
        >
          <CircleSlash2 size={13} />
        </ActionIcon>
      </Tooltip>
    ),
  };
  return schema.examples ? (
    <Autocomplete
      {...common}
      data={schema.examples.map(formatValue)}
      filter={({ options }) => options}
      onChange={onChange}
    />
  ) : (
    <TextInput {...common} onChange={(event) => onChange(event.currentTarget.value)} />
  );
}

function ChoiceInput(props: ValueProps): ReactNode {
  const { name, schema, value, onChange, invalid, autoFocus } = props;
  const words = wordsOf(schema) ?? [];
  const choices: Typed[] = ["", ...words, ...(offersNone(props) ? [null] : [])];
  const blank = blankMeans(props);
  const labels = [
    props.blank ?? (blank && `${blank} (default)`),
    ...(schema.enumTitles ?? words),
    NONE,
  ];
  return (
    <NativeSelect
      aria-label={name}
      size="xs"
      miw={120}
      error={invalid}
      autoFocus={autoFocus}
      data={choices.map((_, index) => ({ value: String(index), label: labels[index] ?? "" }))}
      value={String(choices.indexOf(value))}
      onChange={(event) => onChange(choices[event.currentTarget.selectedIndex] ?? null)}
    />
  );
}

function MappingInput({ name, schema, value, onChange }: ValueProps): ReactNode {
  const fields = isMapping(value) ? value : {};
  return (
    <SimpleGrid minColWidth={100} spacing={6} verticalSpacing={2} flex={1} className="mapping">
      {parametersOf(schema).map((field) => (
        <div key={field.key} title={field.schema.description}>
          <Text size="xs" c="dimmed" aria-hidden>
            {field.name}
            {field.required && " *"}
          </Text>
          <ValueInput
            name={`${name}.${field.name}`}
            schema={field.schema}
            value={field.key in fields ? (fields[field.key] ?? null) : ""}
            onChange={(next) => onChange({ ...fields, [field.key]: next })}
          />
        </div>
      ))}
    </SimpleGrid>
  );
}
