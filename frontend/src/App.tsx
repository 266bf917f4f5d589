import type { ReactNode } from "react";
import { Navigate, Route, Routes } from "react-router";

import { useSession, viewerOf } from "./api/session";
import { Shell } from "./components/Shell";
import { Loading, NotFound } from "./components/states";
import { AccountPage } from "./pages/AccountPage";
import { BadLinkPage } from "./pages/BadLinkPage";
import { ComparePage } from "./pages/ComparePage";
import { ExamplesPage } from "./pages/ExamplesPage";
import { ExperimentPage } from "./pages/ExperimentPage";
import { ExperimentsPage } from "./pages/ExperimentsPage";
import { JoinPage } from "./pages/JoinPage";
import { NewExperimentPage } from "./pages/NewExperimentPage";
import { EnginePage, FilePage } from "./pages/SharedUploadPages";
import { SignInPage } from "./pages/SignInPage";
import { SitesPage } from "./pages/SitesPage";
import { UploadsPage } from "./pages/UploadsPage";
import { UsersPage } from "./pages/UsersPage";

const SHAREABLE_ROUTES = (
  <>
    <Route path="experiments/:id" element={<ExperimentPage />} />
    <Route path="engines/:id" element={<EnginePage />} />
    <Route path="circuits/:id" element={<FilePage kind="circuit" />} />
    <Route path="zones/:id" element={<FilePage kind="zone" />} />
  </>
);

export function App(): ReactNode {
  const session = useSession();
  switch (session.state) {
    case "checking":
      return <Loading what="mpcbed" />;
    // The address stays as it is, so that signing in leads to the page that was asked for.
    case "signed-out":
      return <SignInPage refusal={session.refusal} />;
    case "invited":
      return <JoinPage key={session.invitation} {...session} />;
    case "bad-link":
      return <BadLinkPage refusal={session.refusal} />;
    case "guest":
      return (
        <Routes key={viewerOf(session)}>
          <Route element={<Shell />}>{SHAREABLE_ROUTES}</Route>
          <Route path="*" element={<SignInPage />} />
        </Routes>
      );
    case "signed-in":
      return (
        <Routes key={viewerOf(session)}>
          <Route element={<Shell />}>
            <Route index element={<Navigate to="/experiments" replace />} />
            <Route path="join" element={<Navigate to="/experiments" replace />} />
            <Route path="experiments" element={<ExperimentsPage />} />
            <Route path="new" element={<NewExperimentPage />} />
            <Route path="compare" element={<ComparePage />} />
            <Route path="examples" element={<ExamplesPage />} />
            <Route path="uploads" element={<UploadsPage />} />
            <Route path="sites" element={<SitesPage />} />
            <Route path="account" element={<AccountPage />} />
            <Route path="users" element={<UsersPage allowed={session.user.administrator} />} />
            {SHAREABLE_ROUTES}
            <Route path="*" element={<NotFound what="page" />} />
          </Route>
        </Routes>
      );
  }
}
