"""What the runner is given to do."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from mpcbed.limits import SandboxLimits
from mpcbed.spec.model import RunSettings
from mpcbed.trial import Trial
from mpcbed.uploads.definition import Upload


@dataclass(frozen=True)
class Assignment:
    """Trials that share a network, with all that they need."""

    trials: Sequence[Trial]
    settings: RunSettings
    # Every engine, circuit and zone, by digest. An upload is a tar.
    files: Mapping[str, Path]
    # The digest of the testbed's own engine, which plans, verifies and probes.
    judge_digest: str
    finished: Collection[tuple[int, int]] = ()
    uploads: Mapping[str, Upload] = field(default_factory=dict)
    sandbox: SandboxLimits = field(default_factory=SandboxLimits)
