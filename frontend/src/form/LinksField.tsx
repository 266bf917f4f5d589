import "./links.css";

import { Badge, Button, Group, Stack, Tabs, Text, VisuallyHidden } from "@mantine/core";
import { type ReactNode, useId, useState } from "react";

import type { Problem } from "../api/types";
import { counted } from "../format";
import type { Entry } from "./draft";
import { inheritance } from "./emulation";
import { ProblemText, RemoveValueButton, SweepButton } from "./fields";
import { LinkMatrix } from "./LinkMatrix";
import { cellAt, cellName, countSet, ENDS, isAmong, LINKS, linksIn, RTT, sentLinks } from "./links";
import type { Option } from "./options";
import type { Parties } from "./parties";
import { problemAt, stepsOf } from "./problems";
import { type Fields, inBrief, type Typed } from "./values";

interface Props {
  entry: Entry;
  option: Option;
  parties: Parties;
  problem?: Problem;
  onChange: (values: Typed[]) => void;
}

/** An emulated network's links: a matrix, or one for each value of a sweep. */
export function LinksField({ problem, onChange, ...network }: Props): ReactNode {
  const values = network.entry.sweeps[LINKS] ?? [""];
  const swept = values.length > 1;
  return (
    <Stack gap={6}>
      <div>
        <Text size="sm" fw={500}>
          {LINKS}
        </Text>
        <Text size="xs" c="dimmed">
          Other settings for single links. An empty cell shows what it inherits. Arrow keys move
          between cells.
        </Text>
      </div>
      {values.map((value, index) => (
        <Group
          key={index}
          role="group"
          aria-label={index === 0 ? LINKS : `${LINKS}, value ${index + 1}`}
          gap={2}
          wrap="nowrap"
          align="flex-start"
          className={swept ? "swept-links" : undefined}
        >
          <LinksInput
            {...network}
            links={linksIn(value)}
            problem={swept ? problemAt(problem, index) : problem}
            onChange={(links) => onChange(values.with(index, links))}
          />
          {swept && <RemoveValueButton name={LINKS} {...{ index, values, onChange }} />}
        </Group>
      ))}
      {swept && !problem?.place && <ProblemText problem={problem} />}
      <SweepButton
        name={LINKS}
        swept={swept}
        onClick={() => onChange([...values, values.at(-1)!].map(linksIn))}
      />
    </Stack>
  );
}

interface InputProps extends Omit<Props, "onChange"> {
  links: Fields[];
  onChange: (links: Fields[]) => void;
}

function LinksInput({ entry, option, parties, links, problem, onChange }: InputProps): ReactNode {
  const [setting, setSetting] = useState(RTT);
  const reasonId = useId();
  const schemaOf = (name: string) => option.parameters.find(({ key }) => key === name)?.schema;
  const settings = Object.keys(schemaOf(LINKS)?.items?.properties ?? {}).filter(
    (key) => !ENDS.includes(key),
  );
  const size = Math.min(parties.most, option.emulation!.maxParties);
  const shown = links.filter((link) => isAmong(link, size));
  const sent = sentLinks(links, parties);
  const stray = sent.filter((link) => !shown.includes(link));
  const refused = cellAt(sent, stepsOf(problem?.place ?? ""));
  return (
    <Stack gap={6} flex={1} miw={0}>
      <Tabs value={setting} keepMounted={false} onChange={(next) => setSetting(next ?? RTT)}>
        <Tabs.List aria-label="Setting shown">
          {settings.map((key) => (
            <Tabs.Tab key={key} value={key} fz="xs" px={10} py={6}>
              {key} <CountMark count={countSet(shown, key)} refused={refused?.setting === key} />
              <VisuallyHidden> in the matrix</VisuallyHidden>
            </Tabs.Tab>
          ))}
        </Tabs.List>
        <Tabs.Panel value={setting}>
          <Text size="xs" c="dimmed" my={6}>
            {schemaOf(setting)?.description}{" "}
            {setting === RTT ? "Both directions share it." : "A cell sets one direction."}
          </Text>
          <LinkMatrix
            {...{ size, setting, links, onChange }}
            name={`${setting} of each link`}
            inherited={inheritance(entry, option, setting)}
            refused={refused?.setting === setting ? { direction: refused, reasonId } : undefined}
          />
        </Tabs.Panel>
      </Tabs>
      {problem && (
        <Text id={reasonId} size="xs" c="var(--mantine-color-error)" className="users-text">
          {refused && `${cellName(refused)}: `}
          {problem.message}
        </Text>
      )}
      {stray.length > 0 && (
        <Outside
          text={`The matrix has no cell for ${stray.map(inBrief).join(", ")}.`}
          action="Remove from the spec"
          onAct={() => onChange(links.filter((link) => !stray.includes(link)))}
        />
      )}
      {sent.length < links.length && (
        <Outside
          text={`No trial has the parties of ${counted(links.length - sent.length, "more link")}. What was typed is kept for when one does.`}
          action="Forget it"
          onAct={() => onChange(sent)}
        />
      )}
    </Stack>
  );
}

function CountMark({ count, refused }: { count: number; refused: boolean }): ReactNode {
  if (count === 0 && !refused) return null;
  return (
    <Badge component="span" size="xs" color={refused ? "red" : "gray"}>
      {refused ? "error" : `${count} set`}
    </Badge>
  );
}

function Outside(props: { text: string; action: string; onAct: () => void }): ReactNode {
  return (
    <Text size="xs" c="dimmed" className="users-text">
      {props.text}{" "}
      <Button variant="subtle" size="compact-xs" onClick={props.onAct}>
        {props.action}
      </Button>
    </Text>
  );
}
