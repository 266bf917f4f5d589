import pytest

from mpcbed.analysis.measure import measure
from mpcbed.analysis.timeline import MOST_FLIGHTS, timeline
from mpcbed.contract import TraceEvent
from tests.backend.test_measure import MS, SLOW, links, party


def timed(*events, **fields):
    """An event is (op, peer, bytes, start in ms, end in ms)."""
    result = party(phases=(("main", "online", 0, events[-1][-1]),), **fields)
    result.trace = [
        TraceEvent(op=op, peer=peer, bytes=size, phase=0, start_ns=start * MS, end_ns=end * MS)
        for op, peer, size, start, end in events
    ]
    return result


def story(results, directions, measured_rtt_ms=None):
    return timeline(results, measure(results, directions), [], measured_rtt_ms)


REQUEST_AND_ANSWER = [
    timed(("receive", 1, 1000, 0, 52), ("send", 1, 30_000, 60, 65), cpu_ns=9 * MS),
    timed(("send", 0, 1000, 0, 1), ("receive", 0, 30_000, 1, 400)),
]


def test_a_flight_lasts_from_its_send_until_its_last_byte_is_read():
    told = story(REQUEST_AND_ANSWER, SLOW)
    assert [
        (f.source, f.bytes, f.send_start_ms, f.send_end_ms, f.read_ms) for f in told.flights
    ] == [
        (1, 1000, 0, 1, 52),
        (0, 30_000, 60, 65, 400),
    ]
    assert told.bytes_by_pair == [[0, 30_000], [1000, 0]]


def test_the_time_is_set_against_latency_serialisation_and_computation():
    parts = story(REQUEST_AND_ANSWER, SLOW).breakdown
    assert (parts.latency_ms, parts.serialisation_ms, parts.computation_ms) == (100, 31, [9, 1])
    assert parts.unexplained_ms == 400 - 131 - 10


@pytest.mark.parametrize(("directions", "latency_ms"), [(links(rtt_ms=100), 100), ([], 80)])
def test_without_a_known_rate_only_the_latency_is_told(directions, latency_ms):
    parts = story(REQUEST_AND_ANSWER, directions, measured_rtt_ms=80).breakdown
    assert (parts.latency_ms, parts.serialisation_ms, parts.unexplained_ms) == (
        latency_ms,
        None,
        None,
    )


def test_many_short_phases_do_not_crowd_out_a_long_one():
    pieces = [("piece", "offline", start, start + 1) for start in range(150)]
    told = story([party(phases=[*pieces, ("gates", "online", 150, 400)])] * 2, SLOW)
    assert [phase.name for phase in told.phases if phase.party == 0] == ["piece"] * 99 + ["gates"]
    assert told.phases_left_out == 2 * 51


def test_the_short_last_phase_of_nine_parties_keeps_its_own_flights():
    def side(own):
        peers = [peer for peer in range(9) if peer != own]
        one_round = [(op, peer, 1, 0, 1) for op in ("send", "receive") for peer in peers]
        result = timed(*one_round * 101)
        result.phases.append(result.phases[0].model_copy(update={"name": "sign", "start_ns": MS}))
        for event in result.trace[-len(one_round) :]:
            event.phase = 1
        return result

    flights = story([side(own) for own in range(9)], []).flights
    assert len(flights) == 72 * 40
    assert [flight.messages for flight in flights if flight.phase == "sign"] == [1] * 72


def test_a_million_messages_make_a_small_timeline_that_loses_no_byte():
    short = [
        timed(("receive", 1, 3, 0, 1), ("send", 1, 5, 1, 2)),
        timed(("send", 0, 3, 0, 1), ("receive", 0, 5, 1, 2)),
    ]
    long = [each.model_copy(update={"trace": each.trace * 500_000}) for each in short]
    told = timeline(long, measure(short, SLOW), [], None)
    assert len(told.flights) <= MOST_FLIGHTS
    assert len(told.model_dump_json()) < 64_000
    assert sum(flight.messages for flight in told.flights) == 1_000_000
    assert sum(flight.bytes for flight in told.flights) == 4_000_000
