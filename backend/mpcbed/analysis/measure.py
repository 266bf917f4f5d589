"""From the parties' results to a run's measurements."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import get_args

from mpcbed.analysis.replay import PhaseId, Replay, replay
from mpcbed.contract import PhaseKind, Result, Yield
from mpcbed.network import Direction
from mpcbed.results import RATE_SUFFIX, Measurements, PhaseMeasurement

# A disturbance is worth a warning when it is both this long and this share of the run.
_NOTABLE_NS = 500_000
_NOTABLE_SHARE = 0.1


@dataclass(frozen=True)
class Measured:
    totals: Measurements
    phases: list[PhaseMeasurement]
    warnings: list[str]
    latency_ms: float | None = None


def milliseconds(nanoseconds: int) -> float:
    return nanoseconds / 1e6


def measure(results: Sequence[Result], directions: Sequence[Direction]) -> Measured:
    """Raises TraceError."""
    played = replay(results, directions)
    last = max(results, key=lambda result: result.finished_ns)
    by_kind: dict[str, float | int] = {}
    for kind in get_args(PhaseKind):
        if any(phase.kind == kind for result in results for phase in result.phases):
            # The last party's phases, because only they add up to wall_ms.
            spent = sum(p.end_ns - p.start_ns for p in last.phases if p.kind == kind)
            by_kind[f"{kind}_ms"] = milliseconds(spent)
            by_kind[f"{kind}_bytes"] = sum(
                size for (_, _, phase), size in played.traffic.items() if phase[0] == kind
            )
            by_kind[f"{kind}_rounds"] = played.rounds[kind]
    totals = Measurements(
        wall_ms=milliseconds(last.finished_ns),
        ideal_ms=None if played.ideal_ms is None else round(played.ideal_ms, 6),
        cpu_ms=milliseconds(sum(result.cpu_ns for result in results)),
        peak_memory_bytes=max(result.peak_memory_bytes for result in results),
        payload_bytes=played.traffic.total(),
        rounds=played.rounds[None],
    ).model_copy(update=by_kind)
    phases = [row for party in range(len(results)) for row in _phases(party, results, played)]
    warnings = _warnings(results, last.finished_ns, played.ideal_ms)
    return Measured(totals, phases, warnings, played.latency_ms)


def rates_of(results: Sequence[Result], yields: Sequence[Yield]) -> dict[str, float]:
    """The slowest party sets the pace. A unit whose phases took no time has no rate."""
    rates = {}
    for each in yields:
        names = set(each.phases)
        spent_ns = max(
            sum(phase.end_ns - phase.start_ns for phase in result.phases if phase.name in names)
            for result in results
        )
        if each.count and spent_ns > 0:
            rates[each.unit + RATE_SUFFIX] = each.count * 1e9 / spent_ns
    return rates


def _phases(party: int, results: Sequence[Result], played: Replay) -> list[PhaseMeasurement]:
    own = results[party].phases
    ids: list[PhaseId] = [(phase.kind, phase.name) for phase in own]
    ids += [phase for _, target, phase in played.traffic if target == party]
    peers = range(len(results))
    rows = []
    for phase_id in dict.fromkeys(ids):
        spans = [phase for phase in own if (phase.kind, phase.name) == phase_id]
        spent = sum(span.end_ns - span.start_ns for span in spans)
        sent = [played.traffic[party, peer, phase_id] for peer in peers]
        rows.append(
            PhaseMeasurement(
                party=party,
                kind=phase_id[0],
                phase=phase_id[1],
                start_ms=milliseconds(spans[0].start_ns) if spans else None,
                duration_ms=milliseconds(spent) if spans else None,
                sent_bytes=sum(sent),
                received_bytes=sum(played.traffic[peer, party, phase_id] for peer in peers),
                rounds=played.rounds[phase_id],
                sent_bytes_by_peer=sent,
            )
        )
    return rows


def _warnings(results: Sequence[Result], wall_ns: int, ideal_ms: float | None) -> list[str]:
    notable_ns = max(_NOTABLE_NS, _NOTABLE_SHARE * wall_ns)
    # A run this close to the ideal cannot have lost much, however long a party waited.
    if ideal_ms is not None and wall_ns - ideal_ms * 1e6 <= notable_ns:
        return []
    late = {party: result.start_late_ns for party, result in enumerate(results)}
    waits = {party: result.cpu_wait_ns or 0 for party, result in enumerate(results)}
    warnings = []
    if worst := _worst(late, notable_ns):
        warnings.append("Party {} began {:.1f} ms after the start instant.{}".format(*worst))
    if worst := _worst(waits, notable_ns):
        warnings.append("The CPU was shared: party {} waited {:.1f} ms for it.{}".format(*worst))
    return warnings


def _worst(delays_ns: dict[int, int], notable_ns: float) -> tuple[int, float, str] | None:
    """The party with the longest delay, that delay in ms, and a sentence on any others."""
    affected = [party for party, delay_ns in delays_ns.items() if delay_ns > notable_ns]
    if not affected:
        return None
    party = max(affected, key=delays_ns.__getitem__)
    others = f" In all, {len(affected)} parties were delayed." if len(affected) > 1 else ""
    return party, milliseconds(delays_ns[party]), others
