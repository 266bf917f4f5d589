"""A spec on disk, and the circuits and zones beside it."""

from pathlib import Path

from pydantic import JsonValue

from mpcbed.contract import FileKind
from mpcbed.files import frozen_copy
from mpcbed.own_engine import inspect_file
from mpcbed.spec.document import MAX_SPEC_BYTES, read_document
from mpcbed.spec.errors import SpecError
from mpcbed.spec.model import MAX_NAME_LENGTH, Spec
from mpcbed.spec.values import respelt
from mpcbed.trial import UserFile


def read_spec_file(path: Path) -> dict[str, JsonValue]:
    try:
        with path.open("rb") as file:
            content = file.read(MAX_SPEC_BYTES + 1)
    except OSError as error:
        raise SpecError(str(path), error.strerror or str(error)) from None
    document = read_document(content, as_json=path.suffix.lower() == ".json")
    # A file's name may hold bytes that are no text, and be longer than an experiment's.
    name = "".join(filter(str.isprintable, path.stem))[:MAX_NAME_LENGTH]
    return ({"name": name} if name else {}) | respelt(document, Spec.model_fields, "")


def beside(spec: Path, name: str) -> Path:
    """Raises ValueError."""
    path = spec.parent / name
    if not path.is_file():
        raise ValueError(f"there is no file {path}")
    return path.absolute()


class LocalFiles:
    """Finds files beside a spec, and keeps them as they were in the folder `copies`."""

    def __init__(self, spec: Path, copies: Path) -> None:
        self._spec = spec
        self._copies = copies
        self.paths: dict[str, Path] = {}
        self._found: dict[Path, UserFile] = {}

    def by_file(self, name: str, kind: FileKind = "circuit") -> UserFile:
        path = beside(self._spec, name)
        copy = frozen_copy(path, self._copies)
        file = UserFile(name=path.name, digest=copy.name, kind=kind)
        if file not in self._found.values():
            inspect_file(kind, copy, name)
        self.paths[file.digest], self._found[path] = copy, file
        return file

    def by_upload(self, upload_id: str, kind: FileKind = "circuit") -> UserFile:
        raise ValueError(f"uploads exist only on a server; give the {kind}'s 'file' instead")

    def found(self, name: str) -> UserFile | None:
        """What `by_file` gave for this name."""
        return self._found.get((self._spec.parent / name).absolute())

    def path(self, file: UserFile) -> Path:
        return self.paths[file.digest]


# Its released name.
LocalCircuits = LocalFiles
