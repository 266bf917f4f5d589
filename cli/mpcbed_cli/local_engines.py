"""The engines of a command that needs no server: those installed, and those that it is given."""

import asyncio
from collections.abc import Sequence
from pathlib import Path

from mpcbed.catalog import Catalog, SiteOffer, build_catalog
from mpcbed.planning import Plan
from mpcbed.settings import Settings
from mpcbed.spec.errors import SpecError
from mpcbed.trial import by_network
from mpcbed.uploads.definition import Upload
from mpcbed.uploads.offers import with_uploads
from mpcbed.uploads.package import read_package
from mpcbed_cli.spec_file import LocalFiles
from mpcbed_workers.abilities import installed_engines, with_sandbox
from mpcbed_workers.runner.assignment import Assignment
from mpcbed_workers.runner.workshop import describe


class LocalEngines:
    """Keeps them as they were in the folder `copies`."""

    def __init__(self, settings: Settings, copies: Path) -> None:
        self._settings = settings
        self._copies = copies
        installed = installed_engines(settings, copies)
        self._installed = [engine for engine, _ in installed]
        self.files = {engine.digest: program for engine, program in installed}
        self._uploads: list[Upload] = []

    def add(self, source: Path) -> Upload:
        """A folder or an archive, which is treated as an upload is. Raises SpecError."""
        draft = self._copies / "draft.tar"
        try:
            upload = read_package(source, source.resolve().name, draft, self._installed[0])
            taken = [each.name for each in self._installed] + [each.name for each in self._uploads]
            if upload.name.casefold() in map(str.casefold, taken):
                raise SpecError("", f"there is another engine called {upload.name}")
            self.files[upload.digest] = tar = draft.replace(self._copies / upload.digest)
            if not upload.protocols:
                upload = asyncio.run(describe(upload, tar, self._settings.sandbox))
        except SpecError as error:
            raise SpecError(str(source), str(error)) from None
        self._uploads.append(upload)
        return upload

    def catalog(self, sites: Sequence[SiteOffer]) -> Catalog:
        offers = with_sandbox(list(sites), self._settings) if self._uploads else sites
        return with_uploads(build_catalog(self._installed, offers), self._uploads, versions=True)

    def assignments(self, plan: Plan, circuits: LocalFiles) -> list[Assignment]:
        return [
            Assignment(
                trials,
                plan.spec,
                circuits.paths | self.files,
                self._installed[0].digest,
                uploads={each.digest: each for each in self._uploads},
                sandbox=self._settings.sandbox,
            )
            for trials in by_network(plan.trials)
        ]
