"""Comparing, exporting and managing stored experiments."""

import json
from uuid import uuid4

import numpy as np
import pytest

from tests.samples import SLOW, spec
from tests.stack import read_csv

NEAR_AND_FAR = spec(
    name="=1+1 & <b>50%</b>",
    workloads=[{"name": "ping-pong", "round_trips": 2}],
    transports=["tcp", "quic"],
    networks=[{"rtt_ms": 10, "label": "near_by"}, {"rtt_ms": 40, "label": "[far]"}],
    connections=["warm"],
    repetitions=6,
    warmup_runs=1,
)


@pytest.fixture(scope="module")
def sweep(stack):
    return stack.finished(stack.submit(NEAR_AND_FAR))["id"]


def walls(stack, experiment_id, trial):
    return [
        float(row["wall_ms"]) for row in stack.rows(experiment_id) if row["trial"] == str(trial)
    ]


def test_ratios_winners_and_the_summary_agree_with_the_runs(stack, sweep):
    route = f"/experiments/{sweep}"
    near, far = walls(stack, sweep, 1), walls(stack, sweep, 3)
    summary = stack.experiment(sweep)["trials"][2]["summary"]
    assert summary["intervals"]["wall_ms"] == [min(far), max(far)]

    pairs = stack.api.get(f"{route}/ratios", params={"baseline": "network:near_by"}).json()["items"]
    assert [(p["baseline"]["trial"], p["candidate"]["trial"]) for p in pairs] == [(1, 3), (2, 4)]
    assert pairs[0]["ratio"] == pytest.approx(np.median(far) / np.median(near), rel=1e-5)
    assert pairs[0]["verdict"] == "higher"

    asked = {"groups": [[3, 4], [4]], "measurement": "payload_bytes"}
    winners = stack.api.post(f"{route}/winners", json=asked).json()["items"]
    assert [winner["outcome"] for winner in winners] == ["tie", "alone"]
    assert stack.api.post(f"{route}/winners", json={"groups": [[0]]}).status_code == 422


def test_the_command_gives_the_pages_answer_from_ids_and_from_bundles(stack, sweep, tmp_path):
    bundle = tmp_path / "a bundle.zip"
    assert stack.command("export", sweep, "--format", "bundle", "--output", bundle).returncode == 0
    sides = {"baseline": f"{sweep}:1", "candidate": f"{sweep}:4"}
    page = stack.api.get("/comparisons", params=sides).json()
    assert page["pairs"][0]["warnings"] == [
        "The encryption differs: not encrypted in the baseline, encrypted here."
    ]
    for baseline in (sweep, bundle):
        printed = stack.command("compare", f"{baseline}:1", f"{sweep}:4", "--json").stdout
        assert json.loads(printed) == page


def test_fail_above_fails_only_for_a_large_and_certain_rise_or_when_it_cannot_tell(stack, sweep):
    def status(baseline, candidate, percent):
        return stack.command("compare", baseline, candidate, "--fail-above", percent).returncode

    assert status(f"{sweep}:1", f"{sweep}:3", "50") == 1
    assert status(f"{sweep}:1", f"{sweep}:3", "1000") == 0
    assert status(f"{sweep}:3", f"{sweep}:1", "0") == 0
    assert status(f"{sweep}:1-2", f"{sweep}:1", "10") == status(sweep, str(uuid4()), "10") == 2
    once = stack.finished(stack.submit(spec()))["id"]
    assert status(once, once, "10") == status(once, sweep, "10") == 2
    failing = stack.finished(stack.submit(spec(**SLOW, timeout_s=0.1)))["id"]
    assert status(failing, failing, "10") == 1


def test_any_selection_exports_as_csv_and_as_json(stack, sweep):
    other = stack.finished(stack.submit(spec()))["id"]
    for level, count in (("runs", 13), ("summary", 3)):
        query = {"select": [f"{sweep}:4,2", other], "level": level}
        rows = read_csv(stack.api.get("/results.csv", params=query).text)
        objects = stack.api.get("/results.json", params=query).json()
        assert len(rows) == len(objects) == count
        assert list(rows[0]) == list(objects[0])
        assert (rows[0]["experiment_name"][:2], objects[0]["experiment_name"][:2]) == ("'=", "=1")
        assert (objects[0]["workload.round_trips"], objects[-1]["workload.round_trips"]) == (
            2,
            None,
        )
    phases = read_csv(stack.command("export", sweep, "--level", "phases", "--trials", "3").stdout)
    assert {row["trial"] for row in phases} == {"3"}
    everything = {row["experiment"] for row in read_csv(stack.api.get("/results.csv").text)}
    assert {sweep, other} <= everything
    assert stack.api.get(f"/experiments/{sweep}/results.csv?trials=9").status_code == 422
    assert stack.api.get("/results.csv?select=nonsense").status_code == 422


def test_the_latex_table_has_the_selection_in_its_order_and_only_text_from_users(stack, sweep):
    options = ["--format", "latex", "--trials", "3,1", "--baseline", "1", "--measurement", "rounds"]
    table = stack.command("export", sweep, *options).stdout
    assert r"\caption{=1+1 {\&} {\ensuremath{<}}b" in table
    far, near = table.partition("\\midrule\n")[2].splitlines()[:2]
    assert far.replace(r"$^\dagger$", "") == r"{[far]} & 6 & 4 & 4--4 & 1$^\approx$ \\"
    assert near.startswith(r"{near{\_}by} & 6")


def test_an_experiment_is_found_renamed_annotated_and_deleted(stack):
    experiment_id = stack.finished(stack.submit(spec(workloads=["multiply"])))["id"]
    route = f"/experiments/{experiment_id}"

    def is_found(words):
        items = stack.api.get("/experiments", params={"q": words}).json()["items"]
        return experiment_id in [each["id"] for each in items]

    stack.api.patch(route, json={"name": " Größe 100% "}).raise_for_status()
    stack.api.patch(route, json={"note": "For Figure 3.\nAsk again."}).raise_for_status()
    stored = stack.experiment(experiment_id)
    assert (stored["name"], stored["spec"]["name"]) == ("Größe 100%", "Größe 100%")
    assert all(map(is_found, ["größe", "FIGURE multiply", "100%", experiment_id[:8]]))
    assert not any(map(is_found, ["figure sha256", "1_0", "%%", "' or 1=1 --"]))
    for words in ([], ["figure multiply"], ["figure", "multiply"]):
        assert experiment_id in stack.command("list", *words).stdout
    unmatched = stack.command("list", "figure", "sha256")
    assert (unmatched.returncode, unmatched.stdout) == (0, "")
    for wrong in ({"name": " "}, {"name": "a\0"}, {"title": "x"}):
        assert stack.api.patch(route, json=wrong).status_code == 422

    assert stack.api.get(f"{route}/trials/1/runs/1/timeline").json()["parties"] == 2
    assert stack.api.delete(route).status_code == 204
    assert stack.api.get(route).status_code == 404


def test_a_running_experiment_is_not_deleted(stack):
    experiment_id = stack.submit(spec(**SLOW))
    assert stack.api.delete(f"/experiments/{experiment_id}").status_code == 409
    stack.api.post(f"/experiments/{experiment_id}/cancel")
    stack.finished(experiment_id)
