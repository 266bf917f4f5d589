"""An experiment as files, in a folder or a zip. docs/bundles.md gives the format."""

import hashlib
import io
import math
import os
import shutil
import zipfile
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from datetime import datetime
from pathlib import Path
from typing import IO, Literal, get_args
from uuid import UUID

from pydantic import BaseModel, ConfigDict, Field, ValidationError
from pydantic_core import to_json
from ruamel.yaml import YAML

from mpcbed.analysis.links import nominal_link
from mpcbed.contract import ESCAPED_NUL, FileKind
from mpcbed.export import Level, csv_lines
from mpcbed.files import ARCHIVE_DAMAGE, TooManyMembersError, open_zip
from mpcbed.network import MAX_PARTIES
from mpcbed.results import Artifact, Measurements, Run, RunArtifacts, TracedRun
from mpcbed.spec.circuit_references import FILE_KEY, with_circuits
from mpcbed.spec.errors import SpecError, quoted
from mpcbed.spec.expansion import MAX_COMBINATIONS, LeftOut
from mpcbed.spec.model import Spec
from mpcbed.trial import Trial, UserFile

FORMAT = 1
MANIFEST = "experiment.json"
RUNS = "runs.jsonl"
# Not spec.yaml, which a folder given to --out may already have.
SPEC = "experiment.yaml"
ARTIFACTS = "artifacts"

_SPEC_HEADING = b"# Written by mpcbed, which replaces it with the rest of this bundle.\n"
_YEARS = range(2000, 3000)
_LARGEST_PART_BYTES = 256 << 20
_LONGEST_FILE_NAME_BYTES = 255

Folder = Path | zipfile.Path


class Manifest(BaseModel):
    # What else `mpcbed run` knows of its plan is written too.
    model_config = ConfigDict(extra="allow")

    format: int = FORMAT
    id: UUID
    spec: Spec
    trials: list[Trial] = Field(min_length=1, max_length=MAX_COMBINATIONS)
    left_out: list[LeftOut] = []
    warnings: list[str] = []
    note: str = ""
    created_at: datetime | None = None
    status: Literal["done", "failed", "cancelled"] = "done"
    errors: list[str] = []


def place_of(file: UserFile) -> str:
    """It keeps its name, so that running the bundle's spec gives the same titles."""
    name = file.name
    usable = name.strip(".") and "/" not in name and len(name.encode()) <= _LONGEST_FILE_NAME_BYTES
    return f"{file.kind}s/{file.digest}/{name if usable else file.kind}"


def artifact_place(run: Run | RunArtifacts, artifact: Artifact) -> str:
    """Within the folder of artifacts."""
    return f"trial-{run.trial}/run-{run.repetition}/{artifact.name}"


def _bundled(run: Run, artifact: Artifact) -> str:
    return f"{ARTIFACTS}/{artifact_place(run, artifact)}"


def portable(spec: Spec, find: Callable[[str, str], UserFile | None]) -> Spec:
    """With each file named by its place in the bundle. `find` gets a key and its value."""

    def rename(key: str, value: str) -> tuple[str, str]:
        file = find(key, value)
        return (FILE_KEY, place_of(file)) if file else (key, value)

    return with_circuits(spec, rename)


