"""An experiment goes to another installation, and runs there."""

import io
import json
import shutil
import zipfile
from pathlib import Path

import pytest

from tests.samples import ADDER, spec
from tests.stack import read_csv

EARLY_BUNDLE = Path(__file__).with_name("early_bundle")


@pytest.fixture(scope="module")
def folder(stack, tmp_path_factory):
    """What `mpcbed run --out` wrote, for a circuit whose file has gone since."""
    work = tmp_path_factory.mktemp("run")
    (work / "my adder.txt").write_text(ADDER)
    circuit = {"name": "circuit", "file": "my adder.txt", "inputs": ["01", "02"]}
    rule = {"workload": {"name": "circuit", "file": "my adder.txt"}, "transport": "udt"}
    keys = {"workloads": [circuit], "transports": ["tcp", "udt"], "exclude": [rule]}
    (work / "spec.json").write_text(json.dumps(spec(**keys, networks=["lan"], repetitions=2)))
    assert stack.command("run", work / "spec.json", "--out", work / "out").returncode == 0
    (work / "my adder.txt").unlink()
    return work / "out"


def upload(stack, content):
    return stack.api.post("/experiments/import", files={"file": content})


def zipped(folder, prefix="", edit=lambda name, content: content):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for file in filter(Path.is_file, folder.rglob("*")):
            name = str(file.relative_to(folder))
            archive.writestr(prefix + name, edit(name, file.read_bytes()))
    return buffer.getvalue()


def test_a_bundle_is_viewed_and_run_again_on_two_installations(
    stack, fresh_stack, folder, tmp_path
):
    experiment_id = stack.command("import", folder).stdout.strip()
    route = f"/experiments/{experiment_id}"
    assert stack.rows(experiment_id) == read_csv((folder / "runs.csv").read_text())
    stack.api.patch(route, json={"note": "Checked."})
    assert "is here already" in stack.command("import", folder).stderr

    exported = stack.api.get(f"{route}/bundle.zip").content
    assert upload(fresh_stack, exported).status_code == 201
    here, there = stack.experiment(experiment_id), fresh_stack.experiment(experiment_id)
    assert (there["note"], there["status"], bool(there["imported_at"])) == (
        "Checked.",
        "done",
        True,
    )
    assert there["trials"] == here["trials"]
    for part in ("trials/1/runs", "trials/1/runs/2/timeline", "results.csv?level=phases"):
        ours, theirs = (each.api.get(f"{route}/{part}") for each in (stack, fresh_stack))
        assert theirs.raise_for_status().content == ours.content

    again = fresh_stack.finished(fresh_stack.submit(there["spec"]))
    assert again["run_statuses"] == {"ok": 2}
    assert [t["key"] for t in again["trials"]] == [t["key"] for t in here["trials"]]

    zipfile.ZipFile(io.BytesIO(exported)).extractall(tmp_path / "unpacked")
    rerun = ("run", tmp_path / "unpacked/experiment.yaml", "--csv", tmp_path / "again.csv")
    assert stack.command(*rerun).returncode == 0
    [row, _] = read_csv((tmp_path / "again.csv").read_text())
    assert (row["trial_key"], row["workload.file"]) == (here["trials"][0]["key"], "my adder.txt")
    stack.api.delete(route)


def test_a_bundle_as_people_pass_it_on_is_the_same(stack, folder):
    def resaved(name, content):
        return content if "circuits" in name else b"\xef\xbb\xbf" + content.replace(b"\n", b"\r\n")

    experiment_id = upload(stack, zipped(folder, "my results/", resaved)).json()["id"]
    assert stack.rows(experiment_id) == read_csv((folder / "runs.csv").read_text())
    assert stack.experiment(experiment_id)["warnings"] == []
    stack.api.delete(f"/experiments/{experiment_id}")


