//! The protocols that the catalog lists.

use std::ops::RangeInclusive;

use crate::Threshold;
use crate::backends::{self, Backend, HonestMajority};

/// One of the seven.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Rep3,
    MalRep3,
    Shamir,
    MalShamir,
    SemiOt,
    Mascot,
    MascotMinus,
}

impl Kind {
    pub const fn name(self) -> &'static str {
        match self {
            Self::Rep3 => "rep3",
            Self::MalRep3 => "mal-rep3",
            Self::Shamir => "shamir",
            Self::MalShamir => "mal-shamir",
            Self::SemiOt => "semi-ot",
            Self::Mascot => "mascot",
            Self::MascotMinus => "mascot-minus",
        }
    }

    pub const fn parties(self) -> RangeInclusive<usize> {
        match self {
            Self::Rep3 | Self::MalRep3 => 3..=3,
            Self::Shamir | Self::MalShamir => 3..=9,
            Self::SemiOt | Self::Mascot | Self::MascotMinus => 2..=5,
        }
    }

    /// Whether it withstands a party that deviates.
    pub const fn is_active(self) -> bool {
        !matches!(self, Self::Rep3 | Self::Shamir | Self::SemiOt)
    }

    /// Whether a product takes a triple.
    pub const fn spends_triples(self) -> bool {
        !matches!(self, Self::Rep3 | Self::Shamir)
    }
}

/// What the catalog says of one, and what it runs on.
pub trait Variant: 'static {
    type Backend: Backend;
    const KIND: Kind;
    const DESCRIPTION: &'static str;
    const ASSUMPTION: &'static str;
}

/// `rep3`.
pub type Rep3 = Threshold<Rep3Variant>;
/// `mal-rep3`.
pub type MalRep3 = Threshold<MalRep3Variant>;
/// `shamir`.
pub type Shamir = Threshold<ShamirVariant>;
/// `mal-shamir`.
pub type MalShamir = Threshold<MalShamirVariant>;
/// `semi-ot`.
pub type SemiOt = Threshold<SemiOtVariant>;
/// `mascot`.
pub type Mascot = Threshold<MascotVariant>;
/// `mascot-minus`.
pub type MascotMinus = Threshold<MascotMinusVariant>;

pub struct Rep3Variant;

impl Variant for Rep3Variant {
    type Backend = HonestMajority<backends::Replicated, 2>;
    const KIND: Kind = Kind::Rep3;
    const DESCRIPTION: &'static str = "Threshold ECDSA on replicated shares among three parties. \
        A product costs each party one element.";
    const ASSUMPTION: &'static str = "At most one party is corrupt, and it follows the protocol: \
        cheating is not detected. Private channels, and ChaCha20 as a pseudorandom generator.";
}

pub struct MalRep3Variant;

impl Variant for MalRep3Variant {
    type Backend = HonestMajority<backends::Replicated, 2>;
    const KIND: Kind = Kind::MalRep3;
    const DESCRIPTION: &'static str = "Threshold ECDSA on replicated shares among three parties, \
        with sacrificed triples, and two witnesses to every opening.";
    const ASSUMPTION: &'static str = "At most one party is corrupt, and it can make the run abort. \
        Private channels, ChaCha20 as a pseudorandom generator, and BLAKE3 as a random oracle.";
}

pub struct ShamirVariant;

impl Variant for ShamirVariant {
    type Backend = HonestMajority<backends::Shamir, 1>;
    const KIND: Kind = Kind::Shamir;
    const DESCRIPTION: &'static str = "Threshold ECDSA on Shamir shares. A product is made \
        locally and shared again.";
    const ASSUMPTION: &'static str = "Fewer than half of the parties are corrupt, and they follow \
        the protocol: cheating is not detected. Private channels.";
}

pub struct MalShamirVariant;

impl Variant for MalShamirVariant {
    type Backend = HonestMajority<backends::Shamir, 1>;
    const KIND: Kind = Kind::MalShamir;
    const DESCRIPTION: &'static str = "Threshold ECDSA on Shamir shares, with sacrificed triples, \
        and a check of the degree in every opening.";
    const ASSUMPTION: &'static str = "Fewer than half of the parties are corrupt, and they can \
        make the run abort. Private channels, and BLAKE3 as a random oracle.";
}

pub struct SemiOtVariant;

impl Variant for SemiOtVariant {
    type Backend = backends::SemiOt;
    const KIND: Kind = Kind::SemiOt;
    const DESCRIPTION: &'static str = "Threshold ECDSA on additive shares. A product takes 256 \
        oblivious transfers each way between every two parties.";
    const ASSUMPTION: &'static str = "All but one party may be corrupt, and they follow the \
        protocol: cheating is not detected. Diffie-Hellman on ristretto255, a random oracle, and \
        AES under public keys as a random permutation.";
}

pub struct MascotVariant;

impl Variant for MascotVariant {
    type Backend = backends::Mascot;
    const KIND: Kind = Kind::Mascot;
    const DESCRIPTION: &'static str = "Threshold ECDSA on additive shares with MACs, and MASCOT's \
        triples from oblivious transfer.";
    const ASSUMPTION: &'static str = "All but one party may be corrupt, and they can make the run \
        abort. Authenticated channels, Diffie-Hellman on ristretto255, a random oracle, and AES \
        under public keys as a random permutation.";
}

pub struct MascotMinusVariant;

impl Variant for MascotMinusVariant {
    type Backend = backends::Mascot;
    const KIND: Kind = Kind::MascotMinus;
    const DESCRIPTION: &'static str = "As mascot, but verifying the signature stands in for the \
        MAC checks of the product with the key and of s. It has no security proof.";
    const ASSUMPTION: &'static str = "No proof is known. Its parts need authenticated channels, \
        Diffie-Hellman on ristretto255, a random oracle, and AES under public keys as a random \
        permutation.";
}
