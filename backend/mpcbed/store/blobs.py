"""Files' contents, by digest. Users who upload the same file share one."""

from pathlib import Path

from sqlalchemy import delete, exists, func, select
from sqlalchemy.dialects.postgresql import insert
from sqlalchemy.orm import Session

from mpcbed.files import file_digest
from mpcbed.scratch import scratch_folder
from mpcbed.store.tables import UPLOAD_TABLES, BlobRow

# Or a content could be removed between being added and being named.
_LOCK = int.from_bytes(b"blobs")


def add(session: Session, path: Path) -> str:
    """Returns its digest, which an upload must name in the same transaction."""
    digest = file_digest(path)
    session.execute(select(func.pg_advisory_xact_lock_shared(_LOCK)))
    new = insert(BlobRow).values(digest=digest, content=path.read_bytes())
    session.execute(new.on_conflict_do_nothing())
    return digest


def cached(session: Session, digest: str, cache: Path) -> Path:
    """A copy in a folder on this machine."""
    path = cache / digest
    if not path.exists():
        cache.mkdir(parents=True, exist_ok=True)
        with scratch_folder(cache) as folder:
            draft = folder / digest
            draft.write_bytes(session.get_one(BlobRow, digest).content)
            draft.replace(path)
    return path


def remove_unused(session: Session) -> None:
    """While an upload is being stored, they are left for the next time."""
    if session.scalar(select(func.pg_try_advisory_xact_lock(_LOCK))):
        unused = [~exists().where(t.digest == BlobRow.digest) for t in UPLOAD_TABLES]
        session.execute(delete(BlobRow).where(*unused))


def prune(session: Session, cache: Path) -> None:
    """Removes the copies of contents that are gone."""
    copies = {path.name: path for path in cache.glob("*") if path.is_file()}
    kept = session.scalars(select(BlobRow.digest))
    for digest in copies.keys() - set(kept):
        copies[digest].unlink(missing_ok=True)
