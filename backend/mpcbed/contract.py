"""The messages between the testbed and an engine. docs/engine-contract.md gives their order."""

import json
import re
from typing import Annotated, Any, Literal, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    Field,
    JsonValue,
    TypeAdapter,
    model_validator,
)
from pydantic.json_schema import GenerateJsonSchema

CONTRACT_VERSION = 1
OWN_ENGINE = "mpcbed"
CIRCUIT_FILE_FORMAT = "circuit-file"
FileKind = Literal["circuit", "zone"]
# The `format` of a parameter that is a file of the user's.
FILE_FORMATS: dict[str, FileKind] = {CIRCUIT_FILE_FORMAT: "circuit", "zone-file": "zone"}
# In JSON: an escape that is not itself escaped. PostgreSQL has no place for this character.
ESCAPED_NUL = re.compile(r"(?<!\\)(?:\\\\)*\\u0000")
UNIT_PATTERN = "[a-z][a-z0-9_]{0,31}"
MAX_YIELDS = 8
# Safe as a part of a path, of an address and of a header.
ARTIFACT_NAME_PATTERN = r"^[A-Za-z0-9][A-Za-z0-9._-]{0,99}$"
MAX_ARTIFACTS = 16
_LONGEST_CONNECTED = 65_536

JsonSchema = dict[str, Any]
Count = Annotated[int, Field(ge=0, lt=2**63)]
Connection = Literal["cold", "warm"]
PhaseKind = Literal["setup", "offline", "online"]
SecurityModel = Literal["none", "semi-honest", "malicious"]
# Only the first of these speaks the contract.
UploadForm = Literal["contract", "manifest", "scripts"]
EngineForm = Literal["installed", UploadForm]


class Selection(BaseModel):
    name: str
    parameters: dict[str, JsonValue] = {}


class Offer(BaseModel):
    """Something that can be chosen by name, with the JSON Schema of its parameters."""

    name: str
    description: str
    parameters: JsonSchema


class ProtocolOffer(Offer):
    security_model: SecurityModel
    assumption: str
    min_parties: int
    max_parties: int
    workloads: list[str]


class TransportOffer(Offer):
    aliases: list[str] = []


class EngineDescription(BaseModel):
    contract: Literal[1]
    name: str
    version: str
    protocols: list[ProtocolOffer]
    workloads: list[Offer] = []
    transports: list[TransportOffer]


class Combination(BaseModel):
    protocol: Selection
    workload: Selection
    transport: Selection
    parties: int


class Estimate(BaseModel):
    payload_bytes: int
    cold_rounds: int
    warm_rounds: int


class Gates(BaseModel):
    """Of a circuit workload, over its whole batch."""

    and_gates: int
    xor_gates: int


class CheckReply(BaseModel):
    ok: bool
    reason: str | None = None
    invalid: Literal["protocol", "workload", "transport"] | None = None
    encrypted: bool | None = None
    needs_probe: bool = False
    estimate: Estimate | None = None
    gates: Gates | None = None


class Seat(BaseModel):
    type: Literal["job"] = "job"
    contract: int = CONTRACT_VERSION
    party: int
    parties: int
    bind: str


class ProbeJob(Seat):
    thorough: bool = False


class MeasuredPath(BaseModel):
    model_config = ConfigDict(serialize_by_alias=True)

    source: int = Field(alias="from")
    target: int = Field(alias="to")
    rtt_ns: int
    loss_percent: float
    bandwidth_mbit: float


class Job(Seat, Combination):
    connection: Connection
    barriers: bool
    secrets: list[str] = Field(repr=False)
    paths: list[MeasuredPath] = []


class Listening(BaseModel):
    type: Literal["listening"]
    port: int


class Connect(BaseModel):
    type: Literal["connect"] = "connect"
    addresses: list[str]


class Yield(BaseModel):
    """What each run makes, and the phases that make it."""

    unit: str = Field(pattern=f"^{UNIT_PATTERN}$")
    count: Count
    phases: list[str] = Field(min_length=1)


