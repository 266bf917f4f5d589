"""The schema. Every change needs a migration."""

from datetime import datetime
from typing import Any, Literal
from uuid import UUID, uuid4

from sqlalchemy import (
    JSON,
    BigInteger,
    DateTime,
    Double,
    ForeignKey,
    ForeignKeyConstraint,
    Index,
    MetaData,
    Text,
    UniqueConstraint,
    func,
)
from sqlalchemy.dialects.postgresql import JSONB
from sqlalchemy.orm import DeclarativeBase, Mapped, mapped_column, registry, relationship

from mpcbed.accounts import ADMINISTRATOR

Status = Literal["queued", "running", "done", "failed", "cancelled"]
CredentialKind = Literal["token", "session"]
EngineStatus = Literal["describing", "ready", "refused"]

UNFINISHED = ("queued", "running")


class Base(DeclarativeBase):
    registry = registry(
        metadata=MetaData(
            naming_convention={
                "pk": "%(table_name)s_pkey",
                "fk": "%(table_name)s_%(column_0_N_name)s_fkey",
                "uq": "%(table_name)s_%(column_0_N_name)s_key",
                "ix": "%(table_name)s_%(column_0_N_name)s_idx",
            }
        ),
        type_annotation_map={
            str: Text,
            int: BigInteger,
            float: Double,
            datetime: DateTime(timezone=True),
        },
    )


class UserRow(Base):
    __tablename__ = "users"

    id: Mapped[UUID] = mapped_column(primary_key=True, default=uuid4)
    name: Mapped[str]
    password_hash: Mapped[str | None]
    invitation_digest: Mapped[str | None] = mapped_column(unique=True)
    invitation_expires_at: Mapped[datetime | None]
    disabled: Mapped[bool] = mapped_column(default=False)
    storage_mib: Mapped[int | None]
    queued_runs: Mapped[int | None]
    may_use_cloud: Mapped[bool]
    # When a worker last took a job of theirs.
    served_at: Mapped[datetime | None]
    created_at: Mapped[datetime] = mapped_column(server_default=func.now())

    @property
    def has_password(self) -> bool:
        return self.password_hash is not None


Index("users_name_key", func.lower(UserRow.name), unique=True)


class CredentialRow(Base):
    """An API token, or a browser's session."""

    __tablename__ = "credentials"

    id: Mapped[UUID] = mapped_column(primary_key=True, default=uuid4)
    user_id: Mapped[UUID] = mapped_column(ForeignKey("users.id", ondelete="CASCADE"), index=True)
    kind: Mapped[CredentialKind] = mapped_column(Text)
    digest: Mapped[str] = mapped_column(unique=True)
    name: Mapped[str]
    # The token that it was made with, and ends with.
    parent_id: Mapped[UUID | None] = mapped_column(ForeignKey("credentials.id", ondelete="CASCADE"))
    created_at: Mapped[datetime] = mapped_column(server_default=func.now())
    last_used_at: Mapped[datetime | None]


class AttemptRow(Base):
    """A password that was tried lately, and not found right."""

    __tablename__ = "sign_in_attempts"

    id: Mapped[int] = mapped_column(primary_key=True)
    name: Mapped[str]
    address: Mapped[str]
    tried_at: Mapped[datetime] = mapped_column(server_default=func.now())


class OwnedRow(Base):
    """What belongs to one user, who can let others read it."""

    __abstract__ = True

    id: Mapped[UUID] = mapped_column(primary_key=True, default=uuid4)
    owner_id: Mapped[UUID] = mapped_column(
        ForeignKey("users.id", ondelete="CASCADE"), default=ADMINISTRATOR
    )
    share_key: Mapped[str | None] = mapped_column(unique=True)

    @property
    def shared(self) -> bool:
        return self.share_key is not None


class ExperimentRow(OwnedRow):
    __tablename__ = "experiments"
    __table_args__ = (UniqueConstraint("owner_id", "idempotency_key"),)

    name: Mapped[str]
    created_at: Mapped[datetime] = mapped_column(server_default=func.now(), index=True)
    # JSON rather than JSONB wherever people see the keys, because it keeps their order.
    spec: Mapped[dict[str, Any]] = mapped_column(JSON)
    left_out: Mapped[list[dict[str, str]]] = mapped_column(JSONB, deferred=True)
    warnings: Mapped[list[str]] = mapped_column(JSONB)
    trial_count: Mapped[int]
    idempotency_key: Mapped[str | None]
    request_digest: Mapped[str]
    note: Mapped[str] = mapped_column(server_default="")
    imported_at: Mapped[datetime | None]

    jobs: Mapped[list["JobRow"]] = relationship(order_by="JobRow.id", passive_deletes=True)


