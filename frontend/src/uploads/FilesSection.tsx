import { Text } from "@mantine/core";
import type { ReactNode } from "react";

import type { FileKind } from "../api/types";
import { useFiles, useUploadFile } from "../api/uploads";
import { Facts } from "../components/Facts";
import { Loaded } from "../components/Loaded";
import { Section } from "../components/Section";
import { UploadButton } from "../components/UploadButton";
import { fileFacts } from "./facts";
import { UploadEntry } from "./UploadEntry";
import { UploadOutcome } from "./UploadOutcome";

interface Props {
  kind: FileKind;
  title: string;
  hint: string;
}

export function FilesSection({ kind, title, hint }: Props): ReactNode {
  const upload = useUploadFile(kind);
  const query = useFiles(kind);
  return (
    <Section
      title={title}
      hint={hint}
      controls={
        <UploadButton pending={upload.isPending} onFile={upload.mutate}>
          Upload a {kind}
        </UploadButton>
      }
    >
      <UploadOutcome upload={upload} nameOf={({ name }) => name} listed={query.data} />
      {query.data?.length === 0 && <Text size="sm">You have not uploaded a {kind}.</Text>}
      <Loaded what={`the ${kind}s`} query={query}>
        {(files) =>
          files.map((file) => (
            <UploadEntry key={file.id} kind={kind} upload={file} title={file.name}>
              <Facts facts={fileFacts(file)} />
            </UploadEntry>
          ))
        }
      </Loaded>
    </Section>
  );
}
