"""A host's copies of programs and users' files, each under its digest."""

from pathlib import Path
from secrets import token_hex

import asyncssh

_FOLDER = ".cache/mpcbed"


class FileCache:
    def __init__(self, connection: asyncssh.SSHClientConnection) -> None:
        self._connection = connection
        self._sftp: asyncssh.SFTPClient | None = None
        self._paths: dict[str, str] = {}

    async def put(self, file: Path, digest: str) -> str:
        """Raises asyncssh.Error."""
        if digest not in self._paths:
            sftp = self._sftp = self._sftp or await self._connection.start_sftp_client()
            path = f"{_FOLDER}/{digest}"
            if not await _is_whole(sftp, path, file):
                await _copy(sftp, file, path)
            self._paths[digest] = str(await sftp.realpath(path))
        return self._paths[digest]


async def _copy(sftp: asyncssh.SFTPClient, file: Path, path: str) -> None:
    await sftp.makedirs(_FOLDER, asyncssh.SFTPAttrs(permissions=0o700), exist_ok=True)
    # Under another name first, so that a broken copy is never taken for the file.
    draft = f"{path}.{token_hex(4)}"
    await sftp.put(file, draft, follow_symlinks=True, sparse=False)
    await sftp.chmod(draft, file.stat().st_mode & 0o700)
    await sftp.posix_rename(draft, path)


async def _is_whole(sftp: asyncssh.SFTPClient, path: str, original: Path) -> bool:
    try:
        return await sftp.getsize(path) == original.stat().st_size
    except asyncssh.SFTPNoSuchFile:
        return False
