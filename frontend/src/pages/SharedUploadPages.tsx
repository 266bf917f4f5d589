import { Button, Group, Stack, Text } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { Download } from "lucide-react";
import type { ReactNode } from "react";
import { useParams } from "react-router";

import { hasStatus } from "../api/client";
import type { Query } from "../api/queries";
import type { Engine, FileKind, UploadedFile, UploadKind } from "../api/types";
import { downloadUrl, engineQuery, fileQuery } from "../api/uploads";
import { Facts } from "../components/Facts";
import { Loaded } from "../components/Loaded";
import { PageTitle } from "../components/PageTitle";
import { NotFound } from "../components/states";
import { EngineDetails } from "../uploads/EngineDetails";
import { fileFacts } from "../uploads/facts";

export function EnginePage(): ReactNode {
  return (
    <UploadPage kind="engine" queryOf={engineQuery}>
      {(engine) => <EngineDetails engine={engine} />}
    </UploadPage>
  );
}

export function FilePage({ kind }: { kind: FileKind }): ReactNode {
  return (
    <UploadPage kind={kind} queryOf={(id) => fileQuery(kind, id)}>
      {(file) => <Facts facts={fileFacts(file)} />}
    </UploadPage>
  );
}

interface Props<T> {
  kind: UploadKind;
  queryOf: (id: string) => Query<T>;
  children: (upload: T) => ReactNode;
}

function UploadPage<T extends Engine | UploadedFile>({
  kind,
  queryOf,
  children,
}: Props<T>): ReactNode {
  const { id = "" } = useParams();
  const query = useQuery(queryOf(id));
  if (hasStatus(query.error, 404)) return <NotFound what={kind} />;
  return (
    <Stack>
      <Loaded what={`the ${kind}`} query={query}>
        {(upload) => (
          <>
            <Group justify="space-between">
              <PageTitle>{upload.name}</PageTitle>
              <Button
                component="a"
                href={downloadUrl(kind, id)}
                download
                leftSection={<Download size={16} />}
              >
                Download
              </Button>
            </Group>
            <Text c="dimmed" size="sm">
              A shared {kind}. To use it in your experiments, download it and add it under Uploads.
            </Text>
            {children(upload)}
            <Facts facts={[["SHA-256", upload.digest]]} />
          </>
        )}
      </Loaded>
    </Stack>
  );
}
