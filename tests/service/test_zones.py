"""A zone file of the user's, through REST, the commands and bundles."""

import io
import json
import zipfile

import dns.zone
import pytest

from tests.samples import ADDER, BAD_ZONE, ZONE, spec
from tests.stack import read_csv

NAMELESS = ZONE.replace("$ORIGIN example.org.\n", "")


@pytest.fixture(scope="module")
def member(stack):
    return stack.member(storage_mib=1)


def upload(client, content, name="my.zone"):
    return client.api.post("/zones", files={"file": (name, content)})


def signing(**parameters):
    return spec(workloads=[{"name": "dnssec-sign", **parameters}])


def refusal(client, document):
    reply = client.api.post("/experiments/preview", json=document)
    assert reply.status_code == 422, reply.text
    return reply.json()["detail"]


def test_an_upload_is_described_counted_listed_and_deleted(stack):
    member = stack.member(storage_mib=1)
    zone = upload(member, ZONE).json()
    # A signature for each record, for the keys, and for each name's NSEC.
    assert zone["info"] == {"origin": "example.org.", "names": 3, "records": 4, "signatures": 8}
    assert upload(member, ZONE).json()["id"] == zone["id"]
    assert member.api.get("/zones").json()["items"] == [zone]
    assert member.api.get("/circuits").json()["items"] == []
    assert member.api.get("/account").json()["usage"]["storage_bytes"] == len(ZONE)
    assert upload(member, ZONE + f";{' ' * 999}\n" * 1100).status_code == 403

    # Deleting any upload removes the contents that no upload has.
    circuit = member.api.post("/circuits", files={"file": ADDER}).json()
    member.api.delete(f"/circuits/{circuit['id']}").raise_for_status()
    assert member.api.get(f"/zones/{zone['id']}/file").text == ZONE
    member.api.delete(f"/zones/{zone['id']}").raise_for_status()
    assert member.api.get(f"/zones/{zone['id']}").status_code == 404


def test_a_bad_zone_gets_its_line_under_the_users_name_for_it(stack, member, tmp_path):
    reply = upload(member, BAD_ZONE, "C:\\zones\\my.zone")
    assert (reply.status_code, reply.json()["detail"][:16]) == (422, "my.zone: line 6:")

    (tmp_path / "my.zone").write_text(BAD_ZONE)
    (tmp_path / "spec.json").write_text(json.dumps(signing(file="my.zone")))
    for command in ("run", "submit"):
        refused = stack.command(command, tmp_path / "spec.json")
        assert refused.returncode == 2
        assert refused.stderr == f"mpcbed: workloads[0].file: {reply.json()['detail']}\n"
    assert "my.zone: line 6:" in stack.command("zone", "info", tmp_path / "my.zone").stderr


def test_the_server_does_not_follow_an_include(member, tmp_path):
    (tmp_path / "more.zone").write_text("mail A 192.0.2.3\n")
    reply = upload(member, f"{ZONE}$INCLUDE {tmp_path}/more.zone\n")
    assert (reply.status_code, "line 7" in reply.text) == (422, True)


def test_a_spec_that_cannot_have_its_zone_says_why(stack, member):
    nameless = upload(member, NAMELESS, "nameless.zone").json()
    assert nameless["info"]["origin"] is None
    detail = refusal(member, signing(id=nameless["id"]))
    assert ("nameless.zone" in detail, "origin" in detail) == (True, True), detail
    assert str(stack.data) not in detail
    named = signing(id=nameless["id"], origin="example.net")
    assert member.api.post("/experiments/preview", json=named).json()["runs"] == 1

    zone = upload(member, ZONE).json()["id"]
    circuit = member.api.post("/circuits", files={"file": ("adder", ADDER)}).json()["id"]
    for document, cause in [
        (signing(id=circuit), "is the id of the circuit adder, and not of a zone"),
        (spec(workloads=[{"name": "circuit", "id": zone}]), "zone my.zone, and not of a circuit"),
        (signing(id=zone, records=5), "not both"),
        (signing(id=zone, file="my.zone"), "not both"),
        (signing(file="my.zone"), "the server reads no files: upload the zone"),
    ]:
        assert cause in refusal(member, document)
    assert "no uploaded zone has this id" in refusal(stack, signing(id=zone))


def test_a_zone_is_submitted_signed_bundled_and_run_again(stack, member, tmp_path):
    (tmp_path / "my.zone").write_text(ZONE)
    document = spec(workloads=[{"Name": "DNSSEC-sign", "file": ["my.zone", None]}])
    (tmp_path / "spec.json").write_text(json.dumps(document))
    submitted = stack.command("submit", tmp_path / "spec.json", "--wait")
    assert submitted.returncode == 0, submitted.stderr
    experiment = submitted.stdout.strip()
    assert f"mpcbed artifacts {experiment} --out DIR" in submitted.stderr
    rows = stack.rows(experiment)
    assert [row["workload.file"] for row in rows] == ["my.zone", ""]
    signed = stack.api.get(f"/experiments/{experiment}/trials/1/runs/1/artifacts/signed.zone")
    zone = dns.zone.from_text(signed.text, "example.org.")
    assert zone.find_rdataset("www", "A")[0].address == "192.0.2.2"
    assert zone.find_rdataset("www", "RRSIG", "A")

    bundle = stack.api.get(f"/experiments/{experiment}/bundle.zip").content
    copy = member.api.post("/experiments/import", files={"file": bundle}).json()["id"]
    own, none = member.experiment(copy)["spec"]["workloads"][0]["id"]
    assert (member.api.get(f"/zones/{own}/file").text, none) == (ZONE, None)
    assert member.api.delete(f"/zones/{own}").status_code == 409

    zipfile.ZipFile(io.BytesIO(bundle)).extractall(tmp_path / "bundle")
    again = stack.command("run", tmp_path / "bundle/experiment.yaml", "--out", tmp_path / "again")
    assert again.returncode == 0, again.stderr
    keys = [row["trial_key"] for row in read_csv((tmp_path / "again/runs.csv").read_text())]
    assert keys == [row["trial_key"] for row in rows]
    imported = stack.experiment(stack.command("import", tmp_path / "again").stdout.strip())
    assert imported["spec"]["workloads"] == stack.experiment(experiment)["spec"]["workloads"]


@pytest.mark.parametrize(("excluded", "left"), [("my.zone", None), (None, "my.zone")])
def test_a_rule_tells_a_zone_from_none(plan, tmp_path, excluded, left):
    (tmp_path / "my.zone").write_text(ZONE)
    rule = {"workload": {"name": "dnssec-sign", "file": excluded}}
    [trial] = plan(**signing(file=["my.zone", None]), exclude=[rule]).trials
    assert trial.workload.parameters.get("file") == left
