import { Button, CloseButton, Group, Stack } from "@mantine/core";
import type { ReactNode } from "react";

import type { ValueProps } from "./ValueInput";
import { shownItems } from "./values";

interface Props extends ValueProps {
  itemInput: (item: Omit<ValueProps, "schema">) => ReactNode;
}

export function ListInput({ name, schema, value, onChange, swept, itemInput }: Props): ReactNode {
  const { minItems = 0, maxItems = Infinity } = schema;
  const items = shownItems(value, schema, swept === true);
  return (
    <Stack gap={6} flex={1} miw={0}>
      {items.map((item, index) => (
        <Group key={index} gap={4} wrap="nowrap" align="flex-start">
          {itemInput({
            name: `${name}[${index}]`,
            value: item,
            onChange: (next) => onChange(items.with(index, next)),
          })}
          {items.length > minItems && (
            <CloseButton
              aria-label={`Remove ${name}[${index}]`}
              onClick={() => onChange(items.toSpliced(index, 1))}
            />
          )}
        </Group>
      ))}
      <Button
        variant="default"
        size="xs"
        w="fit-content"
        aria-label={`Add an item to ${name}`}
        disabled={items.length >= maxItems}
        onClick={() => onChange([...items, ""])}
      >
        Add an item
      </Button>
    </Stack>
  );
}
