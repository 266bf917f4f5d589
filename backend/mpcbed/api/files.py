"""What the routes for circuits and for zones share."""

import shutil
from pathlib import PureWindowsPath
from uuid import UUID

from fastapi import HTTPException, Request, status
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import FileResponse
from sqlalchemy.orm import Session
from starlette.datastructures import UploadFile

from mpcbed.api.dependencies import Service
from mpcbed.api.paging import Page
from mpcbed.api.uploads import download, uploaded
from mpcbed.own_engine import inspect_file
from mpcbed.scratch import scratch_folder
from mpcbed.spec.model import MAX_NAME_LENGTH
from mpcbed.store import blobs
from mpcbed.store.files import Shelf, UploadedFile

MAX_FILE_BYTES = 256 << 20


def existing[F: UploadedFile](shelf: Shelf[F], session: Session, owner: UUID, upload_id: UUID) -> F:
    file = shelf.find(session, owner, upload_id)
    if file is None:
        raise HTTPException(status.HTTP_404_NOT_FOUND, f"no {shelf.kind} has this id")
    return file


def listed[F: UploadedFile](shelf: Shelf[F], session: Session, owner: UUID) -> Page[F]:
    items = shelf.of_owner(session, owner)
    return Page(items=items, total=len(items))


def content(file: UploadedFile, session: Session, service: Service) -> FileResponse:
    return download(blobs.cached(session, file.digest, service.settings.circuit_cache), file.name)


async def receive[F: UploadedFile](
    shelf: Shelf[F], request: Request, session: Session, owner: UUID
) -> F:
    async with uploaded(request, shelf.kind, MAX_FILE_BYTES) as file:
        return await run_in_threadpool(_store, shelf, session, owner, file)


def _store[F: UploadedFile](shelf: Shelf[F], session: Session, owner: UUID, file: UploadFile) -> F:
    # A Windows path splits at both kinds of slash.
    base_name = PureWindowsPath(file.filename or "").name
    name = "".join(filter(str.isprintable, base_name))[:MAX_NAME_LENGTH] or shelf.kind
    with scratch_folder() as scratch:
        path = scratch / shelf.kind
        with path.open("wb") as copy:
            shutil.copyfileobj(file.file, copy)
        try:
            info = inspect_file(shelf.kind, path, name)
        except ValueError as error:
            raise HTTPException(status.HTTP_422_UNPROCESSABLE_CONTENT, str(error)) from None
        stored = shelf.add(session, name, path, info, owner)
    session.commit()
    return stored
