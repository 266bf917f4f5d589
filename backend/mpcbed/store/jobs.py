"""Jobs and their leases. Every write by a worker checks its fencing token."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import timedelta
from typing import Any
from uuid import UUID

from sqlalchemy import ColumnElement, Select, case, func, select, update
from sqlalchemy.dialects.postgresql import insert
from sqlalchemy.orm import Session

from mpcbed.accounts import ADMINISTRATOR
from mpcbed.logs import about
from mpcbed.results import Run
from mpcbed.spec.model import RunSettings
from mpcbed.store import artifacts
from mpcbed.store.tables import UNFINISHED, ExperimentRow, JobRow, RunRow, Status, TrialRow, UserRow
from mpcbed.store.workers import Abilities, sandbox_on
from mpcbed.trial import Trial

MAX_LAPSES = 3

# Even if nobody has noticed: what froze a holder for that long may have disturbed its run.
_IN_TIME = JobRow.lease_expires_at > func.now()
_SILENCE = "it fell silent, or could not reach the database"

logger = logging.getLogger(__name__)


class LeaseLostError(Exception):
    """The job has ended, or is another worker's now."""


@dataclass(frozen=True)
class Claim:
    job_id: int
    fencing_token: int
    experiment_id: UUID
    settings: RunSettings
    trials: list[Trial]
    # The trial and repetition of each run that an earlier holder stored.
    finished: set[tuple[int, int]]
    owner: UUID = ADMINISTRATOR


def claim(
    session: Session, worker: str, abilities: Abilities, lease_s: float, task: str | None = None
) -> Claim | None:
    """Of the jobs that this worker can run, take the oldest of the user served longest ago."""
    in_turn = _runnable(abilities).order_by(UserRow.served_at.nulls_first(), JobRow.id)
    job = session.scalar(in_turn.limit(1).with_for_update(of=JobRow, skip_locked=True))
    if job is None:
        return None
    experiment = session.get_one(ExperimentRow, job.experiment_id)
    session.get_one(UserRow, experiment.owner_id).served_at = func.now()
    job.status, job.worker, job.task, job.lapse_cause = "running", worker, task, None
    job.fencing_token += 1
    job.started_at = job.started_at or func.now()
    job.lease_expires_at = func.now() + timedelta(seconds=lease_s)
    definitions = select(TrialRow.definition).where(TrialRow.job_id == job.id)
    finished = (
        select(RunRow.trial, RunRow.repetition).join(TrialRow).where(TrialRow.job_id == job.id)
    )
    return Claim(
        job_id=job.id,
        fencing_token=job.fencing_token,
        experiment_id=job.experiment_id,
        settings=RunSettings.model_validate(experiment.spec),
        trials=list(
            map(Trial.model_validate, session.scalars(definitions.order_by(TrialRow.number)))
        ),
        finished={(trial, repetition) for trial, repetition in session.execute(finished)},
        owner=experiment.owner_id,
    )


def others_turn(session: Session, held: Claim, abilities: Abilities) -> bool:
    """Whether another user's job would be claimed before this one, were it given back."""
    served_at = session.get_one(UserRow, held.owner).served_at
    earlier = UserRow.served_at.is_(None) | (UserRow.served_at < served_at)
    return bool(session.scalar(select(_runnable(abilities).where(earlier).exists())))


def renew(session: Session, held: Claim, lease_s: float) -> bool:
    """Extend the lease, and say whether the job is to be cancelled."""
    return _fenced(
        session, held, _IN_TIME, lease_expires_at=func.now() + timedelta(seconds=lease_s)
    )


def require_held(session: Session, held: Claim) -> None:
    """The lease cannot pass on before the transaction ends."""
    _fenced(session, held, status="running")


def store_run(
    session: Session, held: Claim, run: Run, contents: Mapping[str, bytes] | None = None
) -> None:
    """`contents` are those of its artifacts, by name."""
    # The update locks the job's row, so that the lease cannot pass on before this commits.
    size = len(run.model_dump_json()) + sum(each.size_bytes for each in run.artifacts)
    _fenced(session, held, _IN_TIME, lapses=0, stored_bytes=JobRow.stored_bytes + size)
    values = run.model_dump() | {"experiment_id": held.experiment_id}
    new = insert(RunRow).values(values).on_conflict_do_nothing()
    if session.scalar(new.returning(RunRow.trial)):
        for name, content in (contents or {}).items():
            artifacts.add(session, held.experiment_id, run, name, content)


def finish(session: Session, held: Claim, status: Status, error: str | None = None) -> None:
    _fenced(
        session, held, status=status, error=error, finished_at=func.now(), lease_expires_at=None
    )


def release(session: Session, held: Claim) -> None:
    """Give the job back unfinished."""
    _fenced(session, held, **_requeued())


def abandon(session: Session, held: Claim, cause: str) -> None:
    """End the lease as if its holder had died."""
    _fenced(session, held, lease_expires_at=func.now(), lapse_cause=cause)


