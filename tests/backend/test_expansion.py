from pathlib import Path

import pytest

from mpcbed.analysis.forecast import capacity_warnings
from mpcbed.analysis.links import nominal_link
from mpcbed.planning import plan_experiment
from mpcbed.spec.errors import SpecError
from mpcbed_cli.spec_file import LocalCircuits
from tests.samples import ADDER, spec

EXAMPLES = sorted((Path(__file__).parents[2] / "examples").glob("*.yaml"))


def test_lists_sweep_every_combination(plan):
    made = plan(
        transports=[{"name": "tcp", "congestion": ["cubic", "bbr"]}],
        networks=["eu-aus", {"rtt_ms": [50, 100], "loss_percent": [0, 1]}],
        connections=["cold", "warm"],
        repetitions=7,
    )
    assert [trial.number for trial in made.trials] == list(range(1, 21))
    assert len({trial.key for trial in made.trials}) == 20
    assert made.runs == 140
    assert made.trials[-1].network.title == "emulated (rtt_ms=100, loss_percent=1)"


def test_the_defaults_are_cold_cubic_tcp_and_the_fewest_parties(plan):
    (trial,) = plan().trials
    assert trial.transport.name == "tcp"
    assert trial.transport.parameters == {"congestion": "cubic", "tls": False}
    assert (trial.connection, trial.parties) == ("cold", 2)


@pytest.mark.parametrize(("inputs", "count"), [(["1", "2"], 1), ([["1", "2"], ["3", "4"]], 2)])
def test_a_list_by_nature_sweeps_only_as_a_list_of_lists(plan, inputs, count):
    assert len(plan(workloads=[{"name": "add", "inputs": inputs}]).trials) == count


def test_a_key_depends_on_the_combination_and_not_on_how_it_is_written(plan):
    def key(**keys):
        return plan(**{"networks": [{"rtt_ms": 5}]} | keys).trials[-1].key

    assert key() == key(
        name="Another",
        protocols=["mpcbed/plain"],
        workloads=["compare", {"name": "add", "batch": 1, "label": "Sum"}],
        transports=[{"name": "tcp", "congestion": "CUBIC"}],
        networks=[{"name": "emulated", "loss_percent": 0, "rtt_ms": "5.0"}],
        seed=9,
    )
    assert len({key(), key(barriers=True), key(networks=[{"rtt_ms": 6}]), key(parties=[3])}) == 4


def test_keys_stay_the_same_from_release_to_release(plan):
    assert plan(workloads=["transfer"], networks=["lan"]).trials[0].key == "bc5e22ad24f8c544"


def test_a_circuit_is_known_by_its_content(plan, tmp_path):
    for name, text in {"a": ADDER, "b": ADDER, "c": ADDER.replace("AND", "XOR")}.items():
        (tmp_path / name).write_text(text)
    a, b, c = (plan(workloads=[{"name": "circuit", "file": f}]).trials[0].key for f in "abc")
    assert a == b != c


def test_what_cannot_exist_is_left_out_with_its_reason(plan):
    made = plan(
        protocols=["plain", "yao-fixed-key"],
        workloads=["transfer", "add"],
        networks=["world"],
        parties=[2, 4],
    )
    assert [(trial.protocol.name, trial.workload.name) for trial in made.trials] == [
        ("plain", "transfer"),
        ("plain", "add"),
        ("yao-fixed-key", "add"),
    ]
    assert {item.reason for item in made.left_out} == {
        "yao-fixed-key does not run the workload transfer",
        "yao-fixed-key needs exactly 2 parties",
        "the network world joins at most 3 parties",
    }


def test_the_engine_can_refuse_a_combination(plan):
    made = plan(workloads=[{"name": "add", "bits": [4, 8], "inputs": ["ff", "1"]}])
    assert [trial.workload.parameters["bits"] for trial in made.trials] == [8]
    assert "inputs[0]" in made.left_out[0].reason


def test_a_spec_with_nothing_left_is_an_error(plan):
    with pytest.raises(SpecError, match=r"no combination can run: .* does not run the workload"):
        plan(protocols=["yao-glnp15"], workloads=["transfer"])


def test_a_repeated_combination_runs_once_unless_it_is_labelled_apart(plan):
    made = plan(workloads=["add", {"name": "add", "batch": 1}, {"name": "add", "label": "again"}])
    assert [trial.workload.title for trial in made.trials] == ["add", "again"]
    assert len(made.left_out) == 1


