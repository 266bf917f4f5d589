"""dnspython and ldns accept the zones that dnssec-sign leaves, and nothing altered."""

import subprocess
import time
from pathlib import Path

import dns.dnssec
import pytest
from dns.rdatatype import DNSKEY, NS, NSEC, RRSIG, SOA

from tests.signing.parties import PLAIN, THRESHOLD_SIGNERS, ask, judge, play, sign
from tests.signing.validators import ldns_complaint, read_zone, records, validate_with_dnspython

FEATURES = Path(__file__).with_name("features.zone")
EXAMPLE = Path(__file__).parents[2] / "examples/zones/example.org.zone"
ORIGIN = "example.org."
ADDED = (DNSKEY, NSEC, RRSIG)
DAY_S = 86_400


def sign_file(signer, path, **parameters):
    return sign(signer, "dnssec-sign", file=str(path), **parameters)


def test_a_generated_zone_validates(signer, tmp_path):
    artifacts = sign(signer, "dnssec-sign", records=12)
    zone = validate_with_dnspython(artifacts, ORIGIN)
    names = list(zone)
    assert len(names) == 12
    assert any(name.is_wild() for name in names)
    assert any(name.to_text() != name.to_text().lower() for name in names)
    assert any(name.parent() not in zone for name in names if name != zone.origin)
    servers = [(name, ns.target) for name, _, ns in zone.iterate_rdatas(NS) if name != zone.origin]
    assert any(server.is_subdomain(name) and server in zone for name, server in servers)
    assert ldns_complaint(artifacts, tmp_path) is None


def test_a_file_with_every_feature_validates_and_keeps_its_records(signer, tmp_path):
    artifacts = sign_file(signer, FEATURES)
    zone = validate_with_dnspython(artifacts, ORIGIN)
    assert records(zone, without=ADDED) == records(read_zone(FEATURES.read_text(), ORIGIN))
    assert ldns_complaint(artifacts, tmp_path) is None


@pytest.mark.parametrize(("names", "origin"), [(1, "Example.NET"), (6, "."), (300, "a.b.c.test.")])
def test_a_generated_zone_has_the_size_and_the_name_asked_for(names, origin, tmp_path):
    artifacts = sign(PLAIN, "dnssec-sign", records=names, origin=origin)
    assert len(validate_with_dnspython(artifacts, origin).nodes) == names
    assert ldns_complaint(artifacts, tmp_path) is None


def test_the_example_validates_for_as_long_as_asked_without_its_origin_line(tmp_path):
    path = tmp_path / "db.example"
    path.write_text(EXAMPLE.read_text().replace("$ORIGIN example.org.", ""))
    before = time.time()
    artifacts = sign_file(PLAIN, path, origin="example.org", valid_days=7)
    zone = validate_with_dnspython(artifacts, ORIGIN)
    assert records(zone, without=ADDED) == records(read_zone(EXAMPLE.read_text(), ORIGIN))
    [signature] = zone.find_rrset(ORIGIN, RRSIG, SOA)
    assert before + 7 * DAY_S < signature.expiration <= time.time() + 8 * DAY_S
    assert ldns_complaint(artifacts, tmp_path) is None


@pytest.mark.parametrize(
    ("right", "altered"),
    [
        ("\tA\t192.0.2.4\n", "\tA\t192.0.2.44\n"),
        ("1 Resolver.Example.Org.", "1 resolver.example.org."),
        ("NS DS RRSIG NSEC\n", "NS RRSIG NSEC\n"),
    ],
)
def test_the_validators_reject_an_altered_zone(right, altered, tmp_path):
    artifacts = sign_file(PLAIN, FEATURES)
    assert artifacts["signed.zone"].count(right) == 1
    artifacts["signed.zone"] = artifacts["signed.zone"].replace(right, altered)
    with pytest.raises(dns.dnssec.ValidationFailure):
        validate_with_dnspython(artifacts, ORIGIN)
    assert "Bogus DNSSEC signature" in ldns_complaint(artifacts, tmp_path)


def test_ldns_rejects_the_ds_record_of_another_run(tmp_path):
    first, second = (sign_file(PLAIN, EXAMPLE) for _ in range(2))
    assert ldns_complaint(first | {"ds.txt": second["ds.txt"]}, tmp_path)


def test_a_signed_zone_is_signed_afresh(tmp_path):
    path = tmp_path / "again.zone"
    path.write_text(sign_file(PLAIN, FEATURES)["signed.zone"])
    zone = validate_with_dnspython(sign_file(PLAIN, path), ORIGIN)
    assert records(zone, without=ADDED) == records(read_zone(FEATURES.read_text(), ORIGIN))


def test_a_zone_that_ldns_signed_with_nsec3_is_signed_afresh(tmp_path):
    unsigned = read_zone(EXAMPLE.read_text(), ORIGIN)
    assert ldns_complaint(sign_file(PLAIN, EXAMPLE), tmp_path) is None
    (tmp_path / "zone").write_text(unsigned.to_text(relativize=False))
    keygen = ["ldns-keygen", "-a", "ED25519", ORIGIN]
    key = subprocess.check_output(keygen, cwd=tmp_path, text=True).strip()
    subprocess.run(["ldns-signzone", "-n", "-z", "1:1", "zone", key], cwd=tmp_path, check=True)
    assert "NSEC3PARAM" in (tmp_path / "zone.signed").read_text()
    zone = validate_with_dnspython(sign_file(PLAIN, tmp_path / "zone.signed"), ORIGIN)
    assert records(zone, without=ADDED) == records(unsigned)


def test_signing_a_differing_copy_is_judged_wrong():
    verdict = judge(PLAIN, "dnssec-sign", records=3, differing_party=PLAIN.parties - 1)
    assert not verdict["correct"]
    assert "signatures[0], which does not verify" in verdict["detail"]
    assert "artifacts" not in verdict


@pytest.mark.parametrize("signer", THRESHOLD_SIGNERS, ids=str)
@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        (lambda zone: zone.replace("192.0.2.", "192.0.3.", 1), "disagrees on the messages"),
        (lambda zone: f"{zone}more.{ORIGIN} 60 IN A 192.0.2.9\n", "another list of messages"),
    ],
    ids=["another-address", "one-name-more"],
)
def test_an_operator_with_another_copy_causes_an_abort(signer, edit, cause):
    workload = {"name": "dnssec-sign", "parameters": {"records": 3}}
    inputs = ask("plan", {"workload": workload, "parties": signer.parties, "seed": 1})["inputs"]
    inputs[1]["zone"] = edit(inputs[1]["zone"])
    ends = play(signer, workload, inputs)
    assert {end["type"] for end in ends} == {"error"}
    assert any(end["aborted"] and cause in end["message"] for end in ends), ends
