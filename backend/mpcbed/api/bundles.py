"""An experiment as one file, out and in."""

import tempfile
import zipfile
from collections.abc import Iterator
from contextlib import ExitStack
from functools import partial
from typing import IO
from uuid import UUID

from fastapi import APIRouter, HTTPException, Request, status
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import StreamingResponse
from sqlalchemy.orm import Session

from mpcbed.accounts import ADMINISTRATOR
from mpcbed.api.callers import OwnerDep
from mpcbed.api.dependencies import ServiceDep, SessionDep
from mpcbed.api.downloads import COUNTED
from mpcbed.api.experiments import ExperimentDep, existing_experiment
from mpcbed.api.exports import attachment
from mpcbed.api.uploads import SELF_LIMITED, UPLOAD_BODY, uploaded
from mpcbed.bundle import open_bundle
from mpcbed.store import bundles
from mpcbed.store.database import snapshot
from mpcbed.store.experiments import Progress

MAX_BUNDLE_BYTES = 2 << 30
_CHUNK_BYTES = 1 << 18

router = APIRouter(prefix="/experiments", tags=["bundles"])


class ZipResponse(StreamingResponse):
    media_type = "application/zip"


@router.get("/{experiment_id}/bundle.zip", response_class=ZipResponse, dependencies=COUNTED)
def export_bundle(experiment: ExperimentDep, service: ServiceDep) -> ZipResponse:
    """The spec, its files, the results, their provenance and the artifacts."""

    # Whole before the answer begins, so that a failure is not a short file.
    with ExitStack() as stack:
        file = stack.enter_context(tempfile.TemporaryFile())
        with (
            # So that its files agree while the experiment runs.
            snapshot(service.sessions) as session,
            zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as zip_,
        ):
            bundles.export(session, experiment, zipfile.Path(zip_), service.settings.circuit_cache)
        stack.pop_all()
    return ZipResponse(_chunks(file), headers=attachment(experiment, "bundle.zip"))


def _chunks(file: IO[bytes]) -> Iterator[bytes]:
    with file:
        file.seek(0)
        yield from iter(partial(file.read, _CHUNK_BYTES), b"")


@router.post(
    "/import",
    status_code=status.HTTP_201_CREATED,
    openapi_extra=UPLOAD_BODY,
    max_body_size=SELF_LIMITED,
)
async def import_bundle(
    request: Request, session: SessionDep, owner: OwnerDep = ADMINISTRATOR
) -> Progress:
    """It keeps its id, unless another user has that. One that the caller has gets a 409."""
    async with uploaded(request, "bundle", MAX_BUNDLE_BYTES) as upload:
        return await run_in_threadpool(_load, session, owner, upload.file)


def _load(session: Session, owner: UUID, file: IO[bytes]) -> Progress:
    bundle = open_bundle(file)
    try:
        experiment_id = bundles.load(session, bundle, owner)
    except bundles.AlreadyHereError as error:
        raise HTTPException(status.HTTP_409_CONFLICT, str(error)) from None
    session.commit()
    return existing_experiment(experiment_id, session, owner)
