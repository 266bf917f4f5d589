import { Button, Group } from "@mantine/core";
import { Download } from "lucide-react";
import type { ReactNode } from "react";

import type { Run } from "../api/types";
import { Section } from "../components/Section";
import { formatBytes } from "../format";
import { exportUrl } from "./exports";

export function labelOfArtifact({ name, size_bytes }: Run["artifacts"][number]): string {
  return `${name} (${formatBytes(size_bytes)})`;
}

export function Artifacts({ experimentId, run }: { experimentId: string; run: Run }): ReactNode {
  if (run.artifacts.length === 0) return null;
  const folder = `trials/${run.trial}/runs/${run.repetition}/artifacts`;
  return (
    <Section title="Artifacts" hint={`The files that run ${run.repetition} made`}>
      <Group gap="xs">
        {run.artifacts.map((artifact) => (
          <Button
            key={artifact.name}
            component="a"
            href={exportUrl(experimentId, `${folder}/${artifact.name}`)}
            download
            variant="default"
            size="xs"
            leftSection={<Download size={14} />}
          >
            {labelOfArtifact(artifact)}
          </Button>
        ))}
      </Group>
    </Section>
  );
}
