"""From the parties' traces to a run's timeline."""

from collections import defaultdict
from collections.abc import Sequence
from heapq import nlargest
from itertools import pairwise

import numpy as np

from mpcbed.analysis.measure import Measured
from mpcbed.contract import Phase, Result, TraceEvent
from mpcbed.timeline import Breakdown, Flight, LinkHistory, PhaseSpan, Timeline

MOST_FLIGHTS = 400
# With many parties: enough for each round of a short protocol, as long as the total stays small.
_WANTED_FLIGHTS_PER_DIRECTION = 40
_MOST_WANTED_FLIGHTS = 3000
_LEAST_FLIGHTS_PER_DIRECTION = 4
_MOST_PHASES_PER_PARTY = 100


def timeline(
    results: Sequence[Result],
    measured: Measured,
    links: Sequence[LinkHistory],
    measured_rtt_ms: float | None,
) -> Timeline:
    """The traces must have passed `measure`."""
    sends: defaultdict[tuple[int, int], list[TraceEvent]] = defaultdict(list)
    reads: defaultdict[tuple[int, int], list[TraceEvent]] = defaultdict(list)
    for party, result in enumerate(results):
        for event in result.trace:
            if event.bytes and event.op == "send":
                sends[party, event.peer].append(event)
            elif event.bytes and event.op == "receive":
                reads[event.peer, party].append(event)
    directions = max(len(sends), 1)
    wanted = min(_WANTED_FLIGHTS_PER_DIRECTION, _MOST_WANTED_FLIGHTS // directions)
    budget = max(_LEAST_FLIGHTS_PER_DIRECTION, wanted, MOST_FLIGHTS // directions)
    flights = [
        flight
        for pair, sent in sends.items()
        for flight in _flights(pair, sent, reads[pair], results[pair[0]], budget)
    ]
    everyone = range(len(results))
    return Timeline(
        parties=len(results),
        phases=[
            PhaseSpan(
                party=party,
                name=phase.name,
                kind=phase.kind,
                start_ms=_ms(phase.start_ns),
                end_ms=_ms(phase.end_ns),
            )
            for party, result in enumerate(results)
            for phase in _longest(result.phases)
        ],
        phases_left_out=sum(len(each.phases[_MOST_PHASES_PER_PARTY:]) for each in results),
        flights=sorted(flights, key=lambda flight: flight.send_start_ms),
        bytes_by_pair=[
            [sum(event.bytes for event in sends.get((source, target), [])) for target in everyone]
            for source in everyone
        ],
        links=links,
        breakdown=_breakdown(results, measured, measured_rtt_ms),
    )


def _longest(phases: Sequence[Phase]) -> list[Phase]:
    """In their order."""
    longest = nlargest(_MOST_PHASES_PER_PARTY, phases, key=lambda it: it.end_ns - it.start_ns)
    return sorted(longest, key=lambda phase: (phase.start_ns, phase.end_ns))


def _edges(sent: list[TraceEvent], budget: int) -> list[int]:
    """The first sends stay single, because the start is where protocols differ."""
    if len(sent) <= budget:
        return list(range(len(sent) + 1))
    exact = budget // 2
    changes = [i for i in range(exact + 1, len(sent)) if sent[i].phase != sent[i - 1].phase]
    # A flight has one phase's name, so none spans two, unless the phases are too many to keep.
    kept = changes if len(changes) < budget - exact else []
    merged = np.linspace(exact, len(sent), budget - exact - len(kept) + 1).round().astype(int)
    return sorted({*range(exact), *kept, *merged.tolist()})


def _flights(
    pair: tuple[int, int],
    sent: list[TraceEvent],
    read: list[TraceEvent],
    sender: Result,
    budget: int,
) -> list[Flight]:
    edges = _edges(sent, budget)
    sent_by = np.cumsum([0, *(event.bytes for event in sent)])
    read_by = np.cumsum([event.bytes for event in read])
    return [
        Flight(
            source=pair[0],
            target=pair[1],
            bytes=int(sent_by[end] - sent_by[first]),
            messages=end - first,
            phase=sender.phases[sent[first].phase].name,
            send_start_ms=_ms(sent[first].start_ns),
            send_end_ms=_ms(sent[end - 1].end_ns),
            read_ms=_ms(read[int(np.searchsorted(read_by, sent_by[end]))].end_ns),
        )
        for first, end in pairwise(edges)
    ]


def _breakdown(results: Sequence[Result], measured: Measured, rtt_ms: float | None) -> Breakdown:
    totals, latency_ms = measured.totals, measured.latency_ms
    assert totals.wall_ms is not None
    if latency_ms is None and rtt_ms is not None and totals.rounds is not None:
        latency_ms = totals.rounds * rtt_ms / 2
    serialisation_ms = unexplained_ms = None
    if totals.ideal_ms is not None:
        serialisation_ms = max(0, totals.ideal_ms - (latency_ms or 0))
        unexplained_ms = max(0, totals.wall_ms - totals.ideal_ms - (totals.cpu_ms or 0))
    return Breakdown(
        wall_ms=totals.wall_ms,
        latency_ms=latency_ms,
        serialisation_ms=serialisation_ms,
        computation_ms=[_ms(result.cpu_ns) for result in results],
        unexplained_ms=unexplained_ms,
    )


def _ms(nanoseconds: int) -> float:
    return round(nanoseconds / 1e6, 3)
