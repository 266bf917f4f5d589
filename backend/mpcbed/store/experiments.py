"""Creating experiments, and reading how far they are."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime
from uuid import UUID

from pydantic import BaseModel, Field
from sqlalchemy import Text, cast, delete, func, select
from sqlalchemy.dialects.postgresql import JSONB, insert
from sqlalchemy.orm import Session, selectinload

from mpcbed.accounts import ADMINISTRATOR
from mpcbed.deployment import Deployment
from mpcbed.planning import Plan
from mpcbed.results import RunStatus
from mpcbed.store import deployments, quotas
from mpcbed.store.tables import UNFINISHED, ExperimentRow, JobRow, RunRow, Status, TrialRow
from mpcbed.store.workers import requirement_of
from mpcbed.trial import Trial, by_network

# As JSONB, which does not escape letters beyond ASCII.
_SPEC_VALUES = func.concat_ws(
    " ",
    *(
        cast(ExperimentRow.spec[axis], JSONB)
        for axis in ("protocols", "workloads", "transports", "networks", "connections")
    ),
)


class Progress(BaseModel):
    """An experiment without its results."""

    id: UUID
    name: str
    note: str = ""
    imported_at: datetime | None = Field(default=None, description="It ran somewhere else.")
    status: Status = Field(description="done: every trial ended, whatever its runs' statuses.")
    cancel_requested: bool
    created_at: datetime
    started_at: datetime | None
    finished_at: datetime | None
    trial_count: int
    runs_planned: int
    runs_finished: int
    run_statuses: dict[RunStatus, int]
    errors: list[str] = Field(description="Why trials could not be run at all.")
    deployments: list[Deployment] = Field(default=[], description="Those that are alive.")
    shared: bool = Field(default=False, description="It has a read-only link.")


class Submission(BaseModel):
    """Tells a repeated request from a new one."""

    idempotency_key: str | None
    request_digest: str
    owner_id: UUID = ADMINISTRATOR


class KeyReusedError(Exception):
    pass


def find_repeated(session: Session, submission: Submission) -> UUID | None:
    if submission.idempotency_key is None:
        return None
    key = submission.model_dump(include={"owner_id", "idempotency_key"})
    earlier = session.scalar(select(ExperimentRow).filter_by(**key))
    if earlier and earlier.request_digest != submission.request_digest:
        raise KeyReusedError("this Idempotency-Key was already used with a different spec")
    return earlier.id if earlier else None


def create(session: Session, plan: Plan, submission: Submission) -> UUID:
    experiment_id: UUID | None = session.scalar(
        insert(ExperimentRow)
        .values(
            name=plan.spec.name,
            spec=plan.spec.model_dump(),
            left_out=[item.model_dump() for item in plan.left_out],
            warnings=plan.warnings,
            trial_count=len(plan.trials),
            **submission.model_dump(),
        )
        .on_conflict_do_nothing(index_elements=["owner_id", "idempotency_key"])
        .returning(ExperimentRow.id)
    )
    if experiment_id is None:
        winner = find_repeated(session, submission)
        assert winner is not None
        return winner
    groups = by_network(plan.trials)
    jobs = [
        JobRow(
            experiment_id=experiment_id,
            site=trials[0].network.site,
            engine_digests=sorted(set(map(requirement_of, trials))),
            stored_bytes=sum(len(trial.model_dump_json()) for trial in trials),
        )
        for trials in groups
    ]
    jobs[0].stored_bytes += len(plan.model_dump_json(exclude={"trials"}))
    session.add_all(jobs)
    session.flush()
    session.add_all(
        TrialRow(
            experiment_id=experiment_id,
            number=trial.number,
            job_id=job.id,
            key=trial.key,
            definition=trial.model_dump(),
        )
        for job, trials in zip(jobs, groups, strict=True)
        for trial in trials
    )
    quotas.require_queue(session, submission.owner_id)
    quotas.require_storage(session, submission.owner_id)
    return experiment_id


def progress(session: Session, experiment_id: UUID) -> Progress | None:
    row = session.get(ExperimentRow, experiment_id, options=[selectinload(ExperimentRow.jobs)])
    return _progress(session, [row])[0] if row else None


def page(
    session: Session, limit: int, offset: int, search: str = "", owner: UUID = ADMINISTRATOR
) -> tuple[list[Progress], int]:
    """The newest first, and how many there are in all that have every word of `search`."""
    searched = (ExperimentRow.name, ExperimentRow.note, cast(ExperimentRow.id, Text), _SPEC_VALUES)
    text = func.concat_ws(" ", *searched)
    matches = [text.icontains(word, autoescape=True) for word in search.split()]
    matches.append(ExperimentRow.owner_id == owner)
    rows = session.scalars(
        select(ExperimentRow)
        .where(*matches)
        .options(selectinload(ExperimentRow.jobs))
        .order_by(ExperimentRow.created_at.desc(), ExperimentRow.id)
        .limit(limit)
        .offset(offset)
    ).all()
    total = session.execute(select(func.count(ExperimentRow.id)).where(*matches)).scalar_one()
    return _progress(session, rows), total


def all_ids(session: Session, owner: UUID = ADMINISTRATOR) -> list[UUID]:
    """The oldest first."""
    own = select(ExperimentRow.id).filter_by(owner_id=owner)
    return list(session.scalars(own.order_by(ExperimentRow.created_at)))


def relabel(session: Session, experiment_id: UUID, name: str | None, note: str | None) -> None:
    row = session.get_one(ExperimentRow, experiment_id, with_for_update=True)
    if name is not None:
        row.name, row.spec = name, row.spec | {"name": name}
    if note is not None:
        row.note = note


def remove(session: Session, experiment_id: UUID) -> None:
    """With its runs. Its files stay, as uploads."""
    session.execute(delete(ExperimentRow).where(ExperimentRow.id == experiment_id))


def trials(
    session: Session, experiment_id: UUID, numbers: Sequence[int] | None = None
) -> list[Trial]:
    definitions = select(cast(TrialRow.definition, Text)).where(
        TrialRow.experiment_id == experiment_id
    )
    if numbers is not None:
        definitions = definitions.where(TrialRow.number.in_(numbers))
    texts = session.scalars(definitions.order_by(TrialRow.number))
    return list(map(Trial.model_validate_json, texts))


def _progress(session: Session, rows: Sequence[ExperimentRow]) -> list[Progress]:
    """Runs are counted after the jobs were read, so that `done` never comes with too few."""
    counts: defaultdict[UUID, dict[str, int]] = defaultdict(dict)
    for experiment_id, status, count in session.execute(
        select(RunRow.experiment_id, RunRow.status, func.count())
        .where(RunRow.experiment_id.in_([row.id for row in rows]))
        .group_by(RunRow.experiment_id, RunRow.status)
    ):
        counts[experiment_id][status] = count
    alive = deployments.alive_of_experiments(session, [row.id for row in rows])
    return [
        Progress(
            id=row.id,
            name=row.name,
            note=row.note,
            imported_at=row.imported_at,
            status=_status(row.jobs),
            cancel_requested=any(job.cancel_requested for job in row.jobs),
            created_at=row.created_at,
            started_at=min((job.started_at for job in row.jobs if job.started_at), default=None),
            finished_at=_finished_at(row.jobs),
            trial_count=row.trial_count,
            runs_planned=row.trial_count * row.spec["repetitions"],
            runs_finished=sum(counts[row.id].values()),
            run_statuses=counts[row.id],
            errors=list(dict.fromkeys(job.error for job in row.jobs if job.error)),
            deployments=[each for each in alive if each.experiment_id == row.id],
            shared=row.shared,
        )
        for row in rows
    ]


def _finished_at(jobs: Sequence[JobRow]) -> datetime | None:
    times = [job.finished_at for job in jobs if job.finished_at]
    return max(times) if len(times) == len(jobs) else None


def _status(jobs: Sequence[JobRow]) -> Status:
    statuses = {job.status for job in jobs}
    if statuses.intersection(UNFINISHED):
        return "running" if any(job.started_at for job in jobs) else "queued"
    if "cancelled" in statuses:
        return "cancelled"
    return "failed" if "failed" in statuses else "done"
