"""The part of `store.files` that was released under these names."""

from uuid import UUID

from sqlalchemy.orm import Session

from mpcbed.store.files import CIRCUITS, StoredFiles
from mpcbed.store.files import Circuit as Circuit

StoredCircuits = StoredFiles
add = CIRCUITS.add
all_circuits = CIRCUITS.of_owner


def find(session: Session, owner: UUID, circuit_id: UUID) -> Circuit | None:
    return CIRCUITS.find(session, owner, circuit_id)


def remove(session: Session, owner: UUID, circuit: Circuit) -> None:
    CIRCUITS.remove(session, owner, circuit)
