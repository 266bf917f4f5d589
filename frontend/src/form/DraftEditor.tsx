import { TextInput } from "@mantine/core";
import { Fragment, type ReactNode } from "react";

import type { Problem } from "../api/types";
import { Section } from "../components/Section";
import { AxisSection } from "./AxisSection";
import { chosen, type Draft, partiesOf } from "./draft";
import { KeptFields } from "./KeptFields";
import { type Options, SPEC_AXES } from "./options";
import { PartiesSection } from "./PartiesSection";
import { problemAt } from "./problems";
import type { Settings } from "./settings";
import { SettingsSection } from "./SettingsSection";

interface Props {
  draft: Draft;
  options: Options;
  settings: Settings;
  problem?: Problem;
  onChange: (draft: Draft) => void;
}

export function DraftEditor({ draft, options, settings, problem, onChange }: Props): ReactNode {
  const parties = partiesOf(draft, options);
  const change = (part: Partial<Draft>): void =>
    onChange({ ...draft, ...part, mostPartiesSoFar: parties.mostSoFar });
  return (
    <>
      <TextInput
        label="Name"
        placeholder={settings.defaultName}
        value={draft.name}
        error={problemAt(problem, "name")?.message}
        onChange={(event) => change({ name: event.currentTarget.value })}
      />
      {SPEC_AXES.map((axis) => (
        <Fragment key={axis}>
          <AxisSection
            axis={axis}
            options={options[axis]}
            entries={draft[axis]}
            parties={parties}
            problem={problemAt(problem, axis)}
            onChange={(entries) => change({ [axis]: entries })}
          />
          {axis === "protocols" && (
            <PartiesSection
              parameter={settings.parties}
              protocols={chosen(draft.protocols, options.protocols).map(([, option]) => option)}
              values={draft.parties}
              problem={problemAt(problem, settings.parties.key)}
              onChange={(counts) => change({ parties: counts })}
            />
          )}
        </Fragment>
      ))}
      <SettingsSection settings={settings} draft={draft} problem={problem} onChange={change} />
      {Object.keys(draft.kept).length > 0 && (
        <Section title="Also in the spec">
          <KeptFields fields={draft.kept} onChange={(kept) => change({ kept })} />
        </Section>
      )}
    </>
  );
}
