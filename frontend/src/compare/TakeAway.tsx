import { Button, Code, CopyButton, Group, Text } from "@mantine/core";
import { Download } from "lucide-react";
import type { ReactNode } from "react";

import { Section } from "../components/Section";
import type { Question } from "./api";
import { commandOf, selectionCsvUrl } from "./selection";

const LEVELS = ["runs", "summary", "phases"];

export function TakeAway({ question }: { question: Question }): ReactNode {
  const command = commandOf(question);
  return (
    <Section title="Export" hint="The trials of both sides">
      <Group gap="xs">
        {LEVELS.map((level) => (
          <Button
            key={level}
            component="a"
            href={selectionCsvUrl(question, level)}
            download
            variant="default"
            size="xs"
            leftSection={<Download size={14} />}
          >
            CSV of {level}
          </Button>
        ))}
      </Group>
      <Text size="sm">
        This command gives the same answer. With <Code>--fail-above PERCENT</Code> it fails where
        the candidate is worse, for use in CI.
      </Text>
      <Group gap="xs" wrap="nowrap">
        <Code block className="wrapped" flex={1}>
          {command}
        </Code>
        <CopyButton value={command}>
          {({ copied, copy }) => (
            <Button variant="default" size="xs" flex="none" onClick={copy}>
              {copied ? "Copied" : "Copy command"}
            </Button>
          )}
        </CopyButton>
      </Group>
    </Section>
  );
}
