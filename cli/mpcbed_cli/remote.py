"""The commands that ask a server about experiments."""

import json
import shutil
import sys
import tempfile
import time
import zipfile
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, get_args
from uuid import UUID

import httpx
from pydantic import JsonValue

from mpcbed.analysis.summary import Summary
from mpcbed.bundle import MANIFEST, RUNS, open_bundle
from mpcbed.contract import FileKind
from mpcbed.deployment import Deployment
from mpcbed.export import Level
from mpcbed.planning import Plan
from mpcbed.settings import Settings
from mpcbed.spec.circuit_references import FILE_KEY, workload_entries
from mpcbed.spec.entries import UPLOAD_KEY, file_parameter
from mpcbed.spec.errors import SpecError
from mpcbed.spec.expansion import LeftOut
from mpcbed.spec.values import respelt
from mpcbed.trial import Trial
from mpcbed_cli.client import ServerUnwellError, server
from mpcbed_cli.output import CommandError, err, out
from mpcbed_cli.remote_artifacts import mention_artifacts
from mpcbed_cli.report import (
    DeploymentSteps,
    print_estimate,
    print_plan,
    print_results,
    progress_bar,
)
from mpcbed_cli.spec_file import beside, read_spec_file

_RECONNECTIONS = 300
_RECONNECT_S = 1


def submit_spec(settings: Settings, spec: Path, *, wait: bool, preview: bool = False) -> bool:
    """Only the id goes to standard output. With `wait`, says whether every run was ok."""
    document = read_spec_file(spec)
    with server(settings) as client:
        _upload_files(client, spec, document)
        if preview:
            plan = Plan.model_validate(client.post("/experiments/preview", json=document).json())
            print_plan(plan.left_out, plan.warnings)
            print_estimate(plan)
            return True
        experiment_id = client.post("/experiments", json=document).json()["id"]
        print(experiment_id, flush=True)
        route = f"/experiments/{experiment_id}"
        experiment = client.get(route).json()
        print_plan([LeftOut(**item) for item in experiment["left_out"]], experiment["warnings"])
        return _await_results(client, route) if wait else True


def retry_experiment(settings: Settings, experiment: UUID, *, wait: bool) -> bool:
    """With `wait`, says whether every run is ok."""
    route = f"/experiments/{experiment}"
    with server(settings) as client:
        progress = client.post(f"{route}/retry").json()
        print(f"Runs queued again: {progress['runs_planned'] - progress['runs_finished']}")
        return _await_results(client, route) if wait else True


def _await_results(client: httpx.Client, route: str) -> bool:
    experiment = _follow(client, route)
    results = [(Trial(**trial), Summary(**trial["summary"])) for trial in experiment["trials"]]
    print_results(results, to_stderr=True)
    mention_artifacts(client, experiment["id"])
    for error in experiment["errors"]:
        err.print(error)
    for deployment in experiment.get("deployments", []):
        err.print(f"The deployment {deployment['id']} is not destroyed yet: {deployment['error']}")
    return bool(experiment["run_statuses"].get("ok") == experiment["runs_planned"])


def export_results(settings: Settings, experiment: UUID, level: Level, csv: Path | None) -> None:
    download(settings, f"/experiments/{experiment}/results.csv", {"level": level}, csv)


def download(
    settings: Settings, route: str, query: Mapping[str, str | None], path: Path | None
) -> None:
    """Without a path, to standard output."""
    params = {key: value for key, value in query.items() if value is not None}
    with server(settings) as client, client.stream("GET", route, params=params) as response:
        if path is None:
            sys.stdout.buffer.writelines(response.iter_bytes())
            return
        # The file that is there stays until all has come.
        with tempfile.TemporaryFile() as draft:
            draft.writelines(response.iter_bytes())
            draft.seek(0)
            with path.open("wb") as file:
                shutil.copyfileobj(draft, file)


