//! The arithmetic black box that signing is built on. Every step takes a batch, in a fixed number
//! of rounds.

mod mac_check;
mod majority;
mod mascot;
mod polynomials;
mod replicated;
mod semi_ot;
mod shamir;

use anyhow::Result;
pub use majority::HonestMajority;
pub use mascot::{CANDIDATES, Mascot};
pub use replicated::Replicated;
pub use semi_ot::SemiOt;
pub use shamir::Shamir;

use crate::Message;
use crate::curve::{Point, Scalar};
use crate::peers::Peers;
use crate::share::{Linear, Triple};

/// Says whether a scalar is the s of the signature at a place in the batch.
pub type IsRight<'a> = &'a dyn Fn(usize, Scalar) -> bool;

/// One party's side of a linear sharing, for one run.
pub trait Backend: Sized {
    type Share: Linear;
    type PointShare;
    /// What warm runs reuse: base OTs or seeds, and nothing that a key or a tuple could follow from.
    type Kept;

    fn connect(peers: &mut Peers<'_, '_>) -> Result<Self::Kept>;

    fn begin(kept: Self::Kept, peers: &mut Peers<'_, '_>) -> Result<Self>;

    fn end(self) -> Self::Kept;

    /// A share of a value that all know.
    fn constant(&self, value: Scalar) -> Self::Share;

    fn random(&mut self, peers: &mut Peers<'_, '_>, count: usize) -> Result<Vec<Self::Share>>;

    fn triples(
        &mut self,
        peers: &mut Peers<'_, '_>,
        count: usize,
    ) -> Result<Vec<Triple<Self::Share>>>;

    /// `triples` has one for each product if the backend [spends them](crate::variants::Kind::spends_triples).
    fn multiply(
        &mut self,
        peers: &mut Peers<'_, '_>,
        factors: &[[Self::Share; 2]],
        triples: Vec<Triple<Self::Share>>,
    ) -> Result<Vec<Self::Share>> {
        beaver_products(self, peers, factors, triples)
    }

    fn open(
        &mut self,
        peers: &mut Peers<'_, '_>,
        message: Message,
        shares: &[Self::Share],
    ) -> Result<Vec<Scalar>>;

    /// As `open`. An honest majority uses `is_right` to name who sent a wrong share.
    fn open_signatures(
        &mut self,
        peers: &mut Peers<'_, '_>,
        shares: &[Self::Share],
        _is_right: IsRight<'_>,
    ) -> Result<Vec<Scalar>> {
        self.open(peers, Message::Signature, shares)
    }

    /// From shares of x, shares of x times the generator.
    fn convert(&self, shares: &[Self::Share]) -> Vec<Self::PointShare>;

    fn open_points(
        &mut self,
        peers: &mut Peers<'_, '_>,
        message: Message,
        shares: &[Self::PointShare],
    ) -> Result<Vec<Point>>;

    /// Finishes the checks that were put off. Until then no triple or opened value can be trusted.
    fn check(&mut self, _peers: &mut Peers<'_, '_>) -> Result<()> {
        Ok(())
    }
}

fn beaver_products<B: Backend>(
    backend: &mut B,
    peers: &mut Peers<'_, '_>,
    factors: &[[B::Share; 2]],
    triples: Vec<Triple<B::Share>>,
) -> Result<Vec<B::Share>> {
    assert_eq!(factors.len(), triples.len());
    let masked = factors.iter().zip(&triples);
    let masked = Vec::from_iter(masked.flat_map(|(&[x, y], mask)| [x + mask.a, y + mask.b]));
    let opened = backend.open(peers, Message::Beaver, &masked)?;
    let products = factors.iter().zip(triples).zip(opened.as_chunks().0);
    Ok(Vec::from_iter(products.map(
        |((&[x, y], triple), &[e, d])| triple.c + y * e + x * d - backend.constant(e * d),
    )))
}
