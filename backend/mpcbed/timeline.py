"""What happened when in a run, in a size that does not grow with its messages."""

from pydantic import BaseModel, Field

from mpcbed.contract import PhaseKind


class PhaseSpan(BaseModel):
    party: int
    name: str
    kind: PhaseKind
    start_ms: float
    end_ms: float


class Flight(BaseModel):
    source: int
    target: int
    bytes: int
    messages: int = Field(description="Above 1 where neighbours were merged to keep this small.")
    phase: str = Field(description="Of the sender, at the first byte.")
    send_start_ms: float
    send_end_ms: float
    read_ms: float = Field(description="When the receiver had read the last byte.")


class LinkHistory(BaseModel):
    """One direction of an emulated link, in equal steps."""

    source: int
    target: int
    start_ms: float = Field(description="Of the first step. Negative before the start instant.")
    step_ms: float
    bandwidth_mbit: float | None = None
    rtt_ms: float | None = Field(default=None, description="Of its pair, as it was set.")
    ip_bytes: list[int] = Field(description="What passed the bottleneck in each step.")
    queue_ms: list[float] = Field(description="The longest wait there.")
    queue_drops: list[int]
    loss_drops: list[int]


class Breakdown(BaseModel):
    """What `wall_ms` is set against. Computation may overlap the first two."""

    wall_ms: float
    latency_ms: float | None = Field(description="The links' delay along the longest chain.")
    serialisation_ms: float | None = Field(description="What their rate adds, to `ideal_ms`.")
    computation_ms: list[float] = Field(description="Each party's CPU time.")
    unexplained_ms: float | None = Field(
        description="What is left even if nothing overlapped: slow start, lost packets, "
        "a window too small, or waiting for a CPU. None where the rate is unknown."
    )


class Timeline(BaseModel):
    """Times count from the start instant."""

    parties: int
    phases: list[PhaseSpan]
    phases_left_out: int = Field(description="Spans beyond those kept.")
    flights: list[Flight]
    bytes_by_pair: list[list[int]] = Field(description="By sender, then receiver.")
    links: list[LinkHistory] = Field(description="Empty except on the emulator.")
    breakdown: Breakdown
