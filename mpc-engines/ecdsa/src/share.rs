//! One party's part of a shared scalar. Sums and public multiples need no messages.

use std::array;
use std::ops::{Add, Mul, Sub};

use mpcbed_malicious::Generator;

use crate::curve::{Scalar, random_scalar};

/// The backend says what the `N` components mean.
#[derive(Clone, Copy)]
pub struct Share<const N: usize>(pub [Scalar; N]);

pub trait Linear:
    Copy + Add<Output = Self> + Sub<Output = Self> + Mul<Scalar, Output = Self>
{
    const ZERO: Self;
}

impl<const N: usize> Linear for Share<N> {
    const ZERO: Self = Self([Scalar::ZERO; N]);
}

impl Linear for Scalar {
    const ZERO: Self = Self::ZERO;
}

impl<const N: usize> Add for Share<N> {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(array::from_fn(|index| self.0[index] + other.0[index]))
    }
}

impl<const N: usize> Sub for Share<N> {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(array::from_fn(|index| self.0[index] - other.0[index]))
    }
}

impl<const N: usize> Mul<Scalar> for Share<N> {
    type Output = Self;

    fn mul(self, factor: Scalar) -> Self {
        Self(self.0.map(|component| component * factor))
    }
}

/// Shares of random `a` and `b`, and of their product. It is not `Clone`, because a triple that
/// masks two values shows their difference.
pub struct Triple<S> {
    pub a: S,
    pub b: S,
    pub c: S,
}

/// The sum of `terms`, each with the next weight that `coin` gives.
pub fn combination<S: Linear>(coin: &mut Generator, terms: impl IntoIterator<Item = S>) -> S {
    let weighted = terms.into_iter().map(|term| term * random_scalar(coin));
    weighted.fold(S::ZERO, Add::add)
}
