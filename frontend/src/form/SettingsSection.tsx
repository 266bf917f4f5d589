import { SimpleGrid } from "@mantine/core";
import type { ReactNode } from "react";

import type { Problem } from "../api/types";
import { Section } from "../components/Section";
import type { Draft } from "./draft";
import { Field } from "./fields";
import { OptionCard } from "./OptionCard";
import { problemAt } from "./problems";
import type { Settings } from "./settings";
import { ValueInput } from "./ValueInput";

const CONNECTION_MEANINGS: Record<string, string> = {
  cold: "Every run gets a new connection and does the protocol's set-up again.",
  warm: "The runs share one connection and its set-up, after the warm-up runs.",
};

interface Props {
  settings: Settings;
  draft: Draft;
  problem?: Problem;
  onChange: (change: Partial<Draft>) => void;
}

export function SettingsSection({ settings, draft, problem, onChange }: Props): ReactNode {
  function setConnection(changed: string, checked: boolean): void {
    const wanted = (it: string): boolean =>
      it === changed ? checked : draft.connections.includes(it);
    onChange({ connections: settings.connections.filter(wanted) });
  }

  return (
    <Section title="Connections and settings" hint="A blank field keeps its default.">
      <SimpleGrid cols={{ base: 1, xs: 2 }} spacing="xs">
        {settings.connections.map((connection) => (
          <OptionCard
            key={connection}
            title={connection}
            description={CONNECTION_MEANINGS[connection]}
            checked={draft.connections.includes(connection)}
            onChange={(checked) => setConnection(connection, checked)}
          />
        ))}
      </SimpleGrid>
      {settings.perRun.map(({ key, schema }) => (
        <Field
          key={key}
          name={key}
          description={schema.description}
          problem={problemAt(problem, key)}
        >
          <ValueInput
            name={key}
            schema={schema}
            value={draft.settings[key] ?? ""}
            invalid={problemAt(problem, key) !== undefined}
            onChange={(value) => onChange({ settings: { ...draft.settings, [key]: value } })}
          />
        </Field>
      ))}
    </Section>
  );
}