class JobRow(Base):
    """An experiment's trials on one network. Its jobs' statuses make an experiment's."""

    __tablename__ = "jobs"

    id: Mapped[int] = mapped_column(primary_key=True)
    experiment_id: Mapped[UUID] = mapped_column(
        ForeignKey("experiments.id", ondelete="CASCADE"), index=True
    )
    site: Mapped[str]
    # Also "sandbox:SITE" if it has uploads, which any worker with that sandbox can fetch.
    engine_digests: Mapped[list[str]] = mapped_column(JSONB)
    status: Mapped[Status] = mapped_column(Text, default="queued", index=True)
    cancel_requested: Mapped[bool] = mapped_column(default=False)
    # Rises with every claim, so that only the latest holder's writes count.
    fencing_token: Mapped[int] = mapped_column(default=0)
    lease_expires_at: Mapped[datetime | None]
    # Leases that ran out since the job last stored a run.
    lapses: Mapped[int] = mapped_column(default=0)
    # Known only if the holder's end was seen.
    lapse_cause: Mapped[str | None]
    worker: Mapped[str | None]
    task: Mapped[str | None]
    started_at: Mapped[datetime | None]
    finished_at: Mapped[datetime | None]
    error: Mapped[str | None]
    # Of its trials and runs, as JSON, and of their artifacts.
    stored_bytes: Mapped[int] = mapped_column(server_default="0")


class TrialRow(Base):
    __tablename__ = "trials"

    experiment_id: Mapped[UUID] = mapped_column(
        ForeignKey("experiments.id", ondelete="CASCADE"), primary_key=True
    )
    number: Mapped[int] = mapped_column(primary_key=True)
    job_id: Mapped[int] = mapped_column(ForeignKey("jobs.id", ondelete="CASCADE"), index=True)
    key: Mapped[str] = mapped_column(index=True)
    definition: Mapped[dict[str, Any]] = mapped_column(JSON)
    # JSON, kept only to save time. A migration empties it when the statistics change.
    summary: Mapped[str | None]


class RunRow(Base):
    __tablename__ = "runs"
    __table_args__ = (
        ForeignKeyConstraint(
            ["experiment_id", "trial"],
            ["trials.experiment_id", "trials.number"],
            ondelete="CASCADE",
        ),
    )

    experiment_id: Mapped[UUID] = mapped_column(primary_key=True)
    trial: Mapped[int] = mapped_column(primary_key=True)
    repetition: Mapped[int] = mapped_column(primary_key=True)
    started_at: Mapped[datetime]
    status: Mapped[str]
    verified: Mapped[bool]
    timing: Mapped[str | None]
    chosen_transport: Mapped[str | None]
    choice_reason: Mapped[str | None]
    chosen_plan: Mapped[str | None]
    plan_reason: Mapped[str | None]
    encrypted: Mapped[bool | None]
    wall_ms: Mapped[float | None]
    connect_ms: Mapped[float | None]
    probe_ms: Mapped[float | None]
    setup_ms: Mapped[float | None]
    setup_bytes: Mapped[int | None]
    setup_rounds: Mapped[int | None]
    offline_ms: Mapped[float | None]
    offline_bytes: Mapped[int | None]
    offline_rounds: Mapped[int | None]
    online_ms: Mapped[float | None]
    online_bytes: Mapped[int | None]
    online_rounds: Mapped[int | None]
    ideal_ms: Mapped[float | None]
    cpu_ms: Mapped[float | None]
    peak_memory_bytes: Mapped[int | None]
    payload_bytes: Mapped[int | None]
    wire_bytes: Mapped[int | None]
    rounds: Mapped[int | None]
    measured_rtt_ms: Mapped[float | None]
    process_ms: Mapped[float | None]
    predicted_ms: Mapped[float | None]
    rates: Mapped[dict[str, float]] = mapped_column(JSONB, server_default="{}")
    self_reported: Mapped[list[str]] = mapped_column(JSONB, server_default="[]")
    warnings: Mapped[list[str]] = mapped_column(JSONB)
    error: Mapped[str | None]
    phases: Mapped[list[dict[str, Any]]] = mapped_column(JSONB)
    provenance: Mapped[dict[str, Any]] = mapped_column(JSON)
    logs: Mapped[list[str]] = mapped_column(JSONB)
    timeline: Mapped[dict[str, Any] | None] = mapped_column(JSON(none_as_null=True))
    artifacts: Mapped[list[dict[str, Any]]] = mapped_column(JSONB, server_default="[]")


