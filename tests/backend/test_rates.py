from datetime import UTC, datetime
from uuid import uuid4

import pytest
from pydantic import ValidationError

from mpcbed.analysis.comparison import Sample, winner_of
from mpcbed.analysis.measure import rates_of
from mpcbed.analysis.summary import summarise
from mpcbed.bundle import Manifest, write_bundle
from mpcbed.contract import Connected, Result, Yield
from mpcbed.export import columns_of, csv_lines
from mpcbed.results import Run, is_rate
from mpcbed.settings import Settings
from mpcbed_cli.comparing import compare_command
from mpcbed_cli.report import print_results
from tests.stack import read_csv


def party(**ends_ms):
    """A phase's name is its keyword, without the digit that lets it recur."""
    ends = [end * 1_000_000 for end in ends_ms.values()]
    phases = [
        {"name": name.rstrip("12"), "kind": "online", "start_ns": start, "end_ns": end}
        for name, start, end in zip(ends_ms, [0, *ends], ends, strict=False)
    ]
    unused = {"cpu_ns": 0, "peak_memory_bytes": 0, "trace": []}
    return Result(type="result", finished_ns=ends[-1], phases=phases, **unused)


def run(trial, repetition, status="ok", **rates):
    now = datetime.now(UTC)
    return Run(trial=trial, repetition=repetition, started_at=now, status=status, rates=rates)


def test_a_rate_is_the_count_over_the_slowest_partys_time_in_its_phases():
    yields = [
        Yield(unit="tuples", count=300, phases=["a", "b", "b"]),
        Yield(unit="signatures", count=7, phases=["sign"]),
        Yield(unit="keys", count=1, phases=["never"]),
        Yield(unit="nothing", count=0, phases=["a"]),
    ]
    rates = rates_of([party(a1=10, b=50, a2=60), party(a=45, b=50, sign=52)], yields)
    assert rates == {"tuples_per_s": 5000, "signatures_per_s": 3500}


@pytest.mark.parametrize(
    "units", [["=1+1"], ["workload.a"], ["a\n"], [""], ["a" * 33], ["a", "a"], list("abcdefghi")]
)
def test_units_are_few_distinct_and_plain(units):
    yields = [{"unit": unit, "count": 1, "phases": ["sign"]} for unit in units]
    with pytest.raises(ValidationError):
        Connected(type="connected", connect_ns=0, yields=yields)


@pytest.mark.parametrize("level", ["runs", "summary", "phases"])
def test_no_other_column_has_a_rates_name(plan, level):
    assert not any(map(is_rate, columns_of(plan().trials, level)))


def test_the_csv_has_rates_and_their_medians_and_is_empty_without_one(plan):
    trials = plan(workloads=["add", "compare"]).trials
    runs = [run(1, 1, keys_per_s=2), run(1, 2, keys_per_s=5), run(1, 3, "wrong", keys_per_s=99)]

    def column(level):
        lines = csv_lines("", "", trials, [*runs, run(2, 1)], level, ["keys_per_s"])
        return [row["keys_per_s"] for row in read_csv("".join(lines))]

    assert (column("runs"), column("summary")) == (["2", "5", "99", ""], ["3.5", ""])


def test_the_highest_rate_wins(plan):
    trials = plan(workloads=["add", "compare"]).trials
    samples = [Sample(uuid4(), t, [100 * t.number + i for i in range(-3, 4)]) for t in trials]
    winner = winner_of(samples, 5, "keys_per_s")
    assert (winner.outcome, winner.best, winner.margin.ratio) == ("win", 2, 2)
    assert winner_of(samples, 5, "wall_ms").best == 1


def test_the_terminal_shows_a_rate_and_compare_fails_only_when_it_falls(plan, tmp_path, capsys):
    made = plan(workloads=["add", "compare"], repetitions=7)
    runs = [run(t, n, keys_per_s=1000 * t + n) for t in (1, 2) for n in range(1, 8)]
    print_results([(made.trials[0], summarise(runs[:7]))])
    table = capsys.readouterr().out
    assert ("keys per s" in table, "1,004.00" in table) == (True, True)

    write_bundle(tmp_path, Manifest(id=uuid4(), **dict(made)), lambda _: runs, {})

    def passes(*trials):
        sides = tuple(f"{tmp_path}:{trial}" for trial in trials)
        return compare_command(Settings(), sides, "keys_per_s", 10, as_json=True)

    assert (passes(1, 2), passes(2, 1)) == (True, False)
    assert "keys_per_s is 49.9% lower" in capsys.readouterr().err
