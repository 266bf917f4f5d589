"""What came of a run. docs/measurements.md defines each field."""

import re
from datetime import datetime
from typing import Annotated, Literal

from pydantic import AfterValidator, BaseModel, Field, JsonValue, WithJsonSchema

from mpcbed.contract import (
    DISTINCT_NAMES,
    MAX_ARTIFACTS,
    MAX_YIELDS,
    UNIT_PATTERN,
    Count,
    NamedArtifact,
    PhaseKind,
)
from mpcbed.timeline import Timeline

RunStatus = Literal["ok", "wrong", "aborted", "failed", "timeout", "cancelled"]
Timing = Literal["barrier", "process", "self-reported"]

MAX_ARTIFACT_BYTES = 256 << 20
# No other column ends in this, so that an engine cannot take another's name.
RATE_SUFFIX = "_per_s"
_RATE_PATTERN = f"^{UNIT_PATTERN}{RATE_SUFFIX}$"
RateName = Annotated[str, Field(pattern=_RATE_PATTERN)]


class PhaseMeasurement(BaseModel):
    """One party's share of one phase. Bytes belong to the phase that sent them."""

    party: int
    phase: str
    kind: PhaseKind
    start_ms: float | None
    duration_ms: float | None
    sent_bytes: int | None
    received_bytes: int | None
    rounds: int | None
    sent_bytes_by_peer: list[int] | None


class Measurements(BaseModel):
    """None means not measured."""

    wall_ms: float | None = None
    connect_ms: float | None = None
    probe_ms: float | None = None
    setup_ms: float | None = None
    setup_bytes: int | None = None
    setup_rounds: int | None = None
    offline_ms: float | None = None
    offline_bytes: int | None = None
    offline_rounds: int | None = None
    online_ms: float | None = None
    online_bytes: int | None = None
    online_rounds: int | None = None
    ideal_ms: float | None = None
    cpu_ms: float | None = None
    peak_memory_bytes: int | None = None
    payload_bytes: int | None = None
    wire_bytes: int | None = None
    rounds: int | None = None
    measured_rtt_ms: float | None = None
    process_ms: float | None = None
    predicted_ms: float | None = None


def is_rate(measurement: str) -> bool:
    """Of a rate more is better, and of every other measurement less."""
    return re.fullmatch(_RATE_PATTERN, measurement) is not None


def _require_measurement(name: str) -> str:
    if name not in Measurements.model_fields and not is_rate(name):
        known = ", ".join(Measurements.model_fields)
        raise ValueError(f"expected one of {known}, or a rate such as tuples{RATE_SUFFIX}")
    return name


_NAMES = [{"enum": [*Measurements.model_fields]}, {"pattern": _RATE_PATTERN}]
# The name of one.
Measurement = Annotated[
    str,
    AfterValidator(_require_measurement),
    WithJsonSchema({"anyOf": [{"type": "string", **each} for each in _NAMES]}),
]


class RunOutline(Measurements):
    """A run without its bulky parts."""

    trial: int
    repetition: int
    started_at: datetime
    status: RunStatus
    verified: bool = False
    timing: Timing | None = None
    self_reported: list[str] = Field(default=[], description="Measurements that are its own word.")
    chosen_transport: str | None = None
    choice_reason: str | None = None
    chosen_plan: str | None = None
    plan_reason: str | None = None
    encrypted: bool | None = Field(default=None, description="None if the engine did not say.")
    warnings: list[str] = []
    error: str | None = None
    rates: dict[RateName, Annotated[float, Field(gt=0, allow_inf_nan=False)]] = Field(
        default={}, max_length=MAX_YIELDS, description="Such as `signatures_per_s`."
    )

    def measured(self, measurement: str) -> float | None:
        return self.rates.get(measurement) if is_rate(measurement) else getattr(self, measurement)


class PhasedRun(RunOutline):
    phases: list[PhaseMeasurement] = []


class Artifact(NamedArtifact):
    """A file that a run made. Its content is kept apart from the run."""

    size_bytes: Count
    digest: str = Field(pattern="^[0-9a-f]{64}$", description="SHA-256.")


class RunArtifacts(BaseModel):
    trial: int
    repetition: int
    artifacts: list[Artifact]


class Run(PhasedRun):
    provenance: dict[str, JsonValue] = {}
    logs: list[str] = Field(default=[], description="The end of each party's standard error.")
    artifacts: Annotated[list[Artifact], Field(max_length=MAX_ARTIFACTS), DISTINCT_NAMES] = []


class TracedRun(Run):
    timeline: Timeline | None = None


class FreshRun(TracedRun):
    """As the runner reports it, with the content of each artifact by its name."""

    contents: dict[str, bytes] = Field(default={}, exclude=True, repr=False)
