//! ECDSA over any [`Backend`] (Dalskov, Keller, Orlandi, Shrishak and Shulman, 2020).
//!
//! [`Nonces`] and [`Tuples`] cannot be copied, and each step consumes them, because a nonce that
//! signs twice reveals the key.

use anyhow::Result;
use mpcbed_workload::{PublicKey, Signature};
use p256::elliptic_curve::ff::BatchInverter;
use p256::elliptic_curve::ops::Reduce;
use p256::elliptic_curve::point::AffineCoordinates;
use p256::{FieldBytes, ProjectivePoint};
use ring::signature::{ECDSA_P256_SHA256_FIXED, UnparsedPublicKey};

use crate::backends::Backend;
use crate::curve::{Element, Point, Scalar, encoded, weighted_sum};
use crate::peers::Peers;
use crate::share::Triple;
use crate::{Message, OpenR};

pub struct Keys<B: Backend> {
    secret: Vec<B::Share>,
    public: Vec<Point>,
}

/// What can be made before the keys are known.
pub struct Nonces<B: Backend> {
    /// Of each nonce k, 1/k.
    inverses: Vec<B::Share>,
    points: NoncePoints<B>,
    /// For the products with the keys.
    triples: Vec<Triple<B::Share>>,
}

/// Of each nonce k, R = kG.
enum NoncePoints<B: Backend> {
    Shared(Vec<B::PointShare>),
    Open(Vec<Point>),
}

/// Nonces that each belong to a key.
pub struct Tuples<B: Backend> {
    inverses: Vec<B::Share>,
    points: NoncePoints<B>,
    /// The secret key over the nonce.
    products: Vec<B::Share>,
    public_keys: Vec<Point>,
}

/// Opens points, and finishes all checks so far.
fn open_checked<B: Backend>(
    backend: &mut B,
    peers: &mut Peers<'_, '_>,
    message: Message,
    shares: &[B::PointShare],
) -> Result<Vec<Point>> {
    let points = backend.open_points(peers, message, shares)?;
    backend.check(peers)?;
    peers.require(
        !points.contains(&Point::IDENTITY),
        format_args!("a {message} is the identity"),
    )?;
    Ok(points)
}

impl<B: Backend> Keys<B> {
    /// Opens the public keys of random `secret` ones.
    pub fn publish(
        backend: &mut B,
        peers: &mut Peers<'_, '_>,
        secret: Vec<B::Share>,
    ) -> Result<Self> {
        let public = open_checked(
            backend,
            peers,
            Message::PublicKey,
            &backend.convert(&secret),
        )?;
        Ok(Self { secret, public })
    }

    pub fn public(&self) -> Vec<PublicKey> {
        encoded(&self.public).as_chunks().0.to_vec()
    }
}

impl<B: Backend> Nonces<B> {
    pub fn make(backend: &mut B, peers: &mut Peers<'_, '_>, count: usize) -> Result<Self> {
        let spare = usize::from(peers.job.kind.spends_triples()) * count;
        let mut triples = backend.triples(peers, count + spare)?;
        let spare = triples.split_off(count);
        Self::of_triples(backend, peers, triples, spare)
    }

    /// With c = ab opened, a is the inverse of the nonce b/c.
    fn of_triples(
        backend: &mut B,
        peers: &mut Peers<'_, '_>,
        triples: Vec<Triple<B::Share>>,
        spare: Vec<Triple<B::Share>>,
    ) -> Result<Self> {
        let c = Vec::from_iter(triples.iter().map(|triple| triple.c));
        let mut c = backend.open(peers, Message::NonceProduct, &c)?;
        peers.require(!c.contains(&Scalar::ZERO), "a nonce-product is zero")?;
        BatchInverter::invert_with_external_scratch(&mut c, &mut vec![Scalar::ZERO; triples.len()]);
        let nonces = triples.iter().zip(c).map(|(it, inverse)| it.b * inverse);
        let shares = backend.convert(&Vec::from_iter(nonces));
        let points = match peers.job.open_r {
            OpenR::Early => {
                NoncePoints::Open(open_checked(backend, peers, Message::NoncePoint, &shares)?)
            }
            OpenR::Late => {
                backend.check(peers)?;
                NoncePoints::Shared(shares)
            }
        };
        Ok(Self {
            inverses: triples.into_iter().map(|triple| triple.a).collect(),
            points,
            triples: spare,
        })
    }

