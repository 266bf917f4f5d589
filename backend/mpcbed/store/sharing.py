"""Who owns a thing, and the key with which others can read it."""

import secrets
from dataclasses import dataclass
from typing import Literal
from uuid import UUID

from sqlalchemy import func, select, update
from sqlalchemy.orm import Session

from mpcbed.store.tables import CircuitRow, EngineRow, ExperimentRow, OwnedRow, UserRow, ZoneRow

Kind = Literal["experiment", "circuit", "engine", "zone"]

_TABLES: dict[Kind, type[OwnedRow]] = {
    "experiment": ExperimentRow,
    "circuit": CircuitRow,
    "engine": EngineRow,
    "zone": ZoneRow,
}


@dataclass(frozen=True)
class Shared:
    kind: Kind
    id: UUID
    owner: UUID


def owner_of(session: Session, kind: Kind, thing: UUID) -> UUID | None:
    table = _TABLES[kind]
    return session.scalar(select(table.owner_id).where(table.id == thing))


def share(session: Session, kind: Kind, thing: UUID) -> str:
    """The same key, until it is withdrawn."""
    table = _TABLES[kind]
    key = func.coalesce(table.share_key, secrets.token_hex(24))
    shared = update(table).where(table.id == thing).values(share_key=key)
    return str(session.scalars(shared.returning(table.share_key)).one())


def withdraw(session: Session, kind: Kind, thing: UUID) -> None:
    table = _TABLES[kind]
    session.execute(update(table).where(table.id == thing).values(share_key=None))


def opened_by(session: Session, key: str) -> Shared | None:
    # PostgreSQL's text has no place for some characters.
    for kind, table in _TABLES.items() if key.isalnum() else ():
        found = select(table.id, table.owner_id).where(table.share_key == key)
        if row := session.execute(found.join(UserRow).where(~UserRow.disabled)).one_or_none():
            return Shared(kind, *row)
    return None
