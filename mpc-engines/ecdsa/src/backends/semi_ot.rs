//! Additive shares, with triples from oblivious transfer. It detects no cheating.

use anyhow::Result;

use super::Backend;
use crate::Message;
use crate::curve::{Point, Scalar, random_scalars, times_generator, totals};
use crate::peers::Peers;
use crate::products::Links;
use crate::share::Triple;

pub struct SemiOt {
    party: usize,
    links: Links,
}

impl Backend for SemiOt {
    type Share = Scalar;
    type PointShare = Point;
    type Kept = Links;

    fn connect(peers: &mut Peers<'_, '_>) -> Result<Links> {
        Links::connect(peers)
    }

    fn begin(links: Links, peers: &mut Peers<'_, '_>) -> Result<Self> {
        let party = peers.party;
        Ok(Self { party, links })
    }

    fn end(self) -> Links {
        self.links
    }

    fn constant(&self, value: Scalar) -> Scalar {
        if self.party == 0 { value } else { Scalar::ZERO }
    }

    fn random(&mut self, peers: &mut Peers<'_, '_>, count: usize) -> Result<Vec<Scalar>> {
        Ok(random_scalars(peers.generator, count))
    }

    fn triples(&mut self, peers: &mut Peers<'_, '_>, count: usize) -> Result<Vec<Triple<Scalar>>> {
        let [a, b] = [(); 2].map(|()| random_scalars(peers.generator, count));
        let c = self.links.multiply(peers, &a, &b)?;
        let triples = a.into_iter().zip(b).zip(c);
        Ok(triples.map(|((a, b), c)| Triple { a, b, c }).collect())
    }

    fn open(
        &mut self,
        peers: &mut Peers<'_, '_>,
        message: Message,
        shares: &[Scalar],
    ) -> Result<Vec<Scalar>> {
        Ok(totals(&peers.broadcast(message, shares)?))
    }

    fn convert(&self, shares: &[Scalar]) -> Vec<Point> {
        times_generator(shares.iter().copied())
    }

    fn open_points(
        &mut self,
        peers: &mut Peers<'_, '_>,
        message: Message,
        shares: &[Point],
    ) -> Result<Vec<Point>> {
        Ok(totals(&peers.broadcast(message, shares)?))
    }
}
