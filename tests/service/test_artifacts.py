"""The files that a run makes, from the worker to the user and into bundles."""

import csv
import hashlib
import io
import json
import zipfile

import pytest
from cryptography.hazmat.primitives.serialization import load_pem_public_key
from pydantic import ValidationError

from mpcbed.contract import Verdict
from tests.engines.support import zipped
from tests.samples import spec
from tests.stack import database

SIGNING = spec(workloads=["add", {"name": "ecdsa-sign", "count": 50}], repetitions=2)
NAMES = ["public-key.pem", "signatures.csv"]
PLACES = [f"trial-2/run-{run}/{name}" for run in (1, 2) for name in NAMES]


@pytest.fixture(scope="module")
def route(stack):
    return f"/experiments/{stack.finished(stack.submit(SIGNING))['id']}"


@pytest.fixture(scope="module")
def bundle(stack, route):
    with zipfile.ZipFile(io.BytesIO(stack.api.get(f"{route}/bundle.zip").content)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def files_in(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {str(path.relative_to(folder)): path.read_bytes() for path in files}


def test_a_run_lists_its_artifacts_and_gives_each_as_an_attachment(stack, route):
    runs = stack.api.get(f"{route}/trials/2/runs").json()["items"]
    got = {}
    for listed in runs[1]["artifacts"]:
        name = listed["name"]
        reply = got[name] = stack.api.get(f"{route}/trials/2/runs/2/artifacts/{name}")
        assert len(reply.content) == listed["size_bytes"]
        assert hashlib.sha256(reply.content).hexdigest() == listed["digest"]
        assert reply.headers["content-type"] == "application/octet-stream"
        assert reply.headers["content-disposition"] == f'attachment; filename="{name}"'
    assert load_pem_public_key(got["public-key.pem"].content).curve.name == "secp256r1"
    assert len(list(csv.DictReader(got["signatures.csv"].text.splitlines()))) == 50
    assert runs[0]["artifacts"] != runs[1]["artifacts"]

    second = {key: runs[1][key] for key in ("trial", "repetition", "artifacts")}
    assert stack.api.get(f"{route}/artifacts?offset=1").json() == {"items": [second], "total": 2}
    assert stack.api.get(f"{route}/artifacts?trials=1").json()["total"] == 0
    for missing in ("1/runs/1/artifacts/signatures.csv", "2/runs/1/artifacts/a%00"):
        assert stack.api.get(f"{route}/trials/{missing}").status_code == 404


def test_the_command_downloads_what_the_bundle_has(stack, route, bundle, tmp_path):
    done = stack.command("artifacts", route.rpartition("/")[2], "--out", tmp_path)
    assert [line.split()[1] for line in done.stdout.splitlines()] == [
        str(tmp_path / place) for place in PLACES
    ]
    assert files_in(tmp_path) == {place: bundle[f"artifacts/{place}"] for place in PLACES}


def test_they_are_imported_counted_and_deleted_with_their_experiment(stack, bundle):
    member = stack.member()

    def used():
        return member.api.get("/account").json()["usage"]["storage_bytes"]

    def imported(files):
        return member.api.post("/experiments/import", files={"file": zipped(files)})

    place = f"artifacts/{PLACES[-1]}"
    refusal = imported(bundle | {place: bundle[place] + b"\n"}).json()["detail"]
    assert refusal == f"{place}: it is not what the run made: its digest differs"
    escaping = bundle["runs.jsonl"].replace(b'"public-key.pem"', b'"../../../runs.csv"')
    assert "artifacts[0].name" in imported(bundle | {"runs.jsonl": escaping}).json()["detail"]

    fewer = imported({name: data for name, data in bundle.items() if name != place}).json()["id"]
    assert member.experiment(fewer)["warnings"] == ["The bundle lacks 1 of its runs' artifacts."]
    items = member.api.get(f"/experiments/{fewer}/artifacts").json()["items"]
    assert [len(run["artifacts"]) for run in items] == [2, 1]
    without = used()
    member.api.delete(f"/experiments/{fewer}")

    route = f"/experiments/{imported(bundle).json()['id']}"
    assert member.api.get(f"{route}/trials/2/runs/2/artifacts/{NAMES[1]}").content == bundle[place]
    assert used() - without == len(bundle[place])
    member.api.delete(route)
    made = member.finished(member.submit(SIGNING))["id"]
    assert used() > 2 * len(bundle[place])
    member.api.delete(f"/experiments/{made}")
    assert used() == 0
    with database(stack) as connection:
        kept = "select count(*) from artifacts where experiment_id = any(%s::uuid[])"
        assert connection.execute(kept, [[made, fewer]]).fetchone() == (0,)


def test_out_replaces_the_last_bundles_artifacts_and_none_of_the_users(stack, bundle, tmp_path):
    out = tmp_path / "out"
    for name, content in (bundle | {"artifacts/trial-2/run-1/notes": b"mine"}).items():
        (out / name).parent.mkdir(parents=True, exist_ok=True)
        (out / name).write_bytes(content)
    (tmp_path / "spec.json").write_text(json.dumps(spec(workloads=["ecdsa-sign"])))
    done = stack.command("run", tmp_path / "spec.json", "--out", out)
    assert f"They are in {out / 'artifacts'}." in done.stderr
    written = files_in(out / "artifacts")
    assert written.keys() == {"trial-2/run-1/notes", *(f"trial-1/run-1/{name}" for name in NAMES)}
    assert not (out / "artifacts/trial-2/run-2").exists()

    route = f"/experiments/{stack.command('import', out).stdout.strip()}"
    served = stack.api.get(f"{route}/trials/1/runs/1/artifacts/{NAMES[0]}").content
    assert served == written[f"trial-1/run-1/{NAMES[0]}"]
    stack.api.delete(route)


@pytest.mark.parametrize(
    "names", [[".."], ["a/b"], ['a"b'], ["a\n"], ["-rf"], [""], ["a" * 101], ["ds.txt", "DS.txt"]]
)
def test_a_name_that_is_unsafe_in_a_path_or_a_header_is_refused(names):
    with pytest.raises(ValidationError):
        Verdict(correct=True, verified=True, artifacts=[{"name": n, "text": ""} for n in names])
