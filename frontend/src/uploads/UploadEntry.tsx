import { Button, Group, Stack, Title } from "@mantine/core";
import { useDisclosure, useFocusReturn } from "@mantine/hooks";
import type { ReactNode } from "react";

import type { Engine, UploadedFile, UploadKind } from "../api/types";
import { downloadUrl, useDeleteUpload } from "../api/uploads";
import { ConfirmedRowButton, ROW_BUTTON, RowButton } from "../components/RowButton";
import { SharedBadge } from "../sharing/SharedBadge";
import { ShareDialog } from "../sharing/ShareDialog";

interface Props {
  kind: UploadKind;
  upload: Engine | UploadedFile;
  title: string;
  badges?: ReactNode;
  children: ReactNode;
}

export function UploadEntry({ kind, upload, title, badges, children }: Props): ReactNode {
  const [sharing, { open, close }] = useDisclosure();
  useFocusReturn({ opened: sharing });
  const deletion = useDeleteUpload(kind, upload.id);
  return (
    <Stack component="article" aria-label={title} gap="xs" pt="sm" className="entry">
      <Group justify="space-between" gap="xs">
        <Group gap="2px 8px">
          <Title order={3} className="users-text">
            {title}
          </Title>
          {badges}
          <SharedBadge shared={upload.shared} />
        </Group>
        <Group gap={6}>
          <Button
            {...ROW_BUTTON}
            component="a"
            href={downloadUrl(kind, upload.id)}
            download
            aria-label={`Download: ${title}`}
          >
            Download
          </Button>
          <RowButton action="Share" subject={title} onClick={open} />
          <ConfirmedRowButton
            action="Delete"
            subject={title}
            request={deletion}
            onConfirm={(options) => deletion.mutate(undefined, options)}
          >
            {kind === "engine"
              ? "This removes this version for good. The results that it gave stay."
              : "This removes it for good."}
          </ConfirmedRowButton>
        </Group>
      </Group>
      {children}
      {sharing && <ShareDialog kind={kind} thing={{ ...upload, name: title }} onClose={close} />}
    </Stack>
  );
}
