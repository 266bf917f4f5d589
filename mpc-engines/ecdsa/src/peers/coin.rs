//! Public randomness in one round: each party opens a seed, and commits to its next.
//!
//! Opening a shared random value would not do. A cheater could learn it from one honest party while
//! it still withheld, from another, the very message that the coin is to check.

use anyhow::Result;
use mpcbed_malicious::{Digest, Generator, Oracle};
use rand::Rng;

use super::Peers;
use crate::Message;

pub(super) struct Coins {
    /// What the commitments were made under.
    oracle: Oracle,
    own_seed: Digest,
    pub commitments: Vec<Digest>,
}

impl Coins {
    /// Returns this party's commitment too.
    pub fn new(oracle: Oracle, party: usize, generator: &mut Generator) -> (Self, Digest) {
        let coins = Self {
            oracle,
            own_seed: generator.random(),
            commitments: Vec::new(),
        };
        let commitment = coins.commitment(party, &coins.own_seed);
        (coins, commitment)
    }

    fn commitment(&self, party: usize, seed: &Digest) -> Digest {
        self.oracle.of("seed of a coin").at(party).hash(&[seed])
    }
}

impl Peers<'_, '_> {
    /// Nobody can predict the coin until every honest party has called this.
    pub fn toss(&mut self) -> Result<Generator> {
        let (mut next, commitment) = Coins::new(self.oracle, self.party, self.generator);
        let heard = self.broadcast_with_echo(Message::Coin, &[self.coins.own_seed, commitment])?;
        let seeds = Vec::from_iter(heard.iter().map(|digests| digests[0]));
        for peer in self.others() {
            self.require(
                self.coins.commitment(peer, &seeds[peer]) == self.coins.commitments[peer],
                format_args!("party {peer} did not open its commitment to a coin"),
            )?;
        }
        next.commitments = heard.iter().map(|digests| digests[1]).collect();
        self.coins = next;
        Ok(self.oracle.of("coin").generator(seeds.as_flattened()))
    }
}
