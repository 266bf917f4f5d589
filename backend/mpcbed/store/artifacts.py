"""The files that runs made."""

from collections.abc import Collection
from uuid import UUID

from sqlalchemy import func, insert, select
from sqlalchemy.orm import Session

from mpcbed.results import Run, RunArtifacts
from mpcbed.store.tables import ArtifactRow, RunRow


def add(session: Session, experiment_id: UUID, run: Run, name: str, content: bytes) -> None:
    key = {"experiment_id": experiment_id, "trial": run.trial, "repetition": run.repetition}
    session.execute(insert(ArtifactRow), key | {"name": name, "content": content})


def content(
    session: Session, experiment_id: UUID, trial: int, repetition: int, name: str
) -> bytes | None:
    key = {"experiment_id": experiment_id, "trial": trial, "repetition": repetition, "name": name}
    return session.scalar(select(ArtifactRow.content).filter_by(**key))


def page(
    session: Session, experiment_id: UUID, trials: Collection[int] | None, limit: int, offset: int
) -> tuple[list[RunArtifacts], int]:
    """The runs that have any, in order, and how many such runs there are in all."""
    having = select(RunRow.trial, RunRow.repetition, RunRow.artifacts).where(
        RunRow.experiment_id == experiment_id, func.jsonb_array_length(RunRow.artifacts) > 0
    )
    if trials is not None:
        having = having.where(RunRow.trial.in_(trials))
    wanted = having.order_by(RunRow.trial, RunRow.repetition).limit(limit).offset(offset)
    items = list(map(RunArtifacts.model_validate, session.execute(wanted).mappings()))
    return items, session.execute(select(func.count()).select_from(having.subquery())).scalar_one()
