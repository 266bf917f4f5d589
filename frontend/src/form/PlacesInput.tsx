import { Button, Group, Stack, Text } from "@mantine/core";
import type { ReactNode } from "react";

import { type Parties, partiesNamed } from "./parties";
import { placesOf, withPlace } from "./places";
import { ValueInput, type ValueProps } from "./ValueInput";

/** A host or region for each party. */
export function PlacesInput(props: ValueProps & { parties: Parties }): ReactNode {
  const { name, schema, value, onChange, swept, parties } = props;
  const places = placesOf(value, schema, parties, swept);
  const { rows, setAside, firstServesAll, missing } = places;
  const unused = [...rows, ...setAside].flatMap((place, party) =>
    party >= parties.most && place !== "" ? [party] : [],
  );
  return (
    <Stack gap={6} flex={1} miw={0}>
      {rows.map((place, party) => (
        <Group key={party} gap={4} wrap="nowrap">
          <Text size="xs" c="dimmed" miw={52} flex="none" aria-hidden>
            party {party}
          </Text>
          <ValueInput
            name={`${name}, party ${party}`}
            schema={schema.items ?? {}}
            value={place}
            blank={firstServesAll && party > 0 ? "as party 0" : undefined}
            invalid={missing.includes(party)}
            autoFocus={props.autoFocus && party === 0}
            onChange={(next) => onChange(withPlace(places, party, next))}
          />
        </Group>
      ))}
      {missing.length > 0 && (
        <Text size="xs" c="var(--mantine-color-error)">
          Choose one for {partiesNamed(missing)}. Parties may share one.
        </Text>
      )}
      {unused.length > 0 && (
        <Text size="xs" c="dimmed">
          No trial has {partiesNamed(unused)}. What was chosen is kept for when one does.{" "}
          <Button
            variant="subtle"
            size="compact-xs"
            onClick={() => onChange(rows.slice(0, parties.most))}
          >
            Forget it
          </Button>
        </Text>
      )}
    </Stack>
  );
}