    /// `signers` has the index of a key for each nonce.
    pub fn bind(
        self,
        backend: &mut B,
        peers: &mut Peers<'_, '_>,
        keys: &Keys<B>,
        signers: &[usize],
    ) -> Result<Tuples<B>> {
        assert_eq!(signers.len(), self.inverses.len());
        let factors = self.inverses.iter().zip(signers);
        let factors = Vec::from_iter(factors.map(|(&inverse, &key)| [inverse, keys.secret[key]]));
        let products = backend.multiply(peers, &factors, self.triples)?;
        backend.check(peers)?;
        Ok(Tuples {
            inverses: self.inverses,
            points: self.points,
            products,
            public_keys: signers.iter().map(|&key| keys.public[key]).collect(),
        })
    }
}

impl<B: Backend> Tuples<B> {
    /// Signs a message with each tuple. It takes no digests, because with an early R a bare digest
    /// allows a forgery.
    pub fn sign(
        self,
        backend: &mut B,
        peers: &mut Peers<'_, '_>,
        messages: &[Vec<u8>],
    ) -> Result<Vec<Signature>> {
        assert_eq!(messages.len(), self.inverses.len());
        let digests = Vec::from_iter(messages.iter().map(|message| digest(message)));
        let terms = [encoded(&digests), encoded(&self.public_keys)].concat();
        let points = match self.points {
            NoncePoints::Open(points) => {
                peers.propose(&[terms, encoded(&points)].concat())?;
                points
            }
            NoncePoints::Shared(shares) => {
                peers.propose(&terms)?;
                open_checked(backend, peers, Message::NoncePoint, &shares)?
            }
        };
        peers.await_agreement()?;

        let places = || 0..messages.len();
        let r = Vec::from_iter(points.iter().map(|point| Scalar::reduce(&point.x())));
        let shares = places().map(|it| self.inverses[it] * digests[it] + self.products[it] * r[it]);
        // Stricter than verifying, which accepts -s too.
        let is_right = |it: usize, s: Scalar| {
            ProjectivePoint::IDENTITY
                == weighted_sum(&[
                    (ProjectivePoint::GENERATOR, digests[it]),
                    (self.public_keys[it].into(), r[it]),
                    (points[it].into(), -s),
                ])
        };
        let s = backend.open_signatures(peers, &Vec::from_iter(shares), &is_right)?;
        backend.check(peers)?;

        let signatures = places().map(|it| {
            let signature = encoded(&[r[it], s[it]]).as_chunks().0[0];
            peers.require(
                verifies(&self.public_keys[it], &messages[it], &signature),
                "a signature does not verify",
            )?;
            Ok(signature)
        });
        signatures.collect()
    }
}

fn digest(message: &[u8]) -> Scalar {
    let digest = ring::digest::digest(&ring::digest::SHA256, message);
    Scalar::reduce(&FieldBytes::try_from(digest.as_ref()).expect("SHA-256 gives 32 bytes"))
}

/// It also refuses an r or s of zero.
fn verifies(key: &Point, message: &[u8], signature: &Signature) -> bool {
    const UNCOMPRESSED: u8 = 4;
    let mut bytes = vec![UNCOMPRESSED];
    key.encode(&mut bytes);
    let key = UnparsedPublicKey::new(&ECDSA_P256_SHA256_FIXED, bytes);
    key.verify(message, signature).is_ok()
}

#[cfg(test)]
mod tests;
