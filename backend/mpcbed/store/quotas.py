"""What a user has stored and queued. A check follows the writes, which its error undoes."""

from uuid import UUID

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from mpcbed.accounts import Usage
from mpcbed.store.errors import QuotaError
from mpcbed.store.tables import UNFINISHED, UPLOAD_TABLES, ExperimentRow, JobRow, RunRow, UserRow


def usage(session: Session, owner: UUID) -> Usage:
    return Usage(storage_bytes=_stored(session, owner), queued_runs=_queued(session, owner))


def lock(session: Session, owner: UUID) -> None:
    """So that two requests cannot both take the last of a quota."""
    session.execute(select(func.pg_advisory_xact_lock(func.hashtext(f"quota {owner}"))))


def require_storage(session: Session, owner: UUID, *, locking: bool = True) -> None:
    if (most := session.get_one(UserRow, owner).storage_mib) is None:
        return
    if locking:
        lock(session, owner)
    if _stored(session, owner) > most << 20:
        raise QuotaError(
            f"this does not fit in your storage quota of {most:,} MiB; "
            "delete experiments or uploads, or ask the administrator for more"
        )


def require_queue(session: Session, owner: UUID) -> None:
    if (most := session.get_one(UserRow, owner).queued_runs) is None:
        return
    lock(session, owner)
    if (queued := _queued(session, owner)) > most:
        raise QuotaError(
            f"this would make {queued:,} queued runs, and your quota is {most:,}; "
            "submit fewer, wait, or ask the administrator for more"
        )


def require_may_run(session: Session, owner: UUID, *, costs_money: bool) -> None:
    """Checked again when a job starts, because what was allowed at submission can have changed."""
    user = session.get_one(UserRow, owner)
    if user.disabled:
        raise QuotaError("your account was disabled")
    if costs_money and not user.may_use_cloud:
        raise QuotaError("the administrator no longer allows you cloud sites")
    require_storage(session, owner, locking=False)


def _stored(session: Session, owner: UUID) -> int:
    sums = [
        select(func.sum(JobRow.stored_bytes)).join(ExperimentRow).filter_by(owner_id=owner),
        *(select(func.sum(each.size_bytes)).filter_by(owner_id=owner) for each in UPLOAD_TABLES),
    ]
    return sum(int(session.scalar(each) or 0) for each in sums)


def _queued(session: Session, owner: UUID) -> int:
    made = select(func.count()).where(RunRow.experiment_id == ExperimentRow.id).scalar_subquery()
    planned = ExperimentRow.trial_count * ExperimentRow.spec["repetitions"].as_integer()
    left = select(func.sum(planned - made)).where(
        ExperimentRow.owner_id == owner, ExperimentRow.jobs.any(JobRow.status.in_(UNFINISHED))
    )
    return int(session.scalar(left) or 0)