@pytest.mark.parametrize(
    ("rule", "left"),
    [
        ({"workload": "add"}, 4),
        ({"workload": "add", "connection": "warm"}, 8),
        ({"workload": {"name": "add", "bits": 8}, "network": "lan"}, 10),
        ({"workload": ["add", "compare"], "network": "far"}, 6),
        ({"network": "emulated", "parties": 2}, 6),
    ],
)
def test_exclude_matches_names_labels_and_parameters(plan, rule, left):
    made = plan(
        workloads=[{"name": "add", "bits": [8, 16]}, "compare"],
        networks=["lan", {"rtt_ms": 200, "label": "far"}],
        connections=["cold", "warm"],
        exclude=[rule],
    )
    assert len(made.trials) == left
    assert {item.reason for item in made.left_out} == {"left out by exclude[0]"}


def test_exclude_knows_a_circuit_by_its_content_and_an_entry_by_its_label(plan, tmp_path):
    (tmp_path / "sub").mkdir()
    (tmp_path / "a.txt").write_text(ADDER)
    (tmp_path / "sub/a.txt").write_text(ADDER.replace("AND", "XOR"))
    files = [{"name": "circuit", "file": file, "label": file} for file in ("a.txt", "sub/a.txt")]
    made = plan(
        workloads=[*files, "add", {"name": "add", "bits": 8, "label": "small"}],
        exclude=[
            {"workload": {"name": "circuit", "file": "sub/a.txt"}},
            {"workload": {"name": "add", "label": "small"}},
            {"workload": "sha1"},
        ],
    )
    assert [trial.workload.title for trial in made.trials] == ["a.txt", "add"]
    assert made.warnings == ["exclude[2] matches no combination."]


def test_links_add_to_a_presets_own(plan):
    lossy = {"name": "world", "links": [{"from": 0, "to": 1, "loss_percent": 1}]}
    two, three = plan(networks=[lossy], parties=[2, 3]).trials
    assert {d.rtt_ms for d in three.network.directions(3)} == {240, 71, 181.1}
    assert [d.loss_percent for d in two.network.directions(2)] == [1, 0]


def test_competing_flows_take_a_presets_rate(plan):
    (trial,) = plan(networks=[{"name": "lan", "competing_flows": 1}]).trials
    assert {(d.competing_flows, d.bandwidth_mbit) for d in trial.network.directions(2)} == {
        (1, 1000)
    }


def test_whole_matrices_of_links_get_short_titles_that_differ(plan):
    matrices = [[{"from": 0, "to": to, "rtt_ms": rtt} for to in range(1, 5)] for rtt in (10, 20)]
    trials = plan(networks=[{"links": matrices}], parties=[5]).trials
    titles = {trial.network.title for trial in trials}
    assert len(titles) == 2
    assert all("links=4 set" in title and len(title) < 40 for title in titles)


def test_a_workload_that_is_not_for_so_many_parties_is_only_left_out(plan):
    made = plan(workloads=["add", "transfer"], parties=[3])
    assert [item.reason for item in made.left_out] == ["transfer needs exactly 2 parties"]


def test_a_huge_sweep_is_refused_before_it_is_built(plan):
    thousand = list(range(1, 1001))
    with pytest.raises(SpecError, match="1,000,000,000 combinations"):
        plan(networks=[{"rtt_ms": thousand, "jitter_ms": thousand, "queue_ms": thousand}])


def test_a_link_sets_the_rtt_of_its_pair_and_the_rate_of_its_direction(plan):
    link = {"from": 0, "to": 2, "rtt_ms": 71, "bandwidth_mbit": 10}
    (trial,) = plan(networks=[{"name": "lan", "links": [link]}], parties=[3]).trials
    found = {
        (d.source, d.target): (d.rtt_ms, d.bandwidth_mbit) for d in trial.network.directions(3)
    }
    assert (found[0, 2], found[2, 0], found[1, 2]) == ((71, 10), (71, 1000), (0.5, 1000))


def test_the_nominal_link_counts_only_the_parties_in_use(plan):
    trials = plan(networks=["continent"], parties=[2, 3]).trials
    assert [nominal_link(trial).rtt_ms for trial in trials] == [11.51, 16.98]


def test_an_unavailable_site_leaves_the_others(catalog, tmp_path):
    catalog = catalog.model_copy(deep=True)
    catalog.site("emulator").unavailable = "namespaces are forbidden"
    made = plan_experiment(
        spec(networks=["lan", "loopback"]), catalog, LocalCircuits(tmp_path, tmp_path)
    )
    assert [trial.network.name for trial in made.trials] == ["loopback"]
    assert made.left_out[0].reason == "namespaces are forbidden"


def test_a_rate_beyond_the_machine_gets_a_warning(plan, catalog):
    catalog = catalog.model_copy(deep=True)
    catalog.site("emulator").capacity_mbit = 6000
    (warning,) = capacity_warnings(plan(networks=["lan", "lan-10g"]).trials, catalog)
    assert warning.startswith("lan-10g asks for 10,000 Mbit/s")


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda path: path.name)
def test_every_example_can_run_whole(plan, example):
    made = plan(example.read_bytes())
    assert made.trials
    assert not made.left_out
