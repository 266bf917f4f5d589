"""Read-only links to an experiment or an upload."""

from typing import Annotated
from uuid import UUID

from fastapi import APIRouter, Depends, HTTPException, Path, Request, Response, status
from pydantic import BaseModel, Field

from mpcbed.api.auth import set_cookie
from mpcbed.api.callers import BearerDep, OwnerDep, share_cookie, unauthorised
from mpcbed.api.dependencies import API_PREFIX, ServiceDep, SessionDep
from mpcbed.store import sharing
from mpcbed.store.sharing import Kind

router = APIRouter(tags=["sharing"])
entrance = APIRouter(tags=["sharing"])


class ShareLink(BaseModel):
    key: str = Field(description="As a bearer token, it reads this one thing.")
    link: str = Field(description="The page that takes it, after the server's address.")


class SharedThing(BaseModel):
    kind: Kind
    id: UUID


@entrance.post("/session/shared")
def open_shared(
    bearer: BearerDep,
    request: Request,
    response: Response,
    session: SessionDep,
    service: ServiceDep,
) -> SharedThing:
    """Trade a link's key, as the bearer token, for a cookie that reads what it shares."""
    shared = sharing.opened_by(session, bearer.credentials) if bearer else None
    if bearer is None or shared is None:
        raise unauthorised("this link is incomplete, or its owner has withdrawn it")
    path = f"{API_PREFIX}/{shared.kind}s/{shared.id}"
    set_cookie(request, response, share_cookie(service), bearer.credentials, path)
    return SharedThing(kind=shared.kind, id=shared.id)


def _add_routes(kind: Kind) -> None:
    def own(
        thing: Annotated[UUID, Path(alias=f"{kind}_id")], owner: OwnerDep, session: SessionDep
    ) -> UUID:
        if sharing.owner_of(session, kind, thing) != owner:
            raise HTTPException(status.HTTP_404_NOT_FOUND, f"no {kind} has this id")
        return thing

    path = f"/{kind}s/{{{kind}_id}}/share"

    @router.put(path, name=f"share_{kind}")
    def share(thing: Annotated[UUID, Depends(own)], session: SessionDep) -> ShareLink:
        """Gives the same link until it is withdrawn."""
        key = sharing.share(session, kind, thing)
        session.commit()
        return ShareLink(key=key, link=f"/shared#key={key}")

    @router.delete(path, name=f"unshare_{kind}", status_code=status.HTTP_204_NO_CONTENT)
    def unshare(thing: Annotated[UUID, Depends(own)], session: SessionDep) -> None:
        sharing.withdraw(session, kind, thing)
        session.commit()


_add_routes("experiment")
_add_routes("circuit")
_add_routes("engine")
_add_routes("zone")
