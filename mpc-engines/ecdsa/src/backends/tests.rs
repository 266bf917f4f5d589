//! Masks and coins, whose loss would leave every signature valid.

use anyhow::Result;
use mpcbed_protocol::Abort;

use super::majority::{Opened, Sharing};
use super::*;
use crate::curve::{Summand, encoded};
use crate::share::Share;
use crate::tests::{Trial, on_backend, overheard};
use crate::variants::Kind;

fn assert_all_abort<T>(outcomes: Vec<Result<T>>, cause: &str) {
    for outcome in outcomes {
        let error = outcome.err().expect("the check passed");
        assert!(Abort::caused(&error), "{error:#}");
        assert_eq!(error.root_cause().to_string(), cause);
    }
}

/// Shamir's sharing, with the errors that a cheater could cause.
struct Skewed<const ERRORS: u8>(Shamir);

const EQUAL_IN_A_PAIR: u8 = 0;
const OPPOSITE_IN_TWO_PAIRS: u8 = 1;
const IN_ONE_PARTYS_RANDOM: u8 = 2;

impl<const ERRORS: u8> Sharing<1> for Skewed<ERRORS> {
    const IS_DEALT: bool = true;

    fn connect(peers: &mut Peers<'_, '_>) -> Result<Self> {
        Shamir::connect(peers).map(Self)
    }

    fn constant(&self, value: Scalar) -> Share<1> {
        self.0.constant(value)
    }

    fn random(&mut self, peers: &mut Peers<'_, '_>, count: usize) -> Result<Vec<Share<1>>> {
        let mut shares = self.0.random(peers, count)?;
        if ERRORS == IN_ONE_PARTYS_RANDOM && peers.party == 3 {
            // In a triple, this is b, which no other opening shows by itself.
            shares[2].0[0] += Scalar::ONE;
        }
        Ok(shares)
    }

    fn multiply(
        &mut self,
        peers: &mut Peers<'_, '_>,
        factors: &[[Share<1>; 2]],
    ) -> Result<Vec<Share<1>>> {
        let mut products = self.0.multiply(peers, factors)?;
        let errors: &[_] = match ERRORS {
            EQUAL_IN_A_PAIR => &[(0, Scalar::ONE), (1, Scalar::ONE)],
            OPPOSITE_IN_TWO_PAIRS => &[(0, Scalar::ONE), (2, -Scalar::ONE)],
            _ => &[],
        };
        for &(place, error) in errors {
            products[place].0[0] += error;
        }
        Ok(products)
    }

    fn open<E: Summand>(
        &self,
        peers: &mut Peers<'_, '_>,
        message: Message,
        shares: &[[E; 1]],
    ) -> Result<Opened<E>> {
        self.0.open(peers, message, shares)
    }

    fn liars(&self, opened: &Opened<Scalar>, is_right: IsRight<'_>) -> Vec<usize> {
        self.0.liars(opened, is_right)
    }
}

#[test]
fn errors_in_products_do_not_cancel() {
    fn triples<const ERRORS: u8>() {
        let trial = Trial::signing(Kind::MalShamir, 3, 1);
        let outcomes = on_backend::<HonestMajority<Skewed<ERRORS>, 1>, _>(&trial, |it, peers| {
            it.triples(peers, 2)
        });
        assert_all_abort(outcomes, "a triple failed its sacrifice");
    }
    triples::<EQUAL_IN_A_PAIR>();
    triples::<OPPOSITE_IN_TWO_PAIRS>();

    // A triple's c is at 2, and its spare's at 4.
    for errors in [[(2, 1), (4, 1)], [(2, 1), (7, 0)]] {
        let outcomes = on_backend::<Mascot, _>(&Trial::signing(Kind::Mascot, 2, 1), |it, peers| {
            let mut merged = it.merged_candidates(peers, 2)?;
            for (place, is_up) in errors {
                merged[place] += [-Scalar::ONE, Scalar::ONE][is_up];
            }
            it.sacrifice(peers, merged)?;
            it.check(peers)
        });
        assert_all_abort(outcomes, "a MAC check failed");
    }
}

#[test]
fn errors_in_openings_do_not_cancel() {
    for as_points in [false, true] {
        let outcomes = on_backend::<Mascot, _>(&Trial::signing(Kind::Mascot, 2, 1), |it, peers| {
            let mut shares = it.random(peers, 2)?;
            shares[0].0[0] += Scalar::ONE;
            shares[1].0[0] -= Scalar::ONE;
            match as_points {
                true => drop(it.open_points(peers, Message::NoncePoint, &it.convert(&shares))?),
                false => drop(it.open(peers, Message::Beaver, &shares)?),
            }
            it.check(peers)
        });
        assert_all_abort(outcomes, "a MAC check failed");
    }
}

#[test]
fn shares_that_fit_no_polynomial_are_caught_when_they_are_dealt() {
    type Uneven = HonestMajority<Skewed<IN_ONE_PARTYS_RANDOM>, 1>;
    let trial = Trial::signing(Kind::MalShamir, 4, 1);
    let outcomes = on_backend::<Uneven, _>(&trial, |it, peers| it.random(peers, 3));
    let cause = "the shares in a dealing-check message are inconsistent";
    assert_all_abort(outcomes, cause);

    let outcomes = on_backend::<Uneven, _>(&trial, |it, peers| {
        let caught = it.triples(peers, 1);
        // One opening to each party: it did not get as far as the check for zero.
        assert_eq!(overheard(Message::Sacrifice).len(), 4);
        caught
    });
    let cause = "the shares in a sacrifice message are inconsistent";
    assert_all_abort(outcomes, cause);
}

/// Of an empty batch, a combination without its mask would be zero.
#[test]
fn every_combination_that_is_opened_has_a_mask() {
    let is_masked = |message| Ok(overheard(message)[0] != encoded(&[Scalar::ZERO]));
    let trial = Trial::signing(Kind::MalShamir, 3, 1);
    let mut outcomes = on_backend::<HonestMajority<Shamir, 1>, _>(&trial, |it, peers| {
        it.random(peers, 0)?;
        it.triples(peers, 0)?;
        Ok(is_masked(Message::DealingCheck)? && is_masked(Message::Sacrifice)?)
    });
    let trial = Trial::signing(Kind::Mascot, 2, 1);
    outcomes.extend(on_backend::<Mascot, _>(&trial, |it, peers| {
        it.random(peers, 0)?;
        is_masked(Message::InputCheck)
    }));
    assert!(outcomes.into_iter().all(Result::unwrap));
}

#[test]
fn a_triple_and_its_spare_are_merged_differently() {
    let merged = on_backend::<Mascot, _>(&Trial::signing(Kind::Mascot, 2, 1), |it, peers| {
        it.merged_candidates(peers, 1)
    });
    for party in merged.into_iter().map(Result::unwrap) {
        assert_ne!(party[0], party[3]);
    }
}

#[test]
fn a_product_of_constants_has_fresh_shares() {
    fn multiply<S: Sharing<N>, const N: usize>(kind: Kind) {
        let trial = Trial::signing(kind, 3, 1);
        let products = on_backend::<HonestMajority<S, N>, _>(&trial, |it, peers| {
            let factors = [[it.constant(Scalar::ONE); 2]; 2];
            it.multiply(peers, &factors, Vec::new())
        });
        for party in products.into_iter().map(Result::unwrap) {
            assert_ne!(party[0].0, party[1].0);
        }
    }
    multiply::<Replicated, 2>(Kind::Rep3);
    multiply::<Shamir, 1>(Kind::Shamir);
}
