"""Zone uploads."""

from typing import Annotated
from uuid import UUID

from fastapi import APIRouter, Depends, Request, status
from fastapi.responses import FileResponse

from mpcbed.api import files
from mpcbed.api.callers import OwnerDep
from mpcbed.api.dependencies import ServiceDep, SessionDep
from mpcbed.api.paging import Page
from mpcbed.api.uploads import SELF_LIMITED, UPLOAD_BODY
from mpcbed.store.files import ZONES, Zone

router = APIRouter(prefix="/zones", tags=["zones"])


def _existing(zone_id: UUID, owner: OwnerDep, session: SessionDep) -> Zone:
    return files.existing(ZONES, session, owner, zone_id)


ZoneDep = Annotated[Zone, Depends(_existing)]


@router.post(
    "", status_code=status.HTTP_201_CREATED, openapi_extra=UPLOAD_BODY, max_body_size=SELF_LIMITED
)
async def upload_zone(request: Request, session: SessionDep, owner: OwnerDep) -> Zone:
    """Takes a DNS zone file."""
    return await files.receive(ZONES, request, session, owner)


@router.get("")
def list_zones(session: SessionDep, owner: OwnerDep) -> Page[Zone]:
    """All of them, the newest first."""
    return files.listed(ZONES, session, owner)


@router.get("/{zone_id}")
def get_zone(zone: ZoneDep) -> Zone:
    return zone


@router.get("/{zone_id}/file", response_class=FileResponse)
def download_zone(zone: ZoneDep, session: SessionDep, service: ServiceDep) -> FileResponse:
    return files.content(zone, session, service)


@router.delete("/{zone_id}", status_code=status.HTTP_204_NO_CONTENT)
def delete_zone(zone: ZoneDep, owner: OwnerDep, session: SessionDep) -> None:
    """409 while an experiment uses it."""
    ZONES.remove(session, owner, zone)
    session.commit()
