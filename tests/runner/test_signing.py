from tests.runner.running import run_plan


def test_online_rounds_across_the_world_do_not_grow_with_the_batch(plan):
    made = plan(
        protocols=[{"name": "rep3", "open_r": "early"}],
        workloads=[{"name": "ecdsa-sign", "count": [1, 50]}],
        networks=["world"],
        barriers=True,
    )
    one, many = run_plan(made)
    assert (one.status, many.status) == ("ok", "ok"), (one.error, many.error)
    assert (one.online_rounds, many.online_rounds) == (2, 2)
    assert one.rounds == many.rounds
    assert set(many.rates) == {"tuples_per_s", "signatures_per_s"}


def test_one_honest_partys_abort_is_the_runs_status(plan):
    made = plan(
        protocols=[{"name": "mal-shamir", "cheat": ["none", "signature"], "victim": 3}],
        workloads=[{"name": "dnssec-sign", "records": 2, "differing_party": [None, 4]}],
        networks=["loopback"],
        parties=[5],
    )
    honest, cheated, stale, _ = sorted(run_plan(made), key=lambda run: run.trial)
    assert (honest.status, stale.status, cheated.status) == ("ok", "aborted", "aborted")
    assert "party 4 disagrees on the messages" in stale.error
    assert cheated.error.startswith("party 3: the shares in a signature message are inconsistent")
    assert "party 0 lied" in cheated.error
    assert not cheated.artifacts
