//! Replicated sharing among three parties (Araki and others, 2016). A value is the sum of three
//! components, and party i holds components i and i + 1.

use anyhow::Result;
use mpcbed_malicious::{Digest, Generator};
use rand::{Rng, SeedableRng};

use super::IsRight;
use super::majority::{Opened, Sharing};
use crate::Message;
use crate::curve::{Element, Scalar, Summand, encoded, random_scalar, totals};
use crate::peers::Peers;
use crate::share::Share;

const PARTIES: usize = 3;

pub struct Replicated {
    party: usize,
    /// For each component, a stream that only its two holders know.
    streams: [Generator; 2],
}

fn next(party: usize) -> usize {
    (party + 1) % PARTIES
}

fn previous(party: usize) -> usize {
    (party + PARTIES - 1) % PARTIES
}

/// Sends this party's first component to its other holder, and returns both components.
fn replicate<E: Element>(
    peers: &mut Peers<'_, '_>,
    message: Message,
    first: &[E],
) -> Result<Vec<[E; 2]>> {
    let party = peers.party;
    peers.send(message, previous(party), first)?;
    let second = peers.receive(next(party), first.len())?;
    let first = peers.told(message, party, first);
    Ok(first.iter().zip(second).map(|(&a, b)| [a, b]).collect())
}

impl Replicated {
    fn draw(&mut self) -> [Scalar; 2] {
        self.streams.each_mut().map(random_scalar)
    }
}

impl Sharing<2> for Replicated {
    const IS_DEALT: bool = false;

    fn connect(peers: &mut Peers<'_, '_>) -> Result<Self> {
        let seed: Digest = peers.generator.random();
        Ok(Self {
            party: peers.party,
            streams: replicate(peers, Message::Seed, &[seed])?[0].map(Generator::from_seed),
        })
    }

    fn constant(&self, value: Scalar) -> Share<2> {
        let held = [self.party, next(self.party)];
        Share(held.map(|component| if component == 0 { value } else { Scalar::ZERO }))
    }

    fn random(&mut self, _: &mut Peers<'_, '_>, count: usize) -> Result<Vec<Share<2>>> {
        Ok((0..count).map(|_| Share(self.draw())).collect())
    }

    fn multiply(
        &mut self,
        peers: &mut Peers<'_, '_>,
        factors: &[[Share<2>; 2]],
    ) -> Result<Vec<Share<2>>> {
        let own = Vec::from_iter(factors.iter().map(|&[Share(x), Share(y)]| {
            // These masks add up to zero over the three parties.
            let [plus, minus] = self.draw();
            x[0] * (y[0] + y[1]) + x[1] * y[0] + plus - minus
        }));
        let products = replicate(peers, Message::Product, &own)?;
        Ok(products.into_iter().map(Share).collect())
    }

    /// The missing component comes from the previous party. The next one holds it too, and vouches
    /// for it with a hash.
    fn open<E: Summand>(
        &self,
        peers: &mut Peers<'_, '_>,
        message: Message,
        shares: &[[E; 2]],
    ) -> Result<Opened<E>> {
        let (next, previous, is_checked) = (
            next(self.party),
            previous(self.party),
            peers.job.checks(message),
        );
        let [first, second] = [0, 1].map(|it| Vec::from_iter(shares.iter().map(|both| both[it])));
        let oracle = peers.oracle.of("voucher");
        let voucher = |component: &[E]| -> Digest { oracle.hash(&[&encoded(component)]) };
        peers.send(message, next, &first)?;
        if is_checked {
            peers.send(Message::Voucher, previous, &[voucher(&second)])?;
        }
        let missing = peers.receive(previous, shares.len())?;
        let is_consistent = !is_checked || peers.receive::<Digest>(next, 1)? == [voucher(&missing)];
        Ok(Opened {
            values: totals(&[first, second, missing]),
            is_consistent,
            shares: Vec::new(),
        })
    }

    fn liars(&self, opened: &Opened<Scalar>, is_right: IsRight<'_>) -> Vec<usize> {
        let mut values = opened.values.iter().enumerate();
        vec![match values.all(|(place, &value)| is_right(place, value)) {
            true => next(self.party),
            false => previous(self.party),
        }]
    }
}
