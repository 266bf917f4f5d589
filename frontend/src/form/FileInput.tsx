import { Group, NativeSelect, Stack, Text } from "@mantine/core";
import { type ReactNode, useEffect, useEffectEvent } from "react";

import type { FileKind } from "../api/types";
import { useFiles, useUploadFile } from "../api/uploads";
import { Failure } from "../components/states";
import { UploadButton } from "../components/UploadButton";
import { formatInstant } from "../format";
import { fileInBrief } from "../uploads/facts";

const NONE = "none";

interface Props {
  kind: FileKind;
  name: string;
  /** The id of an upload, or blank, or null for no file at all. */
  value: string | null;
  offersNone: boolean;
  onChange: (id: string | null) => void;
}

export function FileInput({ kind, name, value, offersNone, onChange }: Props): ReactNode {
  const { data: files = [], error } = useFiles(kind);
  const upload = useUploadFile(kind);
  const selected = files.find(({ id }) => id === value);

  // The form may have been edited during a long upload, so the newest onChange must be called.
  const choose = useEffectEvent(onChange);
  useEffect(() => {
    if (upload.data) choose(upload.data.id);
  }, [upload.data]);

  return (
    <Stack gap={6} flex={1} miw={0}>
      <Group gap={6} wrap="nowrap">
        <UploadButton size="xs" flex="none" pending={upload.isPending} onFile={upload.mutate}>
          Upload a {kind}
        </UploadButton>
        {(files.length > 0 || offersNone) && (
          <NativeSelect
            aria-label={name}
            size="xs"
            flex={1}
            value={value ?? (offersNone ? NONE : "")}
            onChange={(event) => {
              upload.reset();
              const chosen = event.currentTarget.value;
              onChange(chosen === NONE ? null : chosen);
            }}
            data={[
              { value: "", label: "or choose an earlier upload" },
              ...(offersNone ? [{ value: NONE, label: "no file" }] : []),
              ...files.map((file) => ({
                value: file.id,
                label: `${file.name} (${formatInstant(file.created_at)})`,
              })),
            ]}
          />
        )}
      </Group>
      {error && <Failure title="Could not load the earlier uploads" error={error} />}
      {upload.error && (
        <Failure title="This file was not accepted, and will not be used" error={upload.error} />
      )}
      {selected && (
        <Text size="xs" className="users-text">
          {fileInBrief(selected)}
        </Text>
      )}
    </Stack>
  );
}