class ArtifactRow(Base):
    """The content of one that its run lists."""

    __tablename__ = "artifacts"
    __table_args__ = (
        ForeignKeyConstraint(
            ["experiment_id", "trial", "repetition"],
            ["runs.experiment_id", "runs.trial", "runs.repetition"],
            ondelete="CASCADE",
        ),
    )

    experiment_id: Mapped[UUID] = mapped_column(primary_key=True)
    trial: Mapped[int] = mapped_column(primary_key=True)
    repetition: Mapped[int] = mapped_column(primary_key=True)
    name: Mapped[str] = mapped_column(primary_key=True)
    content: Mapped[bytes]


class DeploymentRow(Base):
    """It outlives its experiment, because VMs may."""

    __tablename__ = "deployments"

    id: Mapped[UUID] = mapped_column(primary_key=True)
    experiment_id: Mapped[UUID | None] = mapped_column(
        ForeignKey("experiments.id", ondelete="SET NULL"), index=True
    )
    experiment_name: Mapped[str | None]
    # It is held while this job runs under this token.
    job_id: Mapped[int | None] = mapped_column(ForeignKey("jobs.id", ondelete="SET NULL"))
    fencing_token: Mapped[int]
    worker: Mapped[str]
    site: Mapped[str]
    network: Mapped[str]
    vms: Mapped[int]
    regions: Mapped[list[str]] = mapped_column(JSONB)
    instance_type: Mapped[str | None]
    usd_per_hour: Mapped[float | None]
    status: Mapped[str] = mapped_column(index=True)
    progress: Mapped[str]
    error: Mapped[str | None]
    failed_destroys: Mapped[int]
    warning: Mapped[str | None]
    created_at: Mapped[datetime]
    expires_at: Mapped[datetime]
    destroyed_at: Mapped[datetime | None]
    # When a reaper may next try, if nobody holds it.
    due_at: Mapped[datetime] = mapped_column(server_default=func.now())
    module: Mapped[str]
    variables: Mapped[dict[str, Any]] = mapped_column(JSONB)
    account: Mapped[str | None]
    applied: Mapped[bool]


class BlobRow(Base):
    """A file's content. It lives here so that workers need no shared disk."""

    __tablename__ = "blobs"

    digest: Mapped[str] = mapped_column(primary_key=True)
    content: Mapped[bytes]


class UploadRow(OwnedRow):
    __abstract__ = True

    name: Mapped[str]
    digest: Mapped[str] = mapped_column(ForeignKey("blobs.digest"))
    size_bytes: Mapped[int]
    created_at: Mapped[datetime] = mapped_column(server_default=func.now())


class FileRow(UploadRow):
    """A file that a workload takes, with what the engine says of it."""

    __abstract__ = True

    info: Mapped[dict[str, Any]] = mapped_column(JSONB)


class CircuitRow(FileRow):
    __tablename__ = "circuits"
    __table_args__ = (UniqueConstraint("owner_id", "digest", "name"),)


class ZoneRow(FileRow):
    __tablename__ = "zones"
    __table_args__ = (UniqueConstraint("owner_id", "digest", "name"),)


class EngineRow(UploadRow):
    """One version of an uploaded engine."""

    __tablename__ = "engines"
    __table_args__ = (UniqueConstraint("owner_id", "digest", "name"),)

    definition: Mapped[dict[str, Any]] = mapped_column(JSON)
    status: Mapped[EngineStatus] = mapped_column(Text)
    error: Mapped[str | None]


UPLOAD_TABLES: tuple[type[UploadRow], ...] = (CircuitRow, ZoneRow, EngineRow)


class WorkerRow(Base):
    """What a worker has published of itself."""

    __tablename__ = "workers"

    name: Mapped[str] = mapped_column(primary_key=True)
    engines: Mapped[list[dict[str, Any]]] = mapped_column(JSON)
    sites: Mapped[list[dict[str, Any]]] = mapped_column(JSON)
    started_at: Mapped[datetime]
    seen_at: Mapped[datetime]