@pytest.mark.parametrize(
    ("file", "old", "new", "cause"),
    [
        ("experiment.json", b'"format": 1', b'"format": 2', "reads format 1, not 2"),
        ("experiment.json", b'"number": 1', b'"number": 5', "numbered from 1"),
        ("experiment.json", b'"parties": 2', b'"parties": 99', "there cannot be 99 parties"),
        ("experiment.json", b'"name": "spec"', rb'"name": "a\u0000"', "cannot be stored"),
        ("experiment.json", b'"errors": [', b'"errors": [""' + b', ""' * 99, "more of them than"),
        ("runs.jsonl", b'"repetition":2', b'"repetition":1', "line 2: this run is there twice"),
        ("runs.jsonl", b'"trial":1', b'"trial":9', "line 1: there is no trial 9"),
        ("runs.jsonl", b'"probe_ms":null', b'"probe_ms":NaN', "probe_ms cannot be nan"),
        ("runs.jsonl", b'"status":"ok"', b'"status":"ok', "runs.jsonl: line 1"),
        ("runs.jsonl", b'"cpu":"', rb'"cpu":"\u0000', "line 1: the character NUL"),
        ("experiment.json", b'"created_at": "2', b'"created_at": "0', "in the year"),
        ("experiment.json", b'"file": "circuits', b'"id": "circuits', "and zones by"),
        ("adder.txt", b"XOR", b"AND", "its digest differs"),
    ],
)
def test_a_damaged_bundle_is_refused_whole_with_the_cause(stack, folder, file, old, new, cause):
    before = stack.api.get("/experiments").json()["total"]
    damaged = zipped(folder, edit=lambda n, data: data.replace(old, new) if file in n else data)
    answer = upload(stack, damaged)
    assert (answer.status_code, cause in answer.json()["detail"]) == (422, True), answer.text
    assert stack.api.get("/experiments").json()["total"] == before


def test_out_leaves_a_spec_of_the_users_alone(stack, tmp_path):
    own = "# mine\n" + json.dumps(spec())
    (tmp_path / "experiment.yaml").write_text(own)
    assert stack.command("run", tmp_path / "experiment.yaml", "--out", tmp_path).returncode == 0
    assert (tmp_path / "experiment.yaml").read_text() == own


def test_what_is_no_bundle_is_called_that(stack, folder, tmp_path):
    for content in (b"hello", zipped(folder)[:-40], zipped(tmp_path)):
        assert "not a bundle" in upload(stack, content).json()["detail"]


def test_a_zip_that_lists_too_many_files_says_what_to_do(stack):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for number in range(150):
            archive.writestr(f"artifacts/{number:060000}", "")
    assert "take its artifacts folder out" in upload(stack, content.getvalue()).json()["detail"]


@pytest.mark.parametrize(
    ("record", "offset", "byte", "cause"),
    [
        (b"PK\1\2", 6, 0xFF, "not a whole zip"),  # The version.
        (b"PK\1\2", 10, 12, "Invalid data stream"),  # The method.
        (b"PK\5\6", 19, 0xFF, "experiment.json"),  # Where the index starts.
        ("é".encode(), 0, 0xFF, "not a whole zip"),
    ],
)
def test_a_zip_with_a_damaged_index_is_refused(stack, record, offset, byte, cause):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        archive.writestr("é/experiment.json", "{}" * 10)
    content.getbuffer()[content.getvalue().rindex(record) + offset] = byte
    answer = upload(stack, content.getvalue())
    assert (answer.status_code, cause in answer.json()["detail"]) == (422, True), answer.text


def test_a_file_in_place_of_the_circuits_folder_holds_none(stack, tmp_path):
    early = shutil.copytree(EARLY_BUNDLE, tmp_path / "early")
    (early / "circuits").touch()
    route = f"/experiments/{upload(stack, zipped(early)).raise_for_status().json()['id']}"
    assert "lacks the circuit" in stack.api.get(route).json()["warnings"][0]
    stack.api.delete(route)


def test_a_folder_of_the_first_release_imports_and_exports_again(stack, tmp_path):
    early = shutil.copytree(EARLY_BUNDLE, tmp_path / "early")
    experiment = stack.experiment(stack.command("import", early).stdout.strip())
    written = [json.loads(line) for line in (early / "runs.jsonl").read_text().splitlines()]
    route = f"/experiments/{experiment['id']}"
    added_since = dict.fromkeys(["process_ms", "predicted_ms", "chosen_plan", "plan_reason"])
    added_since |= {"self_reported": [], "rates": {}, "artifacts": []}
    served = stack.api.get(f"{route}/trials/1/runs").json()["items"]
    assert served == [run | added_since for run in written]
    assert experiment["warnings"] == [
        "The bundle lacks the circuit adder.txt, so it cannot run again."
    ]
    assert stack.api.get(f"{route}/trials/1/runs/1/timeline").status_code == 404
    assert (
        "runs.jsonl"
        in zipfile.ZipFile(io.BytesIO(stack.api.get(f"{route}/bundle.zip").content)).namelist()
    )