def cancel(session: Session, experiment_id: UUID) -> None:
    """End queued jobs now. A running job's holder learns of it when it next renews."""
    queued = JobRow.status == "queued"
    session.execute(
        update(JobRow)
        .where(JobRow.experiment_id == experiment_id, JobRow.status.in_(UNFINISHED))
        .values(
            cancel_requested=True,
            status=case((queued, "cancelled"), else_=JobRow.status),
            finished_at=case((queued, func.now())),
        )
    )


def cancel_all(session: Session, owner: UUID) -> None:
    unfinished = ExperimentRow.jobs.any(JobRow.status.in_(UNFINISHED))
    own = select(ExperimentRow.id).filter_by(owner_id=owner).where(unfinished)
    for experiment_id in session.scalars(own).all():
        cancel(session, experiment_id)


def expire(session: Session, cause: str, worker: str, task: str | None = None) -> None:
    """End the leases of a worker, or of one task of it, that is known to be dead."""
    held = update(JobRow).filter_by(status="running", worker=worker)
    if task is not None:
        held = held.filter_by(task=task)
    session.execute(held.values(lease_expires_at=func.now(), lapse_cause=cause))


def requeue_expired(session: Session) -> list[int]:
    """A job that keeps losing its worker fails, or it would take down one after another."""
    expired = (JobRow.status == "running") & (JobRow.lease_expires_at < func.now())
    cause = func.concat(
        f"its worker stopped {MAX_LAPSES} times in a row without finishing a run; the last time, ",
        func.coalesce(JobRow.lapse_cause, _SILENCE),
    )
    _fail(session, expired & (JobRow.lapses + 1 >= MAX_LAPSES) & ~JobRow.cancel_requested, cause)
    requeued = update(JobRow).where(expired).values(lapses=JobRow.lapses + 1, **_requeued())
    return list(session.scalars(requeued.returning(JobRow.id)))


def fail_unrunnable(session: Session, workers: Sequence[Abilities]) -> None:
    """End the queued jobs whose pinned engine or site no known worker has."""
    kinds = select(JobRow.site, JobRow.engine_digests).filter_by(status="queued").distinct()
    for site, requirements in session.execute(kinds).all():
        if cause := obstacle(site, requirements, workers):
            alike = select(JobRow.id).filter_by(
                status="queued", site=site, engine_digests=requirements
            )
            _fail(session, JobRow.id.in_(alike.with_for_update(skip_locked=True)), cause)


def obstacle(site: str, requirements: Sequence[str], workers: Sequence[Abilities]) -> str | None:
    """Why none of these workers could run such a job. None while no worker is known."""
    on_site = [worker for worker in workers if site in worker.working_sites]
    missing = [set(requirements) - set(worker.requirements_met) for worker in on_site]
    if not workers or not all(missing):
        return None
    if not on_site:
        return f"no worker has the site {site} any more"
    if all(sandbox_on(site) in each for each in missing):
        return f"no worker can run uploaded programs on {site} any more"
    return "the engine has changed since the experiment was submitted; submit it again"


def experiment_of(session: Session, job_id: int) -> UUID:
    return session.get_one(JobRow, job_id).experiment_id


def waiting_sites(session: Session) -> list[str]:
    return list(session.scalars(select(JobRow.site).where(JobRow.status == "queued").distinct()))


def _runnable(abilities: Abilities) -> Select[JobRow]:
    return (
        select(JobRow)
        .join(ExperimentRow)
        .join(UserRow)
        .where(
            JobRow.status == "queued",
            JobRow.site.in_(abilities.working_sites),
            JobRow.engine_digests.contained_by(abilities.requirements_met),
        )
    )


def _fail(session: Session, which: ColumnElement[bool], cause: ColumnElement[str] | str) -> None:
    failed = (
        update(JobRow)
        .where(which)
        .values(status="failed", error=cause, finished_at=func.now(), lease_expires_at=None)
    )
    ended = session.execute(failed.returning(JobRow.experiment_id, JobRow.error))
    for experiment_id, error in set(ended):
        with about(experiment_id):
            logger.warning("the job ended as failed: %s", error)


def _requeued() -> dict[str, Any]:
    return {
        "status": case((JobRow.cancel_requested, "cancelled"), else_="queued"),
        "finished_at": case((JobRow.cancel_requested, func.now())),
        "lease_expires_at": None,
    }


def _fenced(session: Session, held: Claim, *conditions: ColumnElement[bool], **values: Any) -> bool:
    cancel_requested: bool | None = session.scalar(
        update(JobRow)
        .where(
            JobRow.id == held.job_id,
            JobRow.fencing_token == held.fencing_token,
            JobRow.status == "running",
            *conditions,
        )
        .values(**values)
        .returning(JobRow.cancel_requested)
    )
    if cancel_requested is None:
        raise LeaseLostError
    return cancel_requested
