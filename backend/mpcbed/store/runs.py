"""Reading runs, in the order of trial and repetition."""

from collections.abc import Collection, Iterator
from uuid import UUID

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from mpcbed.results import RunOutline
from mpcbed.store.tables import RunRow
from mpcbed.timeline import Timeline

_ROWS_PER_FETCH = 500


def read[R: RunOutline](
    session: Session,
    model: type[R],
    experiment_id: UUID,
    trial: int | None = None,
    *,
    trials: Collection[int] | None = None,
) -> Iterator[R]:
    """Fetches only the columns that `model` has, a few at a time."""
    statement = (
        select(*(getattr(RunRow, name) for name in model.model_fields))
        .where(RunRow.experiment_id == experiment_id)
        .order_by(RunRow.trial, RunRow.repetition)
        .execution_options(yield_per=_ROWS_PER_FETCH)
    )
    if trial is not None:
        statement = statement.where(RunRow.trial == trial)
    if trials is not None:
        statement = statement.where(RunRow.trial.in_(trials))
    for row in session.execute(statement).mappings():
        yield model.model_validate(row)


def rate_names(session: Session, experiment_id: UUID, trials: Collection[int] | None) -> list[str]:
    """Of these trials, or of all."""
    names = select(func.jsonb_object_keys(RunRow.rates)).where(
        RunRow.experiment_id == experiment_id
    )
    if trials is not None:
        names = names.where(RunRow.trial.in_(trials))
    return list(session.scalars(names.distinct()))


def timeline(session: Session, experiment_id: UUID, trial: int, repetition: int) -> Timeline | None:
    row = session.get(RunRow, (experiment_id, trial, repetition))
    return Timeline.model_validate(row.timeline) if row and row.timeline else None
