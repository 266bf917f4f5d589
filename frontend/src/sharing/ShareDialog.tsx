import { Button, Group, Modal, Stack, Text } from "@mantine/core";
import type { ReactNode } from "react";

import { useSharing } from "../api/sharing";
import type { SharedKind } from "../api/types";
import { CopyField } from "../components/CopyField";
import { Failure } from "../components/states";

const WHAT_IS_SEEN: Record<SharedKind, string> = {
  experiment:
    "see and export this experiment, with its spec, note, logs, circuits, zones and artifacts",
  engine: "download all the files of this version",
  circuit: "download this circuit",
  zone: "download this zone",
};

interface Props {
  kind: SharedKind;
  thing: { id: string; name: string; shared: boolean };
  onClose: () => void;
}

export function ShareDialog({ kind, thing, onClose }: Props): ReactNode {
  const { data: link, error, isPending, variables, mutate } = useSharing(kind, thing.id);
  const underWay = isPending && variables;
  return (
    <Modal opened title={`Share “${thing.name}”`} size="lg" onClose={onClose}>
      <Stack gap="sm">
        <Text size="sm">
          Anyone who has the link and can reach this server can {WHAT_IS_SEEN[kind]}. They need no
          account, and can change nothing.
        </Text>
        {link && <CopyField label="Read-only link" value={link} />}
        <Text role="status" size="sm" fw={600}>
          {link === null && "The link is withdrawn. A new one will be different."}
          {link === undefined && thing.shared && !isPending && "It has a link now."}
        </Text>
        {error && <Failure title={`Could not ${variables} it`} error={error} />}
        <Group justify="flex-end" gap="xs">
          {thing.shared && (
            <Button
              color="red"
              variant="light"
              loading={underWay === "withdraw"}
              onClick={() => mutate("withdraw")}
            >
              Withdraw the link
            </Button>
          )}
          {!link && (
            <Button data-autofocus loading={underWay === "share"} onClick={() => mutate("share")}>
              {thing.shared ? "Show the link" : "Create a link"}
            </Button>
          )}
        </Group>
      </Stack>
    </Modal>
  );
}
