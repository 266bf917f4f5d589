"""`zone info`, which checks uploads."""

import json
import subprocess

import pytest

from mpcbed import binaries
from tests.signing.parties import PLAIN, sign
from tests.signing.test_dnssec import EXAMPLE


def info(*arguments):
    command = [binaries.ENGINE, "zone", "info", *arguments]
    return subprocess.run(command, capture_output=True, text=True)


def test_it_counts_what_a_run_signs():
    signatures = sign(PLAIN, "dnssec-sign", file=str(EXAMPLE))["signed.zone"].count("\tRRSIG\t")
    facts = {"origin": "example.org.", "names": 8, "records": 16, "signatures": signatures}
    assert json.loads(info(EXAMPLE, "--json").stdout) == facts
    assert info(EXAMPLE).stdout.split() == [
        str(word) for key, value in facts.items() for word in (key.title(), value)
    ]


def test_a_file_that_needs_an_origin_passes_without_one(tmp_path):
    path = tmp_path / "db.example"
    path.write_text(EXAMPLE.read_text().replace("$ORIGIN example.org.", ""))
    facts = json.loads(info(EXAMPLE, "--json").stdout)
    assert json.loads(info(path, "--json").stdout) == facts | {"origin": None}
    assert json.loads(info(path, "--json", "--origin", "example.org").stdout) == facts


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (None, "No such file or directory (os error 2)"),
        (b"", "line 1: the zone has no SOA record"),
        (b"\n$INCLUDE other", "line 2: $INCLUDE is not supported; put those records in this file"),
        (16_000_001, "a zone file can have at most 16000000 bytes"),
    ],
)
def test_a_bad_file_gets_its_path_and_the_cause(content, cause, tmp_path):
    path = tmp_path / "bad.zone"
    if content is not None:
        path.write_bytes(bytes(content))
    refusal = info(path, "--json")
    assert (refusal.returncode, refusal.stdout) == (1, "")
    assert refusal.stderr == f"error: {path}: {cause}\n"
