"""Two checks of a signed zone that share no code with the engine."""

import shutil
import subprocess

import dns.dnssec
import dns.rdatatype
import dns.rrset
import dns.zone
import pytest
from dns.rdatatype import DNSKEY, DS, NS, NSEC, RRSIG


def read_zone(text, origin):
    return dns.zone.from_text(text, origin, relativize=False)


def records(zone, without=()):
    """Each RRset's TTL and data, by name and type."""
    return {
        (name, rrset.rdtype): (rrset.ttl, set(rrset))
        for name, rrset in zone.iterate_rdatasets()
        if rrset.rdtype not in without
    }


def validate_with_dnspython(artifacts, origin):
    """Checks the DS record, each RRset and the chain, and returns the zone."""
    zone = read_zone(artifacts["signed.zone"], origin)
    apex = zone.origin
    dnskeys = zone.find_rrset(apex, DNSKEY)
    zsk, ksk = sorted(dnskeys, key=lambda key: key.flags)
    assert [(key.flags, key.algorithm) for key in (zsk, ksk)] == [(256, 13), (257, 13)]
    owner, ttl, rdclass, rdtype, data = artifacts["ds.txt"].split(maxsplit=4)
    ds = dns.rrset.from_text(owner, int(ttl), rdclass, rdtype, data)
    assert (ds.name, list(ds)) == (apex, [dns.dnssec.make_ds(apex, ksk, "SHA256")])

    cuts = {name for name, _ in zone.iterate_rdatasets(NS)} - {apex}
    chain = sorted(
        name for name in zone if not any(name != cut and name.is_subdomain(cut) for cut in cuts)
    )
    following = dict(zip(chain, chain[1:] + chain[:1], strict=True))
    for name, node in zone.items():
        present = {rrset.rdtype for rrset in node} - {RRSIG}
        signed = present & {DS, NSEC} if name in cuts else present
        if name not in following:
            assert NSEC not in present, name
            signed = set()
        assert {rrset.covers for rrset in node if rrset.rdtype == RRSIG} == signed, name
        for rdtype in signed:
            rrset = zone.find_rrset(name, rdtype)
            signatures = zone.find_rrset(name, RRSIG, rdtype)
            key = dns.rrset.from_rdata(apex, 0, ksk if rdtype == DNSKEY else zsk)
            dns.dnssec.validate(rrset, signatures, {apex: key})
            [signature] = signatures
            assert signature.original_ttl == signatures.ttl == rrset.ttl
            assert signature.labels == len(name) - 1 - name.is_wild()
        if name in following:
            [nsec] = zone.find_rrset(name, NSEC)
            assert nsec.next == following[name]
            listed = set(map(dns.rdatatype.from_text, nsec.to_text().split()[1:]))
            assert listed == signed | {RRSIG} | (present & {NS}), name
    return zone


def ldns_complaint(artifacts, folder):
    """What ldns-verify-zone says against the zone, with its DS record as the trust anchor."""
    if not shutil.which("ldns-verify-zone"):
        pytest.skip("ldns-verify-zone, of the package ldnsutils, is not installed")
    for name, text in artifacts.items():
        (folder / name).write_text(text)
    verifying = subprocess.run(
        ["ldns-verify-zone", "-k", "ds.txt", "signed.zone"],
        cwd=folder,
        capture_output=True,
        text=True,
    )
    return verifying.stdout + verifying.stderr if verifying.returncode else None