def write_bundle(
    root: Folder,
    manifest: Manifest,
    runs: Callable[[type[Run]], Iterable[Run]],
    circuits: Mapping[str, Path],
    content_of: Callable[[Run, Artifact], bytes | None] = lambda *_: None,
) -> None:
    """`runs` gives them in order, with at least a model's fields.

    `circuits` has the user's files of every kind, by place.
    """
    if isinstance(root, Path):
        _remove_artifacts(root)
    with _created(root, MANIFEST) as file:
        file.write(manifest.model_dump_json(indent=2).encode())
    if not _is_someone_elses(root / SPEC):
        with _created(root, SPEC) as file:
            file.write(_SPEC_HEADING)
            yaml = YAML(typ="safe", pure=True)
            yaml.default_flow_style = None
            yaml.representer.sort_base_mapping_type_on_output = False
            yaml.dump(manifest.spec.model_dump(exclude_none=True), file)
    rates: set[str] = set()
    has_artifacts = False
    with _created(root, RUNS) as file:
        for run in runs(TracedRun):
            file.write(f"{run.model_dump_json()}\n".encode())
            rates.update(run.rates)
            has_artifacts |= bool(run.artifacts)
    for level in get_args(Level):
        lines = csv_lines(
            str(manifest.id), manifest.spec.name, manifest.trials, runs(Run), level, rates
        )
        with _created(root, f"{level}.csv") as file:
            file.writelines(map(str.encode, lines))
    for place, path in circuits.items():
        if not (isinstance(root, Path) and (root / place).exists()):
            with path.open("rb") as source, _created(root, place) as file:
                shutil.copyfileobj(source, file)
    for run in runs(Run) if has_artifacts else ():
        for artifact in run.artifacts:
            if (content := content_of(run, artifact)) is not None:
                with _created(root, _bundled(run, artifact)) as file:
                    file.write(content)


def _remove_artifacts(root: Path) -> None:
    """Those of the bundle that is being replaced, but nothing that the user has put beside them."""
    if not (root / MANIFEST).is_file():
        return
    # Tidying up must not cost the new results.
    with suppress(SpecError, OSError):
        for place in list(Bundle(root).artifacts()):
            (root / place).unlink()
            # It ends at the first folder that is not empty.
            with suppress(OSError):
                os.removedirs((root / place).parent)


def _is_someone_elses(spec: Folder) -> bool:
    return (
        isinstance(spec, Path) and spec.exists() and not spec.read_bytes().startswith(_SPEC_HEADING)
    )


def _created(root: Folder, name: str) -> IO[bytes]:
    if isinstance(root, zipfile.Path):
        return root.root.open(name, "w", force_zip64=True)
    (root / name).parent.mkdir(parents=True, exist_ok=True)
    return (root / name).open("wb")


class Bundle:
    """Its methods raise SpecError, with the file and the cause."""

    def __init__(self, root: Folder) -> None:
        self.root = root
        if not (root / MANIFEST).exists():
            # People zip the folder as often as its contents.
            inside = [it for it in root.iterdir() if it.is_dir() and (it / MANIFEST).exists()]
            self.root = inside[0] if len(inside) == 1 else root
        with self._opened(MANIFEST) as file:
            self.manifest = _read_manifest(_whole(file))

    def runs(self) -> Iterator[TracedRun]:
        seen: set[tuple[int, int]] = set()
        with self._opened(RUNS) as file:
            text = io.TextIOWrapper(file, encoding="utf-8-sig")
            for number, line in enumerate(iter(lambda: text.readline(_LARGEST_PART_BYTES), ""), 1):
                if line.strip():
                    run = self._run(line, f"line {number}")
                    if (run.trial, run.repetition) in seen:
                        raise SpecError(f"line {number}", "this run is there twice")
                    seen.add((run.trial, run.repetition))
                    yield run

    @property
    def circuits(self) -> list[str]:
        return self.files("circuit")

    def files(self, kind: FileKind) -> list[str]:
        """The places of those that it has. The first bundles have none."""
        folder = self.root / f"{kind}s"
        digests = [each for each in folder.iterdir() if each.is_dir()] if folder.is_dir() else []
        places = [f"{kind}s/{each.name}/{file.name}" for each in digests for file in each.iterdir()]
        named = self.manifest.spec.model_dump_json()
        return [place for place in places if to_json(place).decode() in named]

    def file(self, place: str) -> bytes:
        with self._opened(place) as file:
            content = _whole(file)
            if hashlib.sha256(content).hexdigest() != place.split("/")[1]:
                raise SpecError("", "it is not the file that was run: its digest differs")
        return content

    # Its released name.
    circuit = file

    def artifacts(self) -> Iterator[str]:
        """The places of those that it has."""
        for run in self.runs() if (self.root / ARTIFACTS).is_dir() else ():
            yield from (_bundled(run, each) for each in self.artifacts_of(run))

    def artifacts_of(self, run: Run) -> list[Artifact]:
        """Those that it has. People take some out, to make a bundle small."""
        return [each for each in run.artifacts if (self.root / _bundled(run, each)).is_file()]

    def artifact(self, run: Run, artifact: Artifact) -> bytes:
        with self._opened(_bundled(run, artifact)) as file:
            content = _whole(file)
            if hashlib.sha256(content).hexdigest() != artifact.digest:
                raise SpecError("", "it is not what the run made: its digest differs")
            if len(content) != artifact.size_bytes:
                raise SpecError("", f"{RUNS} gives another size for it")
        return content

    def _run(self, line: str, place: str) -> TracedRun:
        try:
            run = TracedRun.model_validate_json(line)
        except ValidationError as error:
            raise SpecError(place, str(SpecError.of_validation(error, ""))) from None
        _require_storable(line, run.started_at, place)
        if not 1 <= run.trial <= len(self.manifest.trials):
            raise SpecError(place, f"there is no trial {run.trial}")
        if not 1 <= run.repetition <= self.manifest.spec.repetitions:
            raise SpecError(place, f"there is no repetition {run.repetition}")
        for name in Measurements.model_fields:
            if (value := getattr(run, name)) is not None and not 0 <= value < math.inf:
                raise SpecError(place, f"{name} cannot be {value}")
        return run

    @contextmanager
    def _opened(self, name: str) -> Iterator[IO[bytes]]:
        if not (self.root / name).is_file():
            raise SpecError("", f"this is not a bundle: it has no {name}")
        try:
            with (self.root / name).open("rb") as file:
                yield file
        except ARCHIVE_DAMAGE as error:
            raise SpecError(name, str(error)) from None