class Connected(BaseModel):
    type: Literal["connected"]
    connect_ns: Count
    settings: dict[str, JsonValue] = {}
    warnings: list[str] = []
    chosen_transport: str | None = None
    choice_reason: str | None = None
    encrypted: bool | None = None
    chosen_plan: str | None = None
    plan_reason: str | None = None
    predicted_ns: Count | None = None
    facts: dict[str, JsonValue] = {}
    yields: list[Yield] = Field(default=[], max_length=MAX_YIELDS)

    @model_validator(mode="after")
    def _require_distinct_units(self) -> Self:
        if len({each.unit for each in self.yields}) < len(self.yields):
            raise ValueError("it yields a unit twice")
        return self

    @model_validator(mode="after")
    def _require_storable(self) -> Self:
        """It is kept with every run, in PostgreSQL."""
        text = json.dumps(self.model_dump(), allow_nan=False)
        if len(text) > _LONGEST_CONNECTED:
            raise ValueError(f"it has more than {_LONGEST_CONNECTED} characters")
        if ESCAPED_NUL.search(text):
            raise ValueError("it has a NUL character")
        return self


class Input(BaseModel):
    type: Literal["input"] = "input"
    input: JsonValue


class Ready(BaseModel):
    type: Literal["ready"]


class Start(BaseModel):
    type: Literal["start"] = "start"
    at_ns: int


class Barrier(BaseModel):
    type: Literal["barrier"]
    elapsed_ns: Count


class Resume(BaseModel):
    type: Literal["resume"] = "resume"
    at_ns: int
    elapsed_ns: int


class Phase(BaseModel):
    name: str
    kind: PhaseKind
    start_ns: Count
    end_ns: Count
    resumes: bool = False


class TraceEvent(BaseModel):
    op: Literal["send", "receive", "barrier"]
    peer: Count = 0
    bytes: Count = 0
    phase: Count
    start_ns: Count
    end_ns: Count


class Result(BaseModel):
    type: Literal["result"]
    output: JsonValue = None
    finished_ns: Count
    start_late_ns: Count = 0
    cpu_ns: Count
    cpu_wait_ns: Count | None = None
    peak_memory_bytes: Count
    phases: list[Phase]
    trace: list[TraceEvent]


class Error(BaseModel):
    type: Literal["error"]
    message: str
    aborted: bool = False


class PathToPeer(BaseModel):
    peer: int
    rtt_ns: int | None
    loss_percent: float | None = None
    bandwidth_mbit: float | None = None


class Paths(BaseModel):
    type: Literal["paths"]
    paths: list[PathToPeer]
    sent_bytes: int | None = None


class PlanRequest(BaseModel):
    workload: Selection
    parties: int
    seed: int


class PlanReply(BaseModel):
    inputs: list[JsonValue]


class VerifyRequest(BaseModel):
    workload: Selection
    parties: int
    inputs: list[JsonValue]
    outputs: list[JsonValue]


class NamedArtifact(BaseModel):
    name: str = Field(pattern=ARTIFACT_NAME_PATTERN)


def _require_distinct_names[T: NamedArtifact](artifacts: list[T]) -> list[T]:
    """Even on a file system that ignores letter case."""
    if len({each.name.lower() for each in artifacts}) < len(artifacts):
        raise ValueError("two artifacts have one name")
    return artifacts


DISTINCT_NAMES = AfterValidator(_require_distinct_names)


class TextArtifact(NamedArtifact):
    text: str = Field(repr=False)


class Verdict(BaseModel):
    correct: bool
    verified: bool
    detail: str | None = None
    artifacts: Annotated[list[TextArtifact], Field(max_length=MAX_ARTIFACTS), DISTINCT_NAMES] = []


def published_schema() -> JsonSchema:
    """Every message, each under its name in `$defs`."""
    engines = (
        EngineDescription | CheckReply | Listening | Connected | Ready | Barrier | Result | Error
    )
    testbeds = Combination | Job | Connect | Input | Start | Resume
    own_verbs = ProbeJob | Paths | PlanRequest | PlanReply | VerifyRequest | Verdict
    return {
        "$schema": GenerateJsonSchema.schema_dialect,
        "title": f"mpcbed engine contract, version {CONTRACT_VERSION}",
        **TypeAdapter(engines | testbeds | own_verbs).json_schema(),
    }
