//! The bytes that DNSSEC signs, and the zone that holds the signatures (RFC 4034, 4035 and 6605).

use domain::base::iana::{Class, Rtype, SecurityAlgorithm};
use domain::base::{ToName, Ttl};
use domain::rdata::dnssec::{ProtoRrsig, RtypeBitmapBuilder};
use domain::rdata::{Dnskey, Nsec};
use domain::utils::base64;
use sha2::{Digest, Sha256};

use crate::name::{Name, Written};
use crate::rdata::{self, Rdata, mnemonic};
use crate::reader::line;
use crate::zone::{Node, Role, Rrset, Zone};

const ALGORITHM: SecurityAlgorithm = SecurityAlgorithm::ECDSAP256SHA256;

/// A public key as x and y, or a signature as r and s.
type Pair = [u8; 64];

/// One of a zone's two keys. As a number, it is the key's index.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Key {
    /// The key-signing key, which the DS record names.
    Ksk = 0,
    /// The zone-signing key.
    Zsk = 1,
}

/// When signatures are valid, in seconds of Unix time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Validity {
    /// The first second.
    pub inception: u32,
    /// The last second.
    pub expiration: u32,
}

/// A zone with its NSEC chain, which waits for keys and signatures.
pub struct Signing {
    zone: Zone,
    validity: Validity,
    /// One for each signature. All that needs no key is done beforehand.
    targets: Vec<Target>,
}

/// An RRset to sign.
struct Target {
    rtype: Rtype,
    ttl: u32,
    labels: u8,
    /// Its records in canonical form, which is nothing yet for the DNSKEY set.
    records: Vec<u8>,
}

impl Signing {
    /// Adds the NSEC chain, and a place for the keys.
    pub fn new(mut zone: Zone, validity: Validity) -> Self {
        let dnskeys = Rrset {
            rtype: Rtype::DNSKEY,
            ttl: zone.soa().ttl,
            data: Vec::new(),
        };
        zone.nodes[0].rrsets.push(dnskeys);
        add_nsec_chain(&mut zone);
        let mut targets = Vec::new();
        for node in &zone.nodes {
            let signed = node.rrsets.iter().filter(|rrset| node.signs(rrset.rtype));
            targets.extend(signed.map(|rrset| Target {
                rtype: rrset.rtype,
                ttl: rrset.ttl,
                labels: node.name.rrsig_label_count(),
                records: canonical_records(&node.name, rrset),
            }));
        }
        Self {
            zone,
            validity,
            targets,
        }
    }

    /// The key for each signature.
    pub fn signers(&self) -> impl Iterator<Item = Key> {
        self.targets.iter().map(Target::signer)
    }

    /// The bytes to sign, for each signature.
    pub fn messages(&self, keys: &[Pair; 2]) -> Vec<Vec<u8>> {
        let tags = dnskeys(keys).map(|key| key.key_tag());
        let own_keys = canonical_records(self.zone.apex(), &self.dnskey_set(keys));
        let message = |target: &Target| {
            let head = ProtoRrsig::new(
                target.rtype,
                ALGORITHM,
                target.labels,
                Ttl::from_secs(target.ttl),
                self.validity.expiration.into(),
                self.validity.inception.into(),
                tags[target.signer() as usize],
                self.zone.apex(),
            );
            let mut message = Vec::new();
            let Ok(()) = head.compose_canonical(&mut message);
            message.extend(match target.signer() {
                Key::Ksk => &own_keys,
                Key::Zsk => &target.records,
            });
            message
        };
        self.targets.iter().map(message).collect()
    }

    /// The signed zone as a file.
    ///
    /// # Panics
    /// If there are fewer signatures than messages.
    pub fn signed_zone(&self, keys: &[Pair; 2], signatures: &[Pair]) -> String {
        let tags = dnskeys(keys).map(|key| key.key_tag());
        let own_keys = self.dnskey_set(keys);
        let times = [self.validity.expiration, self.validity.inception]
            .map(date)
            .join(" ");
        let apex = Written(&self.zone.apex().to_canonical_name()).to_string();
        let mut signed = self.targets.iter().zip(signatures);
        let mut text = String::new();
        for node in &self.zone.nodes {
            for rrset in &node.rrsets {
                text += &if rrset.data.is_empty() {
                    &own_keys
                } else {
                    rrset
                }
                .text(&node.name);
                if node.signs(rrset.rtype) {
                    let (target, signature) = signed.next().expect("a signature is missing");
                    let data = format!(
                        "{} {ALGORITHM} {} {} {times} {} {apex} {}",
                        mnemonic(target.rtype),
                        target.labels,
                        target.ttl,
                        tags[target.signer() as usize],
                        base64::encode_string(signature),
                    );
                    text += &line(&node.name, target.ttl, Rtype::RRSIG, &data);
                }
            }
        }
        text
    }

