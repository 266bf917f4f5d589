//! Shamir's sharing, with the highest degree that leaves a majority honest.

use std::ops::Range;

use anyhow::Result;

use super::IsRight;
use super::majority::{Opened, Sharing};
use super::polynomials::{Differences, secret_of};
use crate::Message;
use crate::curve::{Scalar, Summand, random_scalars, totals};
use crate::peers::Peers;
use crate::share::Share;

pub struct Shamir {
    party: usize,
    degree: usize,
}

impl Shamir {
    /// Each of `dealers` shares its own `secrets`. Returns this party's shares, by dealer.
    fn deal(
        &self,
        peers: &mut Peers<'_, '_>,
        message: Message,
        dealers: Range<usize>,
        secrets: &[Scalar],
    ) -> Result<Vec<Vec<Scalar>>> {
        let mut kept = Vec::new();
        if dealers.contains(&self.party) {
            let mut polynomials = Vec::from_iter(secrets.iter().map(|&secret| {
                Differences([vec![secret], random_scalars(peers.generator, self.degree)].concat())
            }));
            for party in peers.everyone() {
                let shares = Vec::from_iter(polynomials.iter_mut().map(Differences::step));
                match party == self.party {
                    true => kept = peers.told(message, party, &shares).into_owned(),
                    false => peers.send(message, party, &shares)?,
                }
            }
        }
        self.gather(peers, dealers, kept, secrets.len())
    }

    /// A list of `count` from each of `senders`, where `own` stands for this party's.
    fn gather<E: Summand>(
        &self,
        peers: &mut Peers<'_, '_>,
        senders: Range<usize>,
        mut own: Vec<E>,
        count: usize,
    ) -> Result<Vec<Vec<E>>> {
        let lists = senders.map(|sender| match sender == self.party {
            true => Ok(std::mem::take(&mut own)),
            false => peers.receive(sender, count),
        });
        lists.collect()
    }

    /// The fewest neighbours, itself among them, from whose shares `party` can open a value.
    fn informants(&self, party: usize) -> Range<usize> {
        let first = party.saturating_sub(self.degree);
        first..first + self.degree + 1
    }
}

/// The polynomial through the shares at one place of the lists.
fn through<E: Summand>(lists: &[Vec<E>], place: usize) -> Differences<E::Sum> {
    Differences::of(lists.iter().map(|list| list[place].into()))
}

impl Sharing<1> for Shamir {
    const IS_DEALT: bool = true;

    fn connect(peers: &mut Peers<'_, '_>) -> Result<Self> {
        Ok(Self {
            party: peers.party,
            degree: peers.job.minority(),
        })
    }

    fn constant(&self, value: Scalar) -> Share<1> {
        Share([value])
    }

    fn random(&mut self, peers: &mut Peers<'_, '_>, count: usize) -> Result<Vec<Share<1>>> {
        let secrets = random_scalars(peers.generator, count);
        let dealt = self.deal(peers, Message::DealtShare, peers.everyone(), &secrets)?;
        Ok(totals(&dealt).into_iter().map(|it| Share([it])).collect())
    }

    fn multiply(
        &mut self,
        peers: &mut Peers<'_, '_>,
        factors: &[[Share<1>; 2]],
    ) -> Result<Vec<Share<1>>> {
        let degree = 2 * self.degree;
        let own = Vec::from_iter(factors.iter().map(|&[Share([x]), Share([y])]| x * y));
        let dealt = self.deal(peers, Message::Product, 0..degree + 1, &own)?;
        let product = |place| Share([through(&dealt, place).secret(degree, 0)]);
        Ok((0..factors.len()).map(product).collect())
    }

    /// A checked opening takes all shares. The honest ones alone fix the polynomial.
    fn open<E: Summand>(
        &self,
        peers: &mut Peers<'_, '_>,
        message: Message,
        shares: &[[E; 1]],
    ) -> Result<Opened<E>> {
        let own = shares.as_flattened();
        let (first, heard) = if peers.job.checks(message) {
            (0, peers.broadcast(message, own)?)
        } else {
            for peer in peers.others() {
                if self.informants(peer).contains(&self.party) {
                    peers.send(message, peer, own)?;
                }
            }
            let senders = self.informants(self.party);
            let first = senders.start;
            (first, self.gather(peers, senders, own.to_vec(), own.len())?)
        };
        let mut is_consistent = true;
        let values = Vec::from_iter((0..own.len()).map(|place| {
            let polynomial = through(&heard, place);
            is_consistent &= polynomial.has_degree_at_most(self.degree);
            polynomial.secret(self.degree, first)
        }));
        Ok(Opened {
            values: E::from_sums(values),
            is_consistent,
            shares: heard,
        })
    }

    /// Those in no smallest group, with this party, that opens the right value. Two liars can
    /// cover for each other, but no honest party is ever named.
    fn liars(&self, opened: &Opened<Scalar>, is_right: IsRight<'_>) -> Vec<usize> {
        let (shares, parties) = (&opened.shares, opened.shares.len());
        let is_disputed = |&place: &usize| !through(shares, place).has_degree_at_most(self.degree);
        let Some(place) = (0..opened.values.len()).find(is_disputed) else {
            return Vec::new();
        };
        let members = |set: usize| Vec::from_iter((0..parties).filter(|it| set >> it & 1 == 1));
        let cleared = Vec::from_iter(
            (0..1 << parties)
                .map(members)
                .filter(|group| group.len() == self.degree + 1 && group.contains(&self.party))
                .filter(|group| is_right(place, secret_of(group, |party| shares[party][place])))
                .flatten(),
        );
        Vec::from_iter((0..parties).filter(|it| *it != self.party && !cleared.contains(it)))
    }
}
