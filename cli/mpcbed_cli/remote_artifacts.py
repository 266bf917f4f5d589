"""`mpcbed artifacts`."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import count
from pathlib import Path
from uuid import UUID

import httpx

from mpcbed.bundle import artifact_place
from mpcbed.results import RunArtifacts
from mpcbed.settings import Settings
from mpcbed_cli.client import server
from mpcbed_cli.output import CommandError, err

_RUNS_PER_PAGE = 500


def fetch_artifacts(
    settings: Settings, experiment: UUID, trials: str | None, folder: Path | None
) -> None:
    """Prints the size and the place of each. With a folder, that is where it was written."""
    route, found = f"/experiments/{experiment}", False
    with server(settings) as client:
        for run in _runs(client, route, trials):
            found = True
            for artifact in run.artifacts:
                path = (folder or Path()) / artifact_place(run, artifact)
                if folder:
                    of_run = f"{route}/trials/{run.trial}/runs/{run.repetition}"
                    content = client.get(f"{of_run}/artifacts/{artifact.name}").content
                    path.parent.mkdir(parents=True, exist_ok=True)
                    path.write_bytes(content)
                print(f"{artifact.size_bytes:>10}  {path}", flush=True)
    if not found:
        err.print("None of these runs has an artifact.")


def mention_artifacts(client: httpx.Client, experiment: str) -> None:
    # An older server does not have the route.
    with suppress(CommandError):
        if client.get(f"/experiments/{experiment}/artifacts", params={"limit": 1}).json()["total"]:
            err.print(f"'mpcbed artifacts {experiment} --out DIR' downloads the runs' artifacts.")


def _runs(client: httpx.Client, route: str, trials: str | None) -> Iterator[RunArtifacts]:
    chosen = {} if trials is None else {"trials": trials}
    for offset in count(0, _RUNS_PER_PAGE):
        query = {"limit": str(_RUNS_PER_PAGE), "offset": str(offset), **chosen}
        items = client.get(f"{route}/artifacts", params=query).json()["items"]
        yield from map(RunArtifacts.model_validate, items)
        if len(items) < _RUNS_PER_PAGE:
            return