    /// The record by which the parent zone vouches for the KSK, with SHA-256 (RFC 4509).
    pub fn ds_record(&self, keys: &[Pair; 2]) -> String {
        let ksk = &dnskeys(keys)[Key::Ksk as usize];
        let apex: Name = self.zone.apex().to_canonical_name();
        let digest = Sha256::digest([apex.as_slice(), &rdata::canonical(ksk)].concat());
        let data = format!("{} {ALGORITHM} 2 {}", ksk.key_tag(), hex::encode(digest));
        line(&apex, self.zone.soa().ttl, Rtype::DS, &data)
    }

    fn dnskey_set(&self, keys: &[Pair; 2]) -> Rrset {
        let data = |key: Dnskey<&Pair>| Rdata {
            wire: rdata::canonical(&key),
            text: format!(
                "{} 3 {ALGORITHM} {}",
                key.flags(),
                base64::encode_string(key.public_key())
            ),
        };
        let [ksk, zsk] = dnskeys(keys).map(data);
        Rrset {
            rtype: Rtype::DNSKEY,
            ttl: self.zone.soa().ttl,
            // The flags decide the canonical order.
            data: vec![zsk, ksk],
        }
    }
}

impl Target {
    fn signer(&self) -> Key {
        if self.records.is_empty() {
            Key::Ksk
        } else {
            Key::Zsk
        }
    }
}

fn dnskeys([ksk, zsk]: &[Pair; 2]) -> [Dnskey<&Pair>; 2] {
    [(257, ksk), (256, zsk)]
        .map(|(flags, key)| Dnskey::new(flags, 3, ALGORITHM, key).expect("a key fits in a record"))
}

fn add_nsec_chain(zone: &mut Zone) {
    // RFC 9077.
    let ttl = rdata::soa(&zone.soa().data[0])
        .minimum()
        .as_secs()
        .min(zone.soa().ttl);
    // Validators disagree on whether to put the next name in lower case (RFC 6840, section 5.1).
    // If it is so already, they all check the same bytes.
    let mut next: Name = zone.apex().to_canonical_name();
    for node in zone
        .nodes
        .iter_mut()
        .rev()
        .filter(|node| node.role != Role::Occluded)
    {
        let data = vec![nsec(node, &next)];
        node.rrsets.push(Rrset {
            rtype: Rtype::NSEC,
            ttl,
            data,
        });
        next = node.name.to_canonical_name();
    }
}

fn nsec(node: &Node, next: &Name) -> Rdata {
    let present = node.rrsets.iter().map(|rrset| rrset.rtype);
    let listed = present.filter(|&rtype| rtype == Rtype::NS || node.signs(rtype));
    let mut bitmap = RtypeBitmapBuilder::new_vec();
    for rtype in listed.chain([Rtype::RRSIG, Rtype::NSEC]) {
        let Ok(()) = bitmap.add(rtype);
    }
    let bitmap = bitmap.finalize();
    let types = Vec::from_iter(bitmap.iter().map(mnemonic)).join(" ");
    Rdata {
        text: format!("{} {types}", Written(next)),
        wire: rdata::canonical(&Nsec::new(next, bitmap)),
    }
}

fn canonical_records(owner: &Name, rrset: &Rrset) -> Vec<u8> {
    let mut bytes = Vec::new();
    for Rdata { wire, .. } in &rrset.data {
        let Ok(()) = owner.compose_canonical(&mut bytes);
        bytes.extend(rrset.rtype.to_int().to_be_bytes());
        bytes.extend(Class::IN.to_int().to_be_bytes());
        bytes.extend(rrset.ttl.to_be_bytes());
        bytes.extend((wire.len() as u16).to_be_bytes());
        bytes.extend(wire);
    }
    bytes
}

fn date(seconds: u32) -> String {
    let time = jiff::Timestamp::from_second(seconds.into()).expect("32 bits end in 2106");
    time.strftime("%Y%m%d%H%M%S").to_string()
}