def import_bundle(settings: Settings, path: Path) -> None:
    with server(settings) as client, tempfile.TemporaryDirectory() as scratch:
        if path.is_dir():
            path = _zipped(path, Path(scratch) / "bundle.zip")
        with path.open("rb") as file:
            print(
                client.post("/experiments/import", files={"file": file}, timeout=None).json()["id"]
            )


def list_experiments(settings: Settings, search: str, limit: int) -> None:
    with server(settings) as client:
        page = client.get("/experiments", params={"q": search, "limit": limit}).json()
    for each in page["items"]:
        runs = f"{each['run_statuses'].get('ok', 0)}/{each['runs_planned']} ok"
        facts = f"{each['id']}  {each['created_at'][:10]}  {each['status']:9} {runs:>14}"
        out.print(f"{facts}  {each['name']}", soft_wrap=True)


def _zipped(folder: Path, target: Path) -> Path:
    """Only what belongs to the bundle, since its folder may hold anything else."""
    bundle = open_bundle(folder)
    files = [place for kind in get_args(FileKind) for place in bundle.files(kind)]
    with zipfile.ZipFile(target, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
        for name in (MANIFEST, RUNS, *files, *bundle.artifacts()):
            archive.write(str(bundle.root / name), name)
    return target


def cancel_experiment(settings: Settings, experiment: UUID) -> None:
    route = f"/experiments/{experiment}"
    with server(settings) as client:
        progress = client.post(f"{route}/cancel").json()
    print("cancelling" if progress["finished_at"] is None else progress["status"])


def _upload_files(client: httpx.Client, spec: Path, document: dict[str, JsonValue]) -> None:
    """Replace each workload's `file` by the id of its upload."""

    def upload(name: JsonValue, kind: FileKind, place: str) -> JsonValue:
        if name is None:
            return None
        if isinstance(name, list):
            return [upload(item, kind, place) for item in name]
        try:
            with beside(spec, str(name)).open("rb") as file:
                return str(client.post(f"/{kind}s", files={"file": file}).json()["id"])
        except ValueError as error:
            raise SpecError(place, str(error)) from None

    entries = [
        (entry, place)
        for entry, place in workload_entries(document)
        if FILE_KEY in entry and entry.get(UPLOAD_KEY) is None
    ]
    offers = client.get("/catalog").json()["workloads"] if entries else []
    parameters = {each["name"]: file_parameter(each["parameters"]) for each in offers}
    for entry, place in entries:
        workload = str(respelt(entry, ["name"], place).get("name")).strip().casefold()
        # If it takes no file, the server says what is wrong.
        if parameter := parameters.get(workload):
            entry[UPLOAD_KEY] = upload(entry.pop(FILE_KEY), parameter.kind, f"{place}.{FILE_KEY}")


def _follow(client: httpx.Client, route: str) -> dict[str, Any]:
    """Returns the experiment once it has ended, even if the server restarts meanwhile."""
    with progress_bar() as bar:
        task, steps, failures = bar.add_task(""), DeploymentSteps(), 0
        while failures < _RECONNECTIONS:
            with suppress(httpx.TransportError, ServerUnwellError):
                for progress in _events(client, route):
                    failures = 0
                    for deployment in progress.get("deployments", []):
                        steps.show(Deployment.model_validate(deployment))
                    done, planned = progress["runs_finished"], progress["runs_planned"]
                    bar.update(task, completed=done, total=planned, refresh=True)
                experiment: dict[str, Any] = client.get(route).json()
                if experiment["finished_at"]:
                    return experiment
            failures += 1
            time.sleep(_RECONNECT_S)
    raise CommandError("the server is gone; the experiment goes on when it is back")


def _events(client: httpx.Client, route: str) -> Iterator[dict[str, Any]]:
    with client.stream("GET", f"{route}/events") as events:
        for line in events.iter_lines():
            if line.startswith("data:"):
                yield json.loads(line.removeprefix("data:"))
