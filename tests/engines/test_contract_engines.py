"""Uploads and adapters that speak the contract. Our own engine stands in for another's."""

import io
import json
import subprocess
import zipfile

import pytest

from mpcbed import binaries
from tests.engines.support import manifest, of_upload, post, written
from tests.stack import COMMAND, clean_environment, read_csv

# Offers one protocol over one transport, and changes the engine's other answers by `$EDIT`.
WRAPPER = """#!/usr/bin/python3
import json, os, subprocess, sys
if sys.argv[1] != "describe":
    os.execvp("sh", ["sh", "-c", '"$0" "$1" | sed -u "${EDIT:-}"', ENGINE, sys.argv[1]])
own = json.loads(subprocess.check_output([ENGINE, "describe"]))
own["name"] = "wrapped"
own["protocols"] = [each for each in own["protocols"] if each["name"] == "yao-half-gates"]
own["transports"] = [each for each in own["transports"] if each["name"] == "tcp"]
print(json.dumps(own))
"""


def wrapped(edit=""):
    return manifest(engine=f"EDIT='{edit}' ./wrapper", prepare="mv packed engine") | {
        "wrapper": WRAPPER.replace("ENGINE", "'./engine'"),
        "packed": binaries.ENGINE.read_bytes(),
    }


def mpcbed(data, *arguments):
    environment = clean_environment(MPCBED_DATA=data)
    return subprocess.run([*COMMAND, *arguments], env=environment, capture_output=True, text=True)


def test_it_needs_only_to_be_named_and_its_figures_are_its_own_word(stack):
    member = stack.member()
    engine = post(member, wrapped()).raise_for_status().json()
    assert (engine["form"], engine["status"], engine["transports"]) == (
        "contract",
        "ready",
        ["tcp"],
    )
    keys = {"workloads": ["add"], "transports": ["tcp"], "connections": ["cold", "warm"]}
    document = of_upload(protocols=["mine/yao-half-gates", "yao-half-gates"], **keys)
    rows = member.rows(member.finished(member.submit(document))["id"])
    assert [(row["engine"], row["timing"], row["status"], row["verified"]) for row in rows] == [
        *[("mine", "self-reported", "ok", "true")] * 2,
        *[("mpcbed", "barrier", "ok", "true")] * 2,
    ]
    assert rows[0]["payload_bytes"] == rows[2]["payload_bytes"]
    assert {"wall_ms", "payload_bytes"} <= set(rows[0]["self_reported"].split())
    assert "wire_bytes" not in rows[0]["self_reported"]

    # A new version takes the name, and the old one keeps its digest.
    unstorable = post(
        member,
        wrapped(r's/"base-ot"/"\\u0000"/'),
    )
    old = f"mine@{engine['digest'][:12]}/yao-half-gates"
    document = of_upload(
        protocols=["mine/yao-half-gates", old], workloads=["add"], transports=["tcp"]
    )
    rows = member.rows(member.finished(member.submit(document))["id"])
    assert [(row["engine_digest"], row["status"]) for row in rows] == [
        (unstorable.json()["digest"], "failed"),
        (engine["digest"], "ok"),
    ]
    assert rows[0]["error"].startswith("its result cannot be stored")


