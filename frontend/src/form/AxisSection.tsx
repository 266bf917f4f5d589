import { Box } from "@mantine/core";
import type { ReactNode } from "react";

import type { Problem } from "../api/types";
import { Section } from "../components/Section";
import { Notices } from "../components/states";
import { chosen, type Entry, withCopy, withEntry } from "./draft";
import { EntryEditor } from "./EntryEditor";
import { OptionCard } from "./OptionCard";
import { OptionGroups } from "./OptionGroups";
import type { Option, SpecAxis } from "./options";
import type { Parties } from "./parties";
import { problemAt } from "./problems";

const HEADINGS: Record<SpecAxis, { title: string; hint: string }> = {
  protocols: { title: "Protocols", hint: "How the parties compute." },
  workloads: { title: "Workloads", hint: "What they compute." },
  transports: { title: "Transports", hint: "What carries their messages." },
  networks: { title: "Networks", hint: "What lies between them. Times are round trips." },
};

interface Props {
  axis: SpecAxis;
  options: Option[];
  entries: Entry[];
  parties: Parties;
  problem?: Problem;
  onChange: (entries: Entry[]) => void;
}

export function AxisSection(props: Props): ReactNode {
  const { axis, options, entries, parties, problem, onChange } = props;
  const uses = (option: Option): number => entries.filter((it) => it.option === option.key).length;
  // A reason that holds for several options is given once, below their cards.
  const obstacles = options.flatMap((option) => option.unavailable ?? []);
  const shared = new Set(obstacles.filter((text, index) => obstacles.indexOf(text) < index));
  return (
    <Section {...HEADINGS[axis]}>
      <OptionGroups
        options={options}
        card={(option) => (
          <OptionCard
            key={option.key}
            title={option.title}
            description={option.description}
            protocol={option.protocol}
            uploaded={option.uploaded}
            unavailable={Boolean(option.unavailable)}
            obstacle={shared.has(option.unavailable ?? "") ? null : option.unavailable}
            checked={uses(option) > 0}
            onChange={(checked) =>
              onChange(
                checked
                  ? withEntry(entries, option.key)
                  : entries.filter((entry) => entry.option !== option.key),
              )
            }
          />
        )}
      />
      <Notices title="Why some are unavailable" color="yellow" texts={[...shared]} />
      <Box mb={-8}>
        {chosen(entries, options).map(([entry, option], index) => (
          <EntryEditor
            // A preset that becomes a custom network keeps its editor, and so the focus.
            key={`${entry.id} ${option.emulation ? "emulated" : option.key}`}
            entry={entry}
            option={option}
            parties={parties}
            repeated={uses(option) > 1}
            problem={problemAt(problem, index)}
            onChange={(next) => onChange(entries.map((it) => (it === entry ? next : it)))}
            onCopy={() => onChange(withCopy(entries, entry))}
            onRemove={() => onChange(entries.filter((it) => it !== entry))}
          />
        ))}
      </Box>
    </Section>
  );
}
