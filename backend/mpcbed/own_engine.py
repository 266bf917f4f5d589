"""The short questions that the testbed asks of its own engine."""

import subprocess
from collections.abc import Sequence
from pathlib import Path

from pydantic import BaseModel, Field

from mpcbed import binaries
from mpcbed.catalog import Engine
from mpcbed.contract import CheckReply, Combination, EngineDescription, FileKind
from mpcbed.files import file_digest

_TIMEOUT_S = 120


class EngineError(Exception):
    """The engine refused or broke. The message is its own."""


class CircuitInfo(BaseModel):
    format: str
    and_gates: int
    xor_gates: int
    not_gates: int
    and_depth: int
    input_bits: list[int]
    output_bits: list[int]


class ZoneInfo(BaseModel):
    origin: str | None = Field(description="None if a spec must give it.")
    names: int
    records: int
    signatures: int = Field(description="How many signing it takes.")


FileInfo = CircuitInfo | ZoneInfo
_INFO: dict[FileKind, type[FileInfo]] = {"circuit": CircuitInfo, "zone": ZoneInfo}


def describe(program: Path = binaries.ENGINE) -> Engine:
    description = EngineDescription.model_validate_json(_ask(["describe"], program=program))
    return Engine(digest=file_digest(program), **description.model_dump())


def check(combinations: Sequence[Combination]) -> list[CheckReply]:
    lines = [combination.model_dump_json() for combination in combinations]
    distinct = list(dict.fromkeys(lines))
    answers = _ask(["check"], "".join(f"{line}\n" for line in distinct)).split("\n")[:-1]
    replies = dict(zip(distinct, map(CheckReply.model_validate_json, answers), strict=True))
    return [replies[line] for line in lines]


def inspect_file(kind: FileKind, path: Path, name: str) -> FileInfo:
    """Raises ValueError with the line and the cause, calling the file `name`."""
    try:
        return _INFO[kind].model_validate_json(_ask([kind, "info", "--json", "--", str(path)]))
    except EngineError as error:
        raise ValueError(f"{name}: {str(error).rpartition(f'{path}: ')[2]}") from None


def inspect_circuit(path: Path, name: str) -> CircuitInfo:
    return CircuitInfo.model_validate(inspect_file("circuit", path, name))


def _ask(arguments: list[str], lines: str = "", program: Path = binaries.ENGINE) -> str:
    try:
        finished = subprocess.run(
            [program, *arguments],
            input=lines,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=_TIMEOUT_S,
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        raise EngineError(f"the engine did not answer: {error}") from error
    if finished.returncode != 0:
        raise EngineError(finished.stderr.strip() or f"it ended with status {finished.returncode}")
    return finished.stdout
