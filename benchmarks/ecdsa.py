"""Threshold ECDSA, for the figures of docs/threshold-ecdsa.md.

Arguments pick among the tables' names.
"""

import sys
from collections.abc import Callable, Iterable
from itertools import groupby

from benchmarks.experiments import Outcome, example, run_experiment
from benchmarks.tables import header, row

BACKENDS = ["rep3", "mal-rep3", "shamir", "mal-shamir", "semi-ot", "mascot", "mascot-minus"]
NETWORKS = ["loopback", "continent", "world"]
PUBLISHED_BATCH = 10_000
SLOW_REPETITIONS = 3


def signing(count: int | list[int]) -> list[dict[str, object]]:
    return [{"name": "ecdsa-sign", "count": count}]


def tuples() -> None:
    spec = {"protocols": BACKENDS, "workloads": signing(PUBLISHED_BATCH), "networks": NETWORKS}
    outcomes = run_experiment("ecdsa-tuples", spec | {"barriers": True}, SLOW_REPETITIONS)
    by_network(outcomes, "tuples_per_s", "signatures_per_s", "offline_bytes", "offline_rounds")


def latency() -> None:
    early = [{"name": name, "open_r": "early"} for name in BACKENDS if name != "mascot-minus"]
    spec = {"protocols": ["plain", *BACKENDS, *early], "workloads": signing(1)}
    outcomes = run_experiment("ecdsa-latency", spec | {"networks": NETWORKS, "barriers": True})
    by_network(outcomes, "online_ms", "online_rounds")


def keygen() -> None:
    spec = {"protocols": BACKENDS, "workloads": ["ecdsa-keygen"], "networks": NETWORKS}
    outcomes = run_experiment("ecdsa-keygen", spec | {"barriers": True})
    by_network(outcomes, "online_ms", "setup_ms", "online_rounds")


def transports() -> None:
    outcomes = run_experiment("ecdsa-transports", example("threshold-ecdsa"), SLOW_REPETITIONS)
    by_network(outcomes, "wall_ms", "tuples_per_s", "signatures_per_s", "payload_bytes")


def parties() -> None:
    spec = {"protocols": BACKENDS[2:-1], "workloads": signing(1000), "parties": [3, 5, 9]}
    outcomes = run_experiment("ecdsa-parties", spec | {"networks": ["loopback"]}, SLOW_REPETITIONS)
    by_network(outcomes, "tuples_per_s", "offline_bytes")


def by_network(outcomes: list[Outcome], *measurements: str) -> None:
    """Medians. A cell has one for each transport."""

    def case(outcome: Outcome) -> tuple[str, str, int]:
        return outcome.trial.workload.title, outcome.trial.protocol.title, outcome.trial.parties

    def cell(chosen: Iterable[Outcome], name: str) -> str:
        return " / ".join(median(outcome, name) for outcome in chosen)

    networks = list(dict.fromkeys(outcome.trial.network.name for outcome in outcomes))
    columns = [(name, network) for name in measurements for network in networks]
    header("Workload", "Protocol", "Parties", *map(", ".join, columns), "Warned")
    for names, group in groupby(sorted(outcomes, key=case), case):
        trials = list(group)
        cells = [
            cell((it for it in trials if it.trial.network.name == network), name)
            for name, network in columns
        ]
        row(*names, *cells, sum(it.summary.runs_with_warnings for it in trials))


def median(outcome: Outcome, measurement: str) -> str:
    if any(run.status != "ok" for run in outcome.runs):
        return "not ok"
    value = outcome.summary.medians.get(measurement)
    return "" if value is None else f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


TABLES: dict[str, Callable[[], None]] = {
    each.__name__: each for each in (tuples, latency, keygen, transports, parties)
}

if __name__ == "__main__":
    for name in sys.argv[1:] or TABLES:
        TABLES[name]()
