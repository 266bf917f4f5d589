import { Stack } from "@mantine/core";
import type { ReactNode } from "react";

import { PageTitle } from "../components/PageTitle";
import { EnginesSection } from "../uploads/EnginesSection";
import { FilesSection } from "../uploads/FilesSection";

export function UploadsPage(): ReactNode {
  return (
    <Stack>
      <PageTitle>Uploads</PageTitle>
      <EnginesSection />
      <FilesSection
        kind="circuit"
        title="Circuits"
        hint="In Bristol Format, Bristol Fashion or libscapi's format, for the workload “circuit”."
      />
      <FilesSection kind="zone" title="Zones" hint="DNS zone files, to be signed." />
    </Stack>
  );
}
