"""OpenSSL accepts the artifacts of ecdsa-sign."""

import csv
import subprocess

from tests.signing.parties import PLAIN, sign


def openssl_accepts(folder, key, message, signature):
    (folder / "key.pem").write_text(key)
    (folder / "signature.der").write_bytes(bytes.fromhex(signature))
    verifying = subprocess.run(
        ["openssl", "dgst", "-sha256", "-verify", "key.pem", "-signature", "signature.der"],
        input=bytes.fromhex(message),
        cwd=folder,
        capture_output=True,
    )
    assert verifying.stdout in (b"Verified OK\n", b"Verification failure\n"), verifying.stderr
    return verifying.returncode == 0


def test_openssl_accepts_each_signature_for_its_own_message_alone(signer, tmp_path):
    artifacts = sign(signer, "ecdsa-sign", count=5)
    key = artifacts["public-key.pem"]
    rows = list(csv.DictReader(artifacts["signatures.csv"].splitlines()))
    assert len({row["message"] for row in rows}) == 5
    assert all(openssl_accepts(tmp_path, key, **row) for row in rows)
    assert not openssl_accepts(tmp_path, key, rows[0]["message"], rows[1]["signature"])


def test_the_first_hundred_signatures_are_listed(tmp_path):
    artifacts = sign(PLAIN, "ecdsa-sign", count=150)
    rows = list(csv.DictReader(artifacts["signatures.csv"].splitlines()))
    assert len(rows) == 100
    assert bytes.fromhex(rows[-1]["message"]).startswith(b"message 99 ")
    assert openssl_accepts(tmp_path, artifacts["public-key.pem"], **rows[-1])
