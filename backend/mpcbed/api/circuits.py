"""Circuit uploads."""

from typing import Annotated
from uuid import UUID

from fastapi import APIRouter, Depends, Request, status
from fastapi.responses import FileResponse

from mpcbed.accounts import ADMINISTRATOR
from mpcbed.api import files
from mpcbed.api.callers import OwnerDep
from mpcbed.api.dependencies import ServiceDep, SessionDep
from mpcbed.api.paging import Page
from mpcbed.api.uploads import SELF_LIMITED, UPLOAD_BODY
from mpcbed.store.files import CIRCUITS, Circuit

MAX_CIRCUIT_BYTES = files.MAX_FILE_BYTES

router = APIRouter(prefix="/circuits", tags=["circuits"])


def _existing(circuit_id: UUID, owner: OwnerDep, session: SessionDep) -> Circuit:
    return files.existing(CIRCUITS, session, owner, circuit_id)


CircuitDep = Annotated[Circuit, Depends(_existing)]


@router.post(
    "", status_code=status.HTTP_201_CREATED, openapi_extra=UPLOAD_BODY, max_body_size=SELF_LIMITED
)
async def upload_circuit(
    request: Request, session: SessionDep, owner: OwnerDep = ADMINISTRATOR
) -> Circuit:
    """Takes Bristol Format, Bristol Fashion or libscapi's format."""
    return await files.receive(CIRCUITS, request, session, owner)


@router.get("")
def list_circuits(session: SessionDep, owner: OwnerDep = ADMINISTRATOR) -> Page[Circuit]:
    """All of them, the newest first."""
    return files.listed(CIRCUITS, session, owner)


@router.get("/{circuit_id}")
def get_circuit(circuit: CircuitDep) -> Circuit:
    return circuit


@router.get("/{circuit_id}/file", response_class=FileResponse)
def download_circuit(circuit: CircuitDep, session: SessionDep, service: ServiceDep) -> FileResponse:
    return files.content(circuit, session, service)


@router.delete("/{circuit_id}", status_code=status.HTTP_204_NO_CONTENT)
def delete_circuit(circuit: CircuitDep, owner: OwnerDep, session: SessionDep) -> None:
    """409 while an experiment uses it."""
    CIRCUITS.remove(session, owner, circuit)
    session.commit()
