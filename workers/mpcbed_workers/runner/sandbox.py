"""Starting something of an upload's inside `mpcbed-sandbox`. docs/sandbox.md has the promises."""

import json
import shutil
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Literal, NamedTuple

from pydantic import BaseModel, TypeAdapter

from mpcbed import binaries
from mpcbed.files import file_digest
from mpcbed.limits import SandboxLimits
from mpcbed_workers.runner.process import EngineFailedError, EngineProcess, cause_of_death
from mpcbed_workers.sites.base import ConfiningHost, Host, Process, SiteError

Role = Literal["engine", "program", "preparation"]

_LIBRARY = "/mpcbed/library"
_TOOLS = "/mpcbed/bin"
_ENVIRONMENT = {
    "PATH": f"/usr/local/bin:/usr/bin:/bin:{_TOOLS}",
    "LANG": "C.UTF-8",
    **dict.fromkeys(["CPATH", "LIBRARY_PATH", "LD_LIBRARY_PATH"], _LIBRARY),
}


class File(NamedTuple):
    path: Path
    digest: str


@dataclass(frozen=True)
class Contents:
    # Tars, unpacked one over the other into the working folder.
    archives: tuple[File, ...] = ()
    # And zones.
    circuits: tuple[File, ...] = ()
    # Our own engine, for a preparation to export circuits with.
    tool: File | None = None


class Order(BaseModel):
    command: str
    environment: dict[str, str] = {}
    input: str = ""


class Start(BaseModel):
    at_ns: int
    await_listening: bool = False


class Listening(BaseModel):
    type: Literal["listening"]
    elapsed_ns: int


class Ended(BaseModel):
    type: Literal["ended"]
    status: int
    exceeded: str | None
    finished_ns: int
    start_late_ns: int
    cpu_ns: int
    peak_memory_bytes: int
    stdout: str
    stderr: str


LISTENING = TypeAdapter(Listening)
_ENDED = TypeAdapter(Ended)


def circuit_path(digest: str) -> str:
    return f"/mpcbed/circuits/{digest}"


async def deliver(host: Host, contents: Contents) -> tuple[str, dict[str, object]]:
    """Copies what the host lacks. Returns the sandbox's program there, and what goes inside."""
    bwrap = shutil.which("bwrap")
    if bwrap is None:
        raise SiteError("The worker needs bubblewrap (bwrap) on its PATH.")
    inside = {
        **{f"{_LIBRARY}/{path.name}": _own(path) for path in binaries.C_LIBRARY.iterdir()},
        **{circuit_path(file.digest): file for file in contents.circuits},
        **({f"{_TOOLS}/{binaries.ENGINE.name}": contents.tool} if contents.tool else {}),
    }
    return await host.put(*_own(binaries.SANDBOX)), {
        "bwrap": await host.put(*_own(Path(bwrap))),
        "archives": [await host.put(*file) for file in contents.archives],
        "files": {path: await host.put(*file) for path, file in inside.items()},
    }


async def start(
    host: Host,
    contents: Contents,
    role: Role,
    order: Order,
    limits: SandboxLimits,
    congestion: str | None = None,
) -> Process:
    """It has the host's network only if it is given a `congestion` control for it."""
    program, walls = await deliver(host, contents)

    def argv(network: Mapping[str, object]) -> list[str]:
        plan = {"role": role, "limits": limits.model_dump()}
        return [program, "enter", json.dumps({**walls, **network}), json.dumps(plan)]

    if congestion is None:
        process = await host.start(argv({"network": False}))
    elif isinstance(host, ConfiningHost):
        network = {"network": True, "firewall_marker": host.firewall_marker}
        process = await host.start_confined(argv(network), congestion)
    else:
        raise SiteError("These hosts cannot confine an uploaded program.")
    assert process.stdin
    whole = order.model_copy(update={"environment": _ENVIRONMENT | order.environment})
    process.stdin.write(whole.model_dump_json().encode() + b"\n")
    return process


async def successful_end(process: EngineProcess) -> Ended:
    """Raises EngineFailedError."""
    ended = await process.receive(_ENDED)
    if ended.exceeded:
        raise EngineFailedError(f"{process.name} {ended.exceeded}", died=True)
    if ended.status:
        cause = cause_of_death(ended.status, ended.stderr.strip() or ended.stdout)
        raise EngineFailedError(f"{process.name} {cause}", died=ended.status < 0)
    return ended


def _own(path: Path) -> File:
    return _version(path, path.stat().st_mtime_ns)


@cache
def _version(path: Path, modified_ns: int) -> File:
    return File(path, file_digest(path))
