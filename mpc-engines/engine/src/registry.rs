//! The protocols of mpcbed's own engine.

use mpcbed_protocol::Entry;

/// Every protocol, in the order that the catalog shows.
pub static PROTOCOLS: &[Entry] = &[
    Entry::of::<mpcbed_plain::Plain>(),
    Entry::of::<mpcbed_yao::FixedKey>(),
    Entry::of::<mpcbed_yao::HalfGates>(),
    Entry::of::<mpcbed_yao::Glnp15>(),
    Entry::of::<mpcbed_yao::ThreeHalves>(),
    Entry::of::<mpcbed_gmw::Gmw>(),
    Entry::of::<mpcbed_aby::Aby>(),
    Entry::of::<mpcbed_cut_and_choose::Lp10>(),
    Entry::of::<mpcbed_cut_and_choose::Lindell13>(),
    Entry::of::<mpcbed_cut_and_choose::Hke>(),
    Entry::of::<mpcbed_cut_and_choose::LHke>(),
    Entry::of::<mpcbed_wrk17::Wrk17>(),
    Entry::of::<mpcbed_ecdsa::Rep3>(),
    Entry::of::<mpcbed_ecdsa::MalRep3>(),
    Entry::of::<mpcbed_ecdsa::Shamir>(),
    Entry::of::<mpcbed_ecdsa::MalShamir>(),
    Entry::of::<mpcbed_ecdsa::SemiOt>(),
    Entry::of::<mpcbed_ecdsa::Mascot>(),
    Entry::of::<mpcbed_ecdsa::MascotMinus>(),
    Entry::of::<mpcbed_ot_protocols::Base>(),
    Entry::of::<mpcbed_ot_protocols::Iknp>(),
    Entry::of::<mpcbed_ot_protocols::Softspoken>(),
    Entry::of::<mpcbed_ot_protocols::BaseMalicious>(),
    Entry::of::<mpcbed_ot_protocols::IknpMalicious>(),
    Entry::of::<mpcbed_ot_protocols::SoftspokenMalicious>(),
];