def test_what_it_yields_becomes_a_rate_everywhere(stack):
    member = stack.member()
    yields = '"yields":[{"unit":"sums","count":1000,"phases":["base-ot"]}]'
    post(member, wrapped(f'/"connected"/s/}}$/,{yields}}}/')).raise_for_status()
    keys = {"workloads": ["add"], "transports": ["tcp"], "networks": ["lan", {"rtt_ms": 40}]}
    document = of_upload(protocols=["mine/yao-half-gates", "plain"], **keys)
    experiment = member.finished(member.submit(document))
    route = f"/experiments/{experiment['id']}"

    [run] = member.api.get(f"{route}/trials/1/runs").json()["items"]
    spent_ms = max(each["duration_ms"] for each in run["phases"] if each["phase"] == "base-ot")
    rate = pytest.approx(1e6 / spent_ms)
    assert (run["rates"], "sums_per_s" in run["self_reported"]) == ({"sums_per_s": rate}, True)
    for level in ("runs", "summary"):
        own, plain = (row["sums_per_s"] for row in member.rows(experiment["id"], level)[:2])
        assert (float(own), plain) == (rate, "")
    assert "sums_per_s" not in member.api.get(f"{route}/results.csv?trials=2").text
    bundle = zipfile.ZipFile(io.BytesIO(member.api.get(f"{route}/bundle.zip").content))
    assert read_csv(bundle.read("runs.csv").decode()) == member.rows(experiment["id"])

    rates = {t["number"]: t["summary"]["medians"].get("sums_per_s") for t in experiment["trials"]}
    contest = {"groups": [[1, 2, 3]], "measurement": "sums_per_s"}
    [winner] = member.api.post(f"{route}/winners", json=contest).json()["items"]
    assert (winner["best"], winner["left_out"]) == (max((1, 3), key=rates.get), [2])
    refusal = member.api.post(f"{route}/winners", json=contest | {"measurement": "status"})
    assert "or a rate such as" in refusal.json()["detail"]


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("echo no library >&2; false", "describe exited with status 1: no library"),
        ("""echo '{"contract": 2}'; true""", "describe: contract: "),
    ],
)
def test_one_that_cannot_describe_itself_is_refused_and_not_kept(stack, command, cause):
    refusal = post(stack, manifest(name="mute", engine=command))
    assert (refusal.status_code, cause in refusal.json()["detail"]) == (422, True), refusal.text
    assert "mute" not in [each["name"] for each in stack.api.get("/engines").json()["items"]]


def test_the_check_passes_a_sound_engine_and_names_the_faults_of_another(tmp_path):
    sound = mpcbed(tmp_path, "engine", "check", written(tmp_path / "sound", wrapped()))
    assert sound.returncode == 0, sound.stdout + sound.stderr
    assert sound.stdout.count("verified.") == 2
    assert "warm" in sound.stdout

    faults = r's/"ok":false/"ok":true/; s/"finished_ns"/"ended"/'
    faulty = mpcbed(tmp_path, "engine", "check", written(tmp_path / "faulty", wrapped(faults)))
    assert faulty.returncode == 1
    assert 'check owed two lines with "ok": false' in faulty.stdout
    assert "broke the contract (result: finished_ns: Field required)" in faulty.stdout


def test_run_takes_a_folder_and_the_operators_adapters(tmp_path):
    adapter = written(
        tmp_path / "adapters", {"a": WRAPPER.replace("ENGINE", repr(str(binaries.ENGINE)))}
    )
    (adapter / "a").chmod(0o755)
    folder = written(tmp_path / "my engine", manifest(command="echo 1"))
    document = of_upload(
        protocols=["mine", "wrapped/yao-half-gates"],
        workloads=[{"name": "own", "expected": "1"}, "add"],
        transports=["native", "tcp"],
    )
    (tmp_path / "spec.json").write_text(json.dumps(document))
    run = mpcbed(
        tmp_path, "run", tmp_path / "spec.json", "--engine", folder, "--csv", tmp_path / "csv"
    )
    assert run.returncode == 0, run.stderr
    assert "includes the program's start-up" in run.stdout
    rows = read_csv((tmp_path / "csv").read_text())
    assert [(row["engine"], row["timing"], row["verified"]) for row in rows] == [
        ("mine", "process", "true"),
        ("wrapped", "barrier", "true"),
    ]


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        (f's/"finished_ns":/&{"9" * 400}/', "party 0 broke the contract"),
        (f"s/base-ot/{'x' * 201}/", "its phases may have 64 names of up to 200 characters"),
        ('s/"ok":true/"ok":false,"reason":"not today"/', "its check refuses this: not today"),
        (r's/"connect_ns"/"facts":{"a":"\\u0000"},&/', "it has a NUL character"),
    ],
    ids=["number", "phase", "check", "facts"],
)
def test_an_absurd_answer_or_a_refusal_fails_only_that_run(here, edit, cause):
    document = of_upload(protocols=["mine/yao-half-gates", "plain"], workloads=["add"])
    upload, built_in = here.run(wrapped(edit), document | {"transports": ["tcp"]})
    assert (upload.status, cause in upload.error, built_in.status) == ("failed", True, "ok")
