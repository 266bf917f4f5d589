//! A random oracle that is bound to a run, and narrowed from there to each of its uses.

use anyhow::Result;
use mpcbed_protocol::Session;
use rand::{Rng, SeedableRng};

/// A hash that resists collisions.
pub type Digest = [u8; 32];

/// What keeps a commitment from showing its value.
pub type Blinding = [u8; 16];

/// A source of secrets.
pub type Generator = rand_chacha::ChaCha20Rng;

/// Keyed BLAKE3. Oracles that were narrowed differently are independent.
#[derive(Clone, Copy)]
pub struct Oracle(Digest);

/// Keeps narrowing apart from hashing.
#[derive(Clone, Copy)]
enum Use {
    Purpose,
    Index,
    Hash,
}

impl Oracle {
    /// The oracle that every run of `protocol` starts from.
    pub fn new(protocol: &str) -> Self {
        Self(Digest::default()).of(protocol)
    }

    /// The oracle of one run. Every party sends the others a nonce, so one honest party makes it fresh.
    pub fn for_run(self, session: &mut Session<'_>, generator: &mut Generator) -> Result<Self> {
        let mut nonces = vec![generator.random::<Digest>(); session.parties()];
        for peer in session.peers() {
            session.channel(peer).send(&nonces[peer])?;
        }
        for peer in session.peers() {
            session.channel(peer).receive(&mut nonces[peer])?;
        }
        Ok(self.bound_to(nonces.as_flattened()))
    }

    /// Narrows it to what the parties have said, such as their nonces.
    pub fn bound_to(self, transcript: &[u8]) -> Self {
        Self(self.of("run").hash(&[transcript]))
    }

    /// Narrows it to a purpose.
    pub fn of(self, purpose: &str) -> Self {
        Self(self.digest(Use::Purpose, &[purpose.as_bytes()]))
    }

    /// Narrows it to a party, a circuit, a wire or the like.
    pub fn at(self, index: usize) -> Self {
        Self(self.digest(Use::Index, &[&(index as u64).to_le_bytes()]))
    }

    /// The hash of `parts`, joined. The purpose must fix the length of all but one.
    pub fn hash<const N: usize>(self, parts: &[&[u8]]) -> [u8; N] {
        self.digest(Use::Hash, parts)
    }

    /// A commitment to `value`. It opens by showing both arguments.
    pub fn commit(self, value: &[u8], blinding: &Blinding) -> Digest {
        self.of("commitment").hash(&[blinding, value])
    }

    /// Stretches `seed`.
    pub fn generator(self, seed: &[u8]) -> Generator {
        Generator::from_seed(self.of("generator").hash(&[seed]))
    }

    fn digest<const N: usize>(self, used_for: Use, parts: &[&[u8]]) -> [u8; N] {
        let mut hasher = blake3::Hasher::new_keyed(&self.0);
        for part in parts {
            hasher.update(part);
        }
        // Last, so that a long part stays aligned to BLAKE3's tree, which is much faster.
        hasher.update(&[used_for as u8]);
        let mut output = [0; N];
        hasher.finalize_xof().fill(&mut output);
        output
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use mpcbed_protocol::testing::run_parties;

    use super::*;

    #[test]
    fn oracles_that_were_narrowed_differently_differ() {
        let root = Oracle::new("a");
        let like_an_index = root.of("\0\0\0\0\0\0\0\0");
        let oracles = [
            root,
            Oracle::new("b"),
            root.at(0),
            root.at(1),
            like_an_index,
        ];
        let hashes: HashSet<Digest> = oracles.iter().map(|it| it.hash(&[])).collect();
        assert_eq!(hashes.len(), oracles.len());
        assert_ne!(root.commit(b"a", &[0; 16]), root.commit(b"a", &[1; 16]));
    }

    #[test]
    fn the_parties_agree_on_an_oracle_that_either_can_make_fresh() {
        let agreed = |seeds: [u64; 2]| {
            let results = run_parties(2, |session| {
                session.phase("agree", mpcbed_protocol::PhaseKind::Online)?;
                let generator = &mut Generator::seed_from_u64(seeds[session.party()]);
                Ok(Oracle::new("a").for_run(session, generator)?.0)
            });
            let keys = Vec::from_iter(results.into_iter().map(|it| it.unwrap().0));
            assert_eq!(keys[0], keys[1]);
            keys[0]
        };
        assert_eq!(HashSet::from([[0, 1], [2, 1], [0, 2]].map(agreed)).len(), 3);
    }
}
