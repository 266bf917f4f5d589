"""Files known by their content, and files that users have packed."""

import errno
import hashlib
import lzma
import shutil
import tarfile
import zipfile
import zlib
from pathlib import Path
from typing import IO

from mpcbed.scratch import scratch_folder

_LARGEST_ZIP_INDEX_BYTES = 8 << 20

ARCHIVE_DAMAGE = (
    *(tarfile.TarError, zipfile.BadZipFile, zlib.error, lzma.LZMAError),
    # The libraries raise these for a cut file, a password, an odd method and a bad name.
    *(EOFError, OSError, RuntimeError, ValueError),
)


class TooManyMembersError(zipfile.BadZipFile):
    pass


def file_digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def is_full_disk(error: BaseException) -> bool:
    return isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT)


def open_zip(file: IO[bytes]) -> zipfile.ZipFile:
    """The library would first read a list of millions of members into memory."""
    end = zipfile._EndRecData(file)  # type: ignore[attr-defined]
    if end and end[zipfile._ECD_SIZE] > _LARGEST_ZIP_INDEX_BYTES:  # type: ignore[attr-defined]
        raise TooManyMembersError("its list of files is too long")
    return zipfile.ZipFile(file)


def frozen_copy(path: Path, folder: Path) -> Path:
    """A copy named by its digest, which no later edit or rebuild can make untrue."""
    folder.mkdir(parents=True, exist_ok=True)
    with scratch_folder(folder) as scratch:
        draft = Path(shutil.copy(path, scratch))
        return draft.replace(folder / file_digest(draft))
