//! The backends for an honest majority. A passive one multiplies directly. An active one checks
//! every opening, and makes each triple by sacrificing another.

use anyhow::Result;

use super::{Backend, IsRight, beaver_products};
use crate::Message;
use crate::curve::{Point, Scalar, Summand, random_scalar, times_generator};
use crate::peers::Peers;
use crate::share::{Share, Triple, combination};

/// A sharing of `N` components in which a cheater can at worst add an error to a product.
pub trait Sharing<const N: usize>: Sized {
    /// Whether a cheater could give the others shares that do not fit together.
    const IS_DEALT: bool;

    fn connect(peers: &mut Peers<'_, '_>) -> Result<Self>;

    fn constant(&self, value: Scalar) -> Share<N>;

    fn random(&mut self, peers: &mut Peers<'_, '_>, count: usize) -> Result<Vec<Share<N>>>;

    fn multiply(
        &mut self,
        peers: &mut Peers<'_, '_>,
        factors: &[[Share<N>; 2]],
    ) -> Result<Vec<Share<N>>>;

    fn open<E: Summand>(
        &self,
        peers: &mut Peers<'_, '_>,
        message: Message,
        shares: &[[E; N]],
    ) -> Result<Opened<E>>;

    /// Parties that certainly lied in an inconsistent opening.
    fn liars(&self, opened: &Opened<Scalar>, is_right: IsRight<'_>) -> Vec<usize>;
}

pub struct Opened<E> {
    pub values: Vec<E>,
    /// False if a checked opening shows that somebody lied.
    pub is_consistent: bool,
    /// By party, where the sharing needs them to find the liar.
    pub shares: Vec<Vec<E>>,
}

pub struct HonestMajority<S, const N: usize>(S);

impl<S: Sharing<N>, const N: usize> HonestMajority<S, N> {
    fn open_consistently<E: Summand>(
        &self,
        peers: &mut Peers<'_, '_>,
        message: Message,
        shares: &[[E; N]],
    ) -> Result<Vec<E>> {
        let opened = self.0.open(peers, message, shares)?;
        peers.require(opened.is_consistent, inconsistency(message))?;
        Ok(opened.values)
    }

    /// Given c = ab + e and c' = a'b + e', the check comes to z·e = e' for a coin z.
    fn sacrificed_triples(
        &mut self,
        peers: &mut Peers<'_, '_>,
        count: usize,
    ) -> Result<Vec<Triple<Share<N>>>> {
        let random = self.0.random(peers, 3 * count + usize::from(S::IS_DEALT))?;
        let (factors, mask) = random.as_chunks::<3>();
        let pairs = factors
            .iter()
            .flat_map(|&[a, spare, b]| [[a, b], [spare, b]]);
        let products = self.0.multiply(peers, &Vec::from_iter(pairs))?;

        let coin = &mut peers.toss()?;
        let z = random_scalar(coin);
        let mut masked = Vec::from_iter(factors.iter().map(|&[a, spare, _]| a * z - spare));
        if let [mask] = *mask {
            let dealt = factors.as_flattened().iter().chain(&products);
            masked.push(mask + combination(coin, dealt.copied()));
        }
        let opened = self.open(peers, Message::Sacrifice, &masked)?;

        let candidates = || factors.iter().zip(products.as_chunks().0);
        let errors = candidates().zip(opened);
        let errors = errors.map(|((&[_, _, b], &[c, spare]), f)| c * z - spare - b * f);
        let error = self.open(peers, Message::Sacrifice, &[combination(coin, errors)])?;
        peers.require(error == [Scalar::ZERO], "a triple failed its sacrifice")?;
        let triples = candidates().map(|(&[a, _, b], &[c, _])| Triple { a, b, c });
        Ok(triples.collect())
    }
}

impl<S: Sharing<N>, const N: usize> Backend for HonestMajority<S, N> {
    type Share = Share<N>;
    type PointShare = [Point; N];
    type Kept = S;

    fn connect(peers: &mut Peers<'_, '_>) -> Result<S> {
        S::connect(peers)
    }

    fn begin(sharing: S, _: &mut Peers<'_, '_>) -> Result<Self> {
        Ok(Self(sharing))
    }

    fn end(self) -> S {
        self.0
    }

    fn constant(&self, value: Scalar) -> Share<N> {
        self.0.constant(value)
    }

    fn random(&mut self, peers: &mut Peers<'_, '_>, count: usize) -> Result<Vec<Share<N>>> {
        if !(S::IS_DEALT && peers.job.kind.is_active()) {
            return self.0.random(peers, count);
        }
        let mut shares = self.0.random(peers, count + 1)?;
        let mask = shares.swap_remove(count);
        let masked = mask + combination(&mut peers.toss()?, shares.iter().copied());
        self.open(peers, Message::DealingCheck, &[masked])?;
        Ok(shares)
    }

    fn triples(
        &mut self,
        peers: &mut Peers<'_, '_>,
        count: usize,
    ) -> Result<Vec<Triple<Share<N>>>> {
        if peers.job.kind.is_active() {
            return self.sacrificed_triples(peers, count);
        }
        let random = self.0.random(peers, 2 * count)?;
        let factors = random.as_chunks().0;
        let triples = factors.iter().zip(self.0.multiply(peers, factors)?);
        Ok(triples.map(|(&[a, b], c)| Triple { a, b, c }).collect())
    }

    fn multiply(
        &mut self,
        peers: &mut Peers<'_, '_>,
        factors: &[[Share<N>; 2]],
        triples: Vec<Triple<Share<N>>>,
    ) -> Result<Vec<Share<N>>> {
        match peers.job.kind.spends_triples() {
            true => beaver_products(self, peers, factors, triples),
            false => self.0.multiply(peers, factors),
        }
    }

    fn open(
        &mut self,
        peers: &mut Peers<'_, '_>,
        message: Message,
        shares: &[Share<N>],
    ) -> Result<Vec<Scalar>> {
        self.open_consistently(peers, message, &components(shares))
    }

    fn open_signatures(
        &mut self,
        peers: &mut Peers<'_, '_>,
        shares: &[Share<N>],
        is_right: IsRight<'_>,
    ) -> Result<Vec<Scalar>> {
        let opened = self
            .0
            .open(peers, Message::Signature, &components(shares))?;
        if !opened.is_consistent {
            let liars = self.0.liars(&opened, is_right).into_iter();
            let blame = String::from_iter(liars.map(|liar| format!("; party {liar} lied")));
            peers.require(false, inconsistency(Message::Signature) + &blame)?;
        }
        Ok(opened.values)
    }

    fn convert(&self, shares: &[Share<N>]) -> Vec<[Point; N]> {
        let points = times_generator(shares.iter().flat_map(|share| share.0));
        points.as_chunks().0.to_vec()
    }

    fn open_points(
        &mut self,
        peers: &mut Peers<'_, '_>,
        message: Message,
        shares: &[[Point; N]],
    ) -> Result<Vec<Point>> {
        self.open_consistently(peers, message, shares)
    }
}

fn components<const N: usize>(shares: &[Share<N>]) -> Vec<[Scalar; N]> {
    shares.iter().map(|share| share.0).collect()
}

fn inconsistency(message: Message) -> String {
    format!("the shares in a {message} message are inconsistent")
}
