"""Experiments into bundles, and out of them."""

from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from pathlib import Path
from uuid import UUID, uuid5

from sqlalchemy import insert
from sqlalchemy.exc import DataError
from sqlalchemy.orm import Session

from mpcbed.accounts import ADMINISTRATOR
from mpcbed.bundle import Bundle, Folder, Manifest, place_of, portable, write_bundle
from mpcbed.contract import FileKind
from mpcbed.own_engine import inspect_file
from mpcbed.results import Artifact, Run
from mpcbed.scratch import scratch_folder
from mpcbed.spec.circuit_references import with_circuits
from mpcbed.spec.entries import UPLOAD_KEY
from mpcbed.spec.errors import SpecError
from mpcbed.spec.model import Spec
from mpcbed.store import artifacts, experiments, quotas, runs, summaries
from mpcbed.store.experiments import Progress
from mpcbed.store.files import SHELVES, StoredFiles
from mpcbed.store.tables import ExperimentRow, JobRow, RunRow, TrialRow
from mpcbed.trial import UserFile

_BYTES_PER_INSERT = 4 << 20
# The site of a job that no worker ran here.
_IMPORTED = "imported"


class AlreadyHereError(Exception):
    pass


def export(session: Session, experiment: Progress, root: Folder, cache: Path) -> None:
    row = session.get_one(ExperimentRow, experiment.id)
    stored = StoredFiles(session, cache, row.owner_id)
    paths: dict[str, Path] = {}

    def rename(key: str, value: str) -> UserFile | None:
        # An imported bundle may have come without its files, and one in no trial may be deleted.
        file = stored.of_any_kind(value) if key == UPLOAD_KEY else None
        if file:
            paths[place_of(file)] = stored.path(file)
        return file

    def stored_runs(model: type[Run]) -> Iterator[Run]:
        return runs.read(session, model, experiment.id)

    def content_of(run: Run, artifact: Artifact) -> bytes | None:
        return artifacts.content(session, experiment.id, run.trial, run.repetition, artifact.name)

    manifest = Manifest(
        id=experiment.id,
        spec=portable(Spec.model_validate(row.spec), rename),
        trials=experiments.trials(session, experiment.id),
        left_out=row.left_out,
        warnings=row.warnings,
        note=row.note,
        created_at=row.created_at,
        # What has not run yet never will in the copy.
        status=experiment.status if experiment.finished_at else "cancelled",
        errors=experiment.errors,
    )
    write_bundle(root, manifest, stored_runs, paths, content_of)


def load(session: Session, bundle: Bundle, owner: UUID = ADMINISTRATOR) -> UUID:
    """Under the bundle's own id, unless another user has that.

    Raises SpecError, QuotaError or AlreadyHereError.
    """
    experiment_id = bundle.manifest.id
    while present := session.get(ExperimentRow, experiment_id):
        if present.owner_id == owner:
            raise AlreadyHereError(
                f"this experiment is here already, as '{present.name}' ({present.id})"
            )
        experiment_id = uuid5(experiment_id, str(owner))
    try:
        _load(session, bundle, experiment_id, owner)
    except DataError as error:
        raise SpecError("", f"the bundle holds what cannot be stored: {error.orig}") from None
    summaries.of_experiment(session, experiment_id)
    quotas.require_storage(session, owner)
    return experiment_id


def _load(session: Session, bundle: Bundle, experiment_id: UUID, owner: UUID) -> None:
    manifest, now = bundle.manifest, datetime.now(UTC)
    uploads = {
        place: _upload(session, bundle, kind, place, owner)
        for kind in SHELVES
        for place in bundle.files(kind)
    }
    missing = {
        f"{file.kind} {file.name}"
        for t in manifest.trials
        for file in t.files
        if place_of(file) not in uploads
    }
    warnings = [f"The bundle lacks the {file}, so it cannot run again." for file in missing]
    spec = with_circuits(
        manifest.spec,
        lambda key, value: (UPLOAD_KEY, uploads[value]) if value in uploads else (key, value),
    )
    experiment = ExperimentRow(
        id=experiment_id,
        owner_id=owner,
        name=spec.name,
        note=manifest.note,
        created_at=manifest.created_at or now,
        imported_at=now,
        spec=spec.model_dump(),
        left_out=[item.model_dump() for item in manifest.left_out],
        warnings=list(dict.fromkeys([*manifest.warnings, *sorted(warnings)])),
        trial_count=len(manifest.trials),
        request_digest="",
    )
    errors: list[str | None] = [*manifest.errors]
    experiment.jobs = [
        JobRow(
            site=_IMPORTED, engine_digests=[], status=manifest.status, finished_at=now, error=error
        )
        for error in errors or [None]
    ]
    job = experiment.jobs[0]
    job.stored_bytes = len(manifest.model_dump_json())
    session.add(experiment)
    session.flush()
    trials = [
        {
            "experiment_id": experiment_id,
            "number": t.number,
            "job_id": job.id,
            "key": t.key,
            "definition": t.model_dump(),
        }
        for t in manifest.trials
    ]
    session.execute(insert(TrialRow), trials)
    if lacking := _load_runs(session, bundle, job, owner):
        warning = f"The bundle lacks {lacking:,} of its runs' artifacts."
        experiment.warnings = [*experiment.warnings, warning]


def _load_runs(session: Session, bundle: Bundle, job: JobRow, owner: UUID) -> int:
    """Returns how many artifacts are missing."""
    lacking = 0
    for batch, size in _batches(bundle.runs()):
        for run in batch:
            present = bundle.artifacts_of(run)
            lacking += len(run.artifacts) - len(present)
            run.artifacts = present
        job.stored_bytes += size + sum(each.size_bytes for run in batch for each in run.artifacts)
        quotas.require_storage(session, owner, locking=False)
        session.execute(
            insert(RunRow).execution_options(render_nulls=True),
            [run.model_dump() | {"experiment_id": job.experiment_id} for run in batch],
        )
        for run in batch:
            for each in run.artifacts:
                content = bundle.artifact(run, each)
                artifacts.add(session, job.experiment_id, run, each.name, content)
    return lacking


def _batches(all_runs: Iterable[Run]) -> Iterator[tuple[list[Run], int]]:
    """By size rather than by count, since one run can have megabytes."""
    batch: list[Run] = []
    size = 0
    for run in all_runs:
        batch.append(run)
        size += len(run.model_dump_json())
        if size >= _BYTES_PER_INSERT:
            yield batch, size
            batch, size = [], 0
    if batch:
        yield batch, size


def _upload(session: Session, bundle: Bundle, kind: FileKind, place: str, owner: UUID) -> str:
    name = place.rpartition("/")[2]
    with scratch_folder() as scratch:
        path = scratch / kind
        path.write_bytes(bundle.file(place))
        try:
            info = inspect_file(kind, path, name)
        except ValueError as error:
            raise SpecError(f"{kind}s", str(error)) from None
        return str(SHELVES[kind].add(session, name, path, info, owner).id)
