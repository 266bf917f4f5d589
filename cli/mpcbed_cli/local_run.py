"""`mpcbed run`: the workers' runner, with no server."""

import asyncio
import json
import signal
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from datetime import UTC, datetime
from pathlib import Path
from uuid import uuid4

from pydantic import JsonValue

from mpcbed import own_engine
from mpcbed.analysis.summary import summarise
from mpcbed.bundle import ARTIFACTS, MANIFEST, Manifest, place_of, portable, write_bundle
from mpcbed.catalog import SiteOffer
from mpcbed.export import Level, csv_lines
from mpcbed.planning import Plan, plan_experiment
from mpcbed.results import Artifact, FreshRun, Run
from mpcbed.scratch import scratch_folder
from mpcbed.settings import Settings
from mpcbed.trial import UserFile
from mpcbed_cli.deployments import NarratedLedger, destroy_abandoned
from mpcbed_cli.local_engines import LocalEngines
from mpcbed_cli.output import CommandError, err
from mpcbed_cli.report import print_estimate, print_plan, print_results, progress_bar
from mpcbed_cli.spec_file import LocalFiles, read_spec_file
from mpcbed_workers.abilities import site_offers
from mpcbed_workers.runner.trials import Assignment, run_trials
from mpcbed_workers.sites import SITES
from mpcbed_workers.sites.base import Site, SiteError
from mpcbed_workers.sites.terraform.ledger import Ledger


def run_spec(
    spec: Path,
    csv: Path | None,
    level: Level,
    folder: Path | None,
    *,
    preview: bool = False,
    engines: Sequence[Path] = (),
) -> bool:
    """Says whether every run was ok."""
    with scratch_folder() as copies:
        return _run_spec(spec, copies, csv, level, folder, engines, preview=preview)


def _run_spec(
    spec: Path,
    copies: Path,
    csv: Path | None,
    level: Level,
    folder: Path | None,
    sources: Sequence[Path],
    *,
    preview: bool,
) -> bool:
    settings = Settings()
    ledger = NarratedLedger(settings.deployments_folder)
    document, files = read_spec_file(spec), LocalFiles(spec, copies)
    offers, site = _sites(document, settings, ledger)
    try:
        engines = LocalEngines(settings, copies)
        for source in sources:
            engines.add(source)
        plan = plan_experiment(document, engines.catalog(offers), files)
    except own_engine.EngineError as error:
        raise CommandError(str(error)) from None
    print_plan(plan.left_out, plan.warnings)
    if preview or plan.estimated_cost_usd:
        print_estimate(plan, to_stderr=not preview)
    if preview:
        return True
    _require_writable(spec, csv, folder)
    destroy_abandoned(settings)

    assignments = engines.assignments(plan, files)
    manifest, file_copies = _start_manifest(plan, files)
    runs: list[Run] = []
    made = copies / ARTIFACTS
    made.mkdir()
    with progress_bar() as bar:
        task = bar.add_task("", total=plan.runs)

        def report(run: FreshRun) -> None:
            # On disk, because the artifacts of many runs would not fit in memory.
            for artifact in run.artifacts if folder else ():
                (made / artifact.digest).write_bytes(run.contents[artifact.name])
            unneeded = {} if folder else {"timeline": None}
            runs.append(run.model_copy(update={"contents": {}, **unneeded}))
            bar.update(task, advance=1, refresh=True)

        try:
            asyncio.run(_run_all(assignments, site, report, manifest.errors))
            manifest.status = "failed" if manifest.errors else "done"
        except (KeyboardInterrupt, asyncio.CancelledError):
            err.print("Interrupted. The finished runs are kept.")
        finally:
            runs.sort(key=lambda run: (run.trial, run.repetition))
            _save(manifest, runs, file_copies, made, csv, level, folder)

    by_trial = defaultdict(list)
    for run in runs:
        by_trial[run.trial].append(run)
    print_results([(trial, summarise(by_trial[trial.number])) for trial in plan.trials])
    if names := ", ".join(sorted({each.name for run in runs for each in run.artifacts})):
        where = f"They are in {folder / ARTIFACTS}." if folder else "--out DIR keeps them."
        err.print(f"Artifacts: {names}. {where}")
    for left in ledger.undestroyed():
        err.print(f"Hosts may still be running. Try 'mpcbed deployments destroy {left.id}'.")
        err.print(left.error or "")
    return not ledger.undestroyed() and sum(run.status == "ok" for run in runs) == plan.runs


def _sites(
    document: dict[str, JsonValue], settings: Settings, ledger: Ledger
) -> tuple[list[SiteOffer], Callable[[str], Site]]:
    offers = site_offers(with_capacity=False)
    # Loading the clouds' libraries and looking for credentials would slow every other run.
    if '"site"' not in json.dumps(document).lower():
        return offers, SITES.__getitem__
    from mpcbed_workers.sites.registry import RealSites

    real = RealSites(settings)
    return offers + real.offers(), lambda name: real.site(name, ledger)


async def _run_all(
    assignments: Iterable[Assignment],
    site: Callable[[str], Site],
    report: Callable[[FreshRun], None],
    errors: list[str],
) -> None:
    task = asyncio.current_task()
    assert task
    # SIGINT too, or a second Ctrl-C would break off the destroying of VMs.
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        # Under nohup, a hang-up is no request to stop.
        if signal.getsignal(number) != signal.SIG_IGN:
            asyncio.get_running_loop().add_signal_handler(number, task.cancel)
    for assignment in assignments:
        network = assignment.trials[0].network
        try:
            await run_trials(assignment, site(network.site), report)
        except SiteError as error:
            errors.append(f"{network.title}: {error}")
            err.print(errors[-1])


def _require_writable(spec: Path, csv: Path | None, folder: Path | None) -> None:
    """Now, rather than after hours of runs."""
    if folder:
        if (folder / MANIFEST).exists() and spec.samefile(folder / MANIFEST):
            raise CommandError(f"--out would overwrite {spec}; choose another folder")
        folder.mkdir(parents=True, exist_ok=True)
        (folder / MANIFEST).open("a").close()
    if csv:
        csv.open("a").close()


def _save(
    manifest: Manifest,
    runs: list[Run],
    files: dict[str, Path],
    made: Path,
    csv: Path | None,
    level: Level,
    folder: Path | None,
) -> None:
    """`made` has the artifacts by digest."""

    def content_of(_: Run, artifact: Artifact) -> bytes:
        return (made / artifact.digest).read_bytes()

    if folder:
        write_bundle(folder, manifest, lambda _: runs, files, content_of)
    if csv:
        rates = {name for run in runs for name in run.rates}
        with csv.open("w", encoding="utf-8", newline="") as file:
            file.writelines(
                csv_lines(str(manifest.id), manifest.spec.name, manifest.trials, runs, level, rates)
            )


def _start_manifest(plan: Plan, files: LocalFiles) -> tuple[Manifest, dict[str, Path]]:
    """With the copies of the user's files, by their place in the bundle."""
    paths = {}

    def find(_: str, name: str) -> UserFile | None:
        if file := files.found(name):
            paths[place_of(file)] = files.path(file)
        return file

    fields = dict(plan) | {"spec": portable(plan.spec, find), "status": "cancelled"}
    return Manifest(id=uuid4(), created_at=datetime.now(UTC), **fields), paths
