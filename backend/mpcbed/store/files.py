"""Uploaded files that workloads take: circuits and zones."""

from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from uuid import UUID

from pydantic import BaseModel, ConfigDict
from sqlalchemy import Text, cast, delete, select
from sqlalchemy.dialects.postgresql import insert
from sqlalchemy.orm import Session

from mpcbed.accounts import ADMINISTRATOR
from mpcbed.contract import FileKind
from mpcbed.own_engine import CircuitInfo, FileInfo, ZoneInfo
from mpcbed.store import blobs, quotas
from mpcbed.store.errors import ConflictError
from mpcbed.store.tables import CircuitRow, ExperimentRow, FileRow, TrialRow, ZoneRow
from mpcbed.trial import UserFile


class UploadedFile(BaseModel):
    model_config = ConfigDict(from_attributes=True)

    id: UUID
    name: str
    digest: str
    size_bytes: int
    created_at: datetime
    shared: bool = False


class Circuit(UploadedFile):
    info: CircuitInfo


class Zone(UploadedFile):
    info: ZoneInfo


@dataclass(frozen=True)
class Shelf[F: UploadedFile]:
    """The uploads of one kind."""

    kind: FileKind
    table: type[FileRow]
    model: type[F]

    def add(
        self, session: Session, name: str, path: Path, info: FileInfo, owner: UUID = ADMINISTRATOR
    ) -> F:
        """The same content under the same name is the same upload."""
        key = {"owner_id": owner, "digest": blobs.add(session, path), "name": name}
        session.execute(
            insert(self.table)
            .values(size_bytes=path.stat().st_size, info=info.model_dump(), **key)
            .on_conflict_do_nothing()
        )
        quotas.require_storage(session, owner)
        return self.model.model_validate(session.scalars(select(self.table).filter_by(**key)).one())

    def find(self, session: Session, owner: UUID, upload_id: UUID) -> F | None:
        row = session.get(self.table, upload_id)
        return self.model.model_validate(row) if row and row.owner_id == owner else None

    def of_owner(self, session: Session, owner: UUID = ADMINISTRATOR) -> list[F]:
        """The newest first."""
        own = select(self.table).filter_by(owner_id=owner).order_by(self.table.created_at.desc())
        return [self.model.model_validate(row) for row in session.scalars(own)]

    def remove(self, session: Session, owner: UUID, file: F) -> None:
        """Not while an experiment has it, whose bundle would then be incomplete."""
        mentions = cast(TrialRow.definition, Text).contains(file.digest)
        users = select(ExperimentRow.name).filter_by(owner_id=owner).join(TrialRow).where(mentions)
        if name := session.scalar(users.limit(1)):
            raise ConflictError(f"the experiment '{name}' uses it; delete that first")
        session.execute(delete(self.table).where(self.table.id == file.id))
        blobs.remove_unused(session)


CIRCUITS = Shelf("circuit", CircuitRow, Circuit)
ZONES = Shelf("zone", ZoneRow, Zone)
SHELVES: dict[FileKind, Shelf[Circuit] | Shelf[Zone]] = {"circuit": CIRCUITS, "zone": ZONES}


class StoredFiles:
    """Finds a user's uploads, and keeps a copy of each that is used in a folder on this machine."""

    def __init__(self, session: Session, cache: Path, owner: UUID = ADMINISTRATOR) -> None:
        self._owner = owner
        self._session = session
        self._cache = cache

    def by_file(self, name: str, kind: FileKind = "circuit") -> UserFile:
        raise ValueError(
            f"the server reads no files: upload the {kind} and give its 'id', "
            "or use 'mpcbed submit', which does so"
        )

    def by_upload(self, upload_id: str, kind: FileKind = "circuit") -> UserFile:
        file = self.of_any_kind(upload_id)
        if file is None:
            raise ValueError(f"no uploaded {kind} has this id")
        if file.kind != kind:
            raise ValueError(f"this is the id of the {file.kind} {file.name}, and not of a {kind}")
        return file

    def of_any_kind(self, upload_id: str) -> UserFile | None:
        try:
            wanted = UUID(upload_id)
        except ValueError:
            return None
        for kind, shelf in SHELVES.items():
            if found := shelf.find(self._session, self._owner, wanted):
                return UserFile(name=found.name, digest=found.digest, kind=kind)
        return None

    def path(self, file: UserFile) -> Path:
        return blobs.cached(self._session, file.digest, self._cache)