def open_bundle(source: Path | IO[bytes]) -> Bundle:
    if isinstance(source, Path) and source.is_dir():
        return Bundle(source)
    try:
        # A file on the user's own disk is no stranger's upload.
        archive = zipfile.ZipFile(source) if isinstance(source, Path) else open_zip(source)
    except TooManyMembersError as error:
        raise SpecError("", f"{error}; take its {ARTIFACTS} folder out") from None
    # The last two are for a damaged version and a damaged name.
    except (zipfile.BadZipFile, NotImplementedError, ValueError):
        raise SpecError("", "this is not a bundle: it is not a whole zip file") from None
    return Bundle(zipfile.Path(archive))


def _whole(file: IO[bytes]) -> bytes:
    content = file.read(_LARGEST_PART_BYTES + 1)
    if len(content) > _LARGEST_PART_BYTES:
        raise SpecError("", f"it may have at most {_LARGEST_PART_BYTES >> 20} MiB")
    return content


def _require_storable(text: str, moment: datetime | None, place: str) -> None:
    if "\\u0000" in text and ESCAPED_NUL.search(text):
        raise SpecError(place, "the character NUL cannot be stored")
    if moment and moment.year not in _YEARS:
        raise SpecError(place, f"nothing was run in the year {moment.year}")


def _only_files(key: str, value: str) -> tuple[str, str]:
    if key != FILE_KEY:
        raise SpecError(
            "spec", f"a bundle names its circuits and zones by '{FILE_KEY}', not by '{key}'"
        )
    return key, value


class _Versioned(BaseModel):
    format: int


def _read_manifest(content: bytes) -> Manifest:
    text = content.decode("utf-8-sig")
    try:
        if (version := _Versioned.model_validate_json(text).format) != FORMAT:
            raise SpecError("format", f"this mpcbed reads format {FORMAT}, not {version}")
        manifest = Manifest.model_validate_json(text)
        _require_storable(text, manifest.created_at, "")
        with_circuits(manifest.spec, _only_files)
        if len(manifest.errors) > len(manifest.trials):
            raise SpecError("errors", "there are more of them than trials")
        for place, trial in enumerate(manifest.trials, 1):
            if trial.number != place:
                raise SpecError("trials", "they must be numbered from 1, in order")
            if not 1 <= trial.parties <= MAX_PARTIES:
                raise SpecError("trials", f"there cannot be {quoted(trial.parties)} parties")
            nominal_link(trial)
    except ValidationError as error:
        raise SpecError.of_validation(error, "") from None
    return manifest
