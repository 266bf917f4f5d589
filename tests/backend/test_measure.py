import pytest

from mpcbed.analysis.measure import measure
from mpcbed.analysis.replay import TraceError
from mpcbed.contract import Result
from mpcbed.network import Network

MS = 1_000_000


def party(*events, phases=(("main", "online", 0, 1),), **fields):
    """An event is (op, peer, bytes) or (op, peer, bytes, phase); phase times are in ms."""
    keys = ("op", "peer", "bytes", "phase")
    return Result(
        **{"type": "result", "cpu_ns": MS, "peak_memory_bytes": 1} | fields,
        finished_ns=phases[-1][3] * MS,
        phases=[
            {"name": name, "kind": kind, "start_ns": start * MS, "end_ns": end * MS}
            for name, kind, start, end in phases
        ],
        trace=[
            {"phase": 0, "start_ns": 0, "end_ns": 0} | dict(zip(keys, event, strict=False))
            for event in events
        ],
    )


def links(parties=2, **parameters):
    return Network(name="emulated", site="emulator", parameters=parameters).directions(parties)


# 1000 bytes a millisecond, and 50 ms each way.
SLOW = links(rtt_ms=100, bandwidth_mbit=8)


def test_a_request_and_32_megabytes_take_556_ms_at_300_ms_and_a_gigabit():
    size = 32_000_000
    results = [
        party(("receive", 1, 1), ("send", 1, size)),
        party(("send", 0, 1), ("receive", 0, size)),
    ]
    totals = measure(results, links(rtt_ms=300, bandwidth_mbit=1000)).totals
    assert totals.ideal_ms == pytest.approx(556)
    assert (totals.rounds, totals.payload_bytes) == (2, size + 1)


def test_messages_that_cross_are_one_round():
    results = [party(("send", peer, 1000), ("receive", peer, 1000)) for peer in (1, 0)]
    totals = measure(results, SLOW).totals
    assert (totals.rounds, totals.ideal_ms) == (1, 51)


def test_an_answer_waits_only_for_the_bytes_that_were_read():
    sender = party(("send", 1, 200_000), ("receive", 1, 1000))
    reader = party(("receive", 0, 1000), ("send", 0, 1000), ("receive", 0, 199_000))
    assert measure([sender, reader], SLOW).totals.ideal_ms == 250


@pytest.mark.parametrize("ahead", [0, 10_000, 200_000])
def test_it_does_not_matter_where_a_resumed_phase_was_interrupted(ahead):
    events = ("send", 1, ahead), ("receive", 1, 1000, 1), ("send", 1, 1000, 1)
    phases = [(name, "online", at, at + 1) for at, name in enumerate(["long", "answer", "long"])]
    sender = party(*events, ("send", 1, 200_000 - ahead, 2), phases=phases)
    sender.phases[2].resumes = True
    reader = party(("send", 0, 1000), ("receive", 0, 201_000))
    totals = measure([sender, reader], SLOW).totals
    assert (totals.rounds, totals.ideal_ms) == (2, 251)


def test_a_send_queues_behind_the_one_before_it():
    sender = party(("send", 1, 200_000), ("receive", 1, 1000), ("send", 1, 1000))
    reader = party(("send", 0, 1000), ("receive", 0, 201_000))
    totals = measure([sender, reader], SLOW).totals
    assert (totals.rounds, totals.ideal_ms) == (2, 251)


def test_a_chain_through_three_parties_uses_each_pairs_own_link():
    results = [
        party(("send", 1, 1000), ("receive", 2, 1000)),
        party(("receive", 0, 1000), ("send", 2, 1000)),
        party(("receive", 1, 1000), ("send", 0, 1000)),
    ]
    uneven = links(3, rtt_ms=100, bandwidth_mbit=8, links=[{"from": 0, "to": 2, "rtt_ms": 20}])
    totals = measure(results, uneven).totals
    assert (totals.rounds, totals.ideal_ms) == (3, 51 + 51 + 11)


@pytest.mark.parametrize("directions", [[], links(rtt_ms=10)])
def test_there_is_no_ideal_without_a_rate(directions):
    results = [party(("send", 1, 1)), party(("receive", 0, 1))]
    assert measure(results, directions).totals.ideal_ms is None


def test_bytes_belong_to_the_phase_that_sent_them_and_times_add_up():
    sender = party(
        ("send", 1, 10, 0),
        ("send", 1, 20, 1),
        phases=[("keys", "setup", 0, 1), ("data", "online", 1, 2)],
    )
    reader = party(
        ("receive", 0, 30, 1), phases=[("wait", "setup", 0, 4), ("data", "online", 4, 9)]
    )
    measured = measure([sender, reader], SLOW)
    totals = measured.totals
    assert (totals.setup_bytes, totals.offline_bytes, totals.online_bytes) == (10, None, 20)
    assert (totals.setup_ms, totals.offline_ms, totals.online_ms, totals.wall_ms) == (4, None, 5, 9)
    received = {row.phase: row.received_bytes for row in measured.phases if row.party == 1}
    assert received == {"wait": 0, "data": 20, "keys": 10}


def test_nobody_passes_a_barrier_before_everyone_has_reached_it():
    phases = [("before", "offline", 0, 1), ("after", "online", 1, 2)]
    results = [
        party(("send", 1, 1000), ("barrier", 0, 0), ("send", 1, 1000, 1), phases=phases),
        party(("receive", 0, 1000), ("barrier", 0, 0), ("receive", 0, 1000, 1), phases=phases),
    ]
    totals = measure(results, SLOW).totals
    assert (totals.ideal_ms, totals.rounds) == (102, 2)
    assert (totals.offline_rounds, totals.online_rounds) == (1, 1)


@pytest.mark.parametrize(
    ("event", "cause"),
    [
        (("receive", 0, 4), "left 1 bytes from party 0 unread"),
        (("receive", 0, 6), "read more than party 0 had sent"),
        (("receive", 7, 5), "does not exist"),
    ],
)
def test_traces_that_disagree_are_refused(event, cause):
    with pytest.raises(TraceError, match=cause):
        measure([party(("send", 1, 5)), party(event)], SLOW)


def test_only_a_wait_that_matters_gets_a_warning():
    phases = [("main", "online", 0, 100)]
    results = [party(phases=phases, cpu_wait_ns=2 * MS), party(phases=phases, cpu_wait_ns=30 * MS)]
    assert measure(results, []).warnings == ["The CPU was shared: party 1 waited 30.0 ms for it."]
    results[0].cpu_wait_ns = 40 * MS
    assert measure(results, []).warnings == [
        "The CPU was shared: party 0 waited 40.0 ms for it. In all, 2 parties were delayed."
    ]


@pytest.mark.parametrize(("wall_ms", "warned"), [(105, False), (140, True)])
def test_a_wait_cannot_have_cost_more_than_the_run_exceeds_the_ideal(wall_ms, warned):
    phases = [("main", "online", 0, wall_ms)]
    receiver = party(("receive", 0, 50_000), phases=phases, cpu_wait_ns=30 * MS)
    measured = measure([party(("send", 1, 50_000)), receiver], SLOW)
    assert (measured.totals.ideal_ms, bool(measured.warnings)) == (100, warned)
