//! MASCOT (Keller, Orsini and Scholl, 2016): additive shares of a value and of its MAC, with
//! triples from oblivious transfer.

use std::mem;

use anyhow::Result;
use mpcbed_malicious::Generator;

use super::Backend;
use super::mac_check::Openings;
use crate::Message;
use crate::curve::{Point, Scalar, random_scalar, random_scalars, times_generator, totals};
use crate::peers::Peers;
use crate::products::{Authenticator, Links};
use crate::share::{Share, Triple, combination};

/// The products that are merged into one triple. A cheater can guess a few bits of their first
/// factors, and the merged factor is still uniform.
pub const CANDIDATES: usize = 3;

pub struct Mascot {
    party: usize,
    links: Links,
    /// This party's share of the MAC key. It is new in each run.
    key: Scalar,
    authenticator: Authenticator,
    unchecked: Openings,
}

impl Mascot {
    /// Gives MACs to values of which every party has a share. Also returns a coin that was tossed
    /// after that.
    fn authenticate(
        &mut self,
        peers: &mut Peers<'_, '_>,
        mut own: Vec<Scalar>,
    ) -> Result<(Vec<Share<2>>, Generator)> {
        let count = own.len();
        own.push(random_scalar(peers.generator));
        let macs_by_owner = self.authenticator.macs(peers, &own)?;

        // Each party opens a masked combination of its own values. Its MAC holds only if the party
        // used the same values, and the same share of the key, with everyone.
        let mut coin = peers.toss()?;
        let weights = random_scalars(&mut coin, count);
        let masked = |list: &[Scalar]| -> Scalar {
            let weighted = list.iter().zip(&weights).map(|(it, weight)| it * weight);
            weighted.sum::<Scalar>() + list[count]
        };
        let claims = peers.broadcast(Message::InputCheck, &[masked(&own)])?;
        let claims = claims.iter().zip(&macs_by_owner);
        let claims = claims.map(|(claim, macs)| (claim[0], masked(macs)));
        self.unchecked.scalars.extend(claims);

        let shares = own.into_iter().zip(totals(&macs_by_owner)).take(count);
        Ok((shares.map(|(it, mac)| Share([it, mac])).collect(), coin))
    }

    /// For each triple: a, b and ab, then a spare a' and a'b. None has a MAC yet.
    fn merged_candidates(
        &mut self,
        peers: &mut Peers<'_, '_>,
        count: usize,
    ) -> Result<Vec<Scalar>> {
        let a = random_scalars(peers.generator, CANDIDATES * count);
        let b = random_scalars(peers.generator, count);
        let repeated_b = Vec::from_iter(b.iter().flat_map(|&b| [b; CANDIDATES]));
        let c = self.links.multiply(peers, &a, &repeated_b)?;

        let coin = &mut peers.toss()?;
        let candidates = a.chunks(CANDIDATES).zip(c.chunks(CANDIDATES)).zip(b);
        Ok(Vec::from_iter(candidates.flat_map(|((a, c), b)| {
            let mut merge = || combination(coin, a.iter().zip(c).map(|(&a, &c)| Share([a, c]))).0;
            let ([a, c], [spare_a, spare_c]) = (merge(), merge());
            [a, b, c, spare_a, spare_c]
        })))
    }
}

impl Backend for Mascot {
    type Share = Share<2>;
    /// With the MAC of its logarithm.
    type PointShare = (Point, Scalar);
    type Kept = Links;

    fn connect(peers: &mut Peers<'_, '_>) -> Result<Links> {
        Links::connect(peers)
    }

    fn begin(mut links: Links, peers: &mut Peers<'_, '_>) -> Result<Self> {
        let key = random_scalar(peers.generator);
        Ok(Self {
            party: peers.party,
            authenticator: Authenticator::new(&mut links, peers, key)?,
            links,
            key,
            unchecked: Openings::default(),
        })
    }

    fn end(self) -> Links {
        self.links
    }

    fn constant(&self, value: Scalar) -> Share<2> {
        let own = if self.party == 0 { value } else { Scalar::ZERO };
        Share([own, self.key * value])
    }

    fn random(&mut self, peers: &mut Peers<'_, '_>, count: usize) -> Result<Vec<Share<2>>> {
        let own = random_scalars(peers.generator, count);
        Ok(self.authenticate(peers, own)?.0)
    }

    fn triples(
        &mut self,
        peers: &mut Peers<'_, '_>,
        count: usize,
    ) -> Result<Vec<Triple<Share<2>>>> {
        let merged = self.merged_candidates(peers, count)?;
        let (shares, mut coin) = self.authenticate(peers, merged)?;
        let (pairs, z) = (shares.as_chunks().0, random_scalar(&mut coin));

        let masked = Vec::from_iter(pairs.iter().map(|&[a, _, _, spare_a, _]| a * z - spare_a));
        let opened = self.open(peers, Message::Sacrifice, &masked)?;
        let triples = pairs.iter().zip(opened).map(|(&[a, b, c, _, spare_c], f)| {
            // It need not be opened: the MAC check tells whether it is zero.
            let Share([_, mac]) = c * z - spare_c - b * f;
            self.unchecked.scalars.push((Scalar::ZERO, mac));
            Triple { a, b, c }
        });
        Ok(triples.collect())
    }

    fn open(
        &mut self,
        peers: &mut Peers<'_, '_>,
        message: Message,
        shares: &[Share<2>],
    ) -> Result<Vec<Scalar>> {
        let (own, macs): (Vec<_>, Vec<_>) =
            shares.iter().map(|&Share([it, mac])| (it, mac)).unzip();
        let values = totals(&peers.broadcast(message, &own)?);
        if peers.job.checks(message) {
            let opened = values.iter().copied().zip(macs);
            self.unchecked.scalars.extend(opened);
        }
        Ok(values)
    }

    fn convert(&self, shares: &[Share<2>]) -> Vec<(Point, Scalar)> {
        let points = times_generator(shares.iter().map(|share| share.0[0]));
        let macs = shares.iter().map(|share| share.0[1]);
        points.into_iter().zip(macs).collect()
    }

    fn open_points(
        &mut self,
        peers: &mut Peers<'_, '_>,
        message: Message,
        shares: &[(Point, Scalar)],
    ) -> Result<Vec<Point>> {
        let (own, macs): (Vec<_>, Vec<_>) = shares.iter().copied().unzip();
        let points = totals(&peers.broadcast(message, &own)?);
        let opened = points.iter().copied().zip(macs);
        self.unchecked.points.extend(opened);
        Ok(points)
    }

    fn check(&mut self, peers: &mut Peers<'_, '_>) -> Result<()> {
        mem::take(&mut self.unchecked).check(peers, self.key)
    }
}
