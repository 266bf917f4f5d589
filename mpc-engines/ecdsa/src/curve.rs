//! P-256's scalars and points: drawing them, adding them, and their form on the wire.

use std::ops::{Add, Sub};

use mpcbed_malicious::{Digest, Generator};
use p256::elliptic_curve::ops::LinearCombination;
use p256::elliptic_curve::point::AffineCoordinates;
use p256::elliptic_curve::{BatchNormalize, Group, PrimeField};
pub use p256::{AffinePoint as Point, Scalar};
use p256::{FieldBytes, ProjectivePoint};
use rand::Rng;

pub const SCALAR_BYTES: usize = 32;
/// Both coordinates, because the square root of a compressed point costs more than 32 bytes do.
pub const POINT_BYTES: usize = 64;

/// What a message is a list of.
pub trait Element: Copy {
    const BYTES: usize;
    /// Completes "party 1 sent".
    const IF_MALFORMED: &str = "";

    fn encode(&self, bytes: &mut Vec<u8>);

    /// Gets [`Self::BYTES`] bytes.
    fn decode(bytes: &[u8]) -> Option<Self>;

    /// What a cheater sends instead. It is well formed, so only a real check can catch it.
    fn falsified(self) -> Self;
}

impl Element for Scalar {
    const BYTES: usize = SCALAR_BYTES;
    const IF_MALFORMED: &str = "a scalar that is out of range";

    fn encode(&self, bytes: &mut Vec<u8>) {
        bytes.extend_from_slice(&self.to_bytes());
    }

    fn decode(bytes: &[u8]) -> Option<Self> {
        Self::from_repr(FieldBytes::try_from(bytes).ok()?).into()
    }

    fn falsified(self) -> Self {
        self + Self::ONE
    }
}

impl Element for Point {
    const BYTES: usize = POINT_BYTES;
    const IF_MALFORMED: &str = "a point that is not on the curve";

    fn encode(&self, bytes: &mut Vec<u8>) {
        bytes.extend_from_slice(&self.x());
        bytes.extend_from_slice(&self.y());
    }

    /// The identity has no coordinates, so it is refused too.
    fn decode(bytes: &[u8]) -> Option<Self> {
        let (x, y) = bytes.split_at(POINT_BYTES / 2);
        Self::from_coordinates(x.try_into().ok()?, y.try_into().ok()?).into()
    }

    fn falsified(self) -> Self {
        (ProjectivePoint::GENERATOR + self).to_affine()
    }
}

impl Element for Digest {
    const BYTES: usize = size_of::<Self>();

    fn encode(&self, bytes: &mut Vec<u8>) {
        bytes.extend_from_slice(self);
    }

    fn decode(bytes: &[u8]) -> Option<Self> {
        bytes.try_into().ok()
    }

    fn falsified(mut self) -> Self {
        self[0] ^= 1;
        self
    }
}

pub fn encoded<E: Element>(elements: &[E]) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(elements.len() * E::BYTES);
    elements.iter().for_each(|it| it.encode(&mut bytes));
    bytes
}

/// What can be shared: scalars and points open by the same linear rules.
pub trait Summand: Element {
    /// The form in which it is cheap to add. The default is zero.
    type Sum: Copy
        + Default
        + PartialEq
        + From<Self>
        + Add<Output = Self::Sum>
        + Sub<Output = Self::Sum>;

    fn from_sums(sums: Vec<Self::Sum>) -> Vec<Self>;
}

impl Summand for Scalar {
    type Sum = Self;

    fn from_sums(sums: Vec<Self>) -> Vec<Self> {
        sums
    }
}

impl Summand for Point {
    type Sum = ProjectivePoint;

    fn from_sums(sums: Vec<ProjectivePoint>) -> Vec<Self> {
        ProjectivePoint::batch_normalize(&sums[..])
    }
}

/// Adds lists of one length, place by place.
pub fn totals<E: Summand>(lists: &[Vec<E>]) -> Vec<E> {
    let total = |place: usize| {
        let terms = lists.iter().map(|list| E::Sum::from(list[place]));
        terms.reduce(Add::add).unwrap_or_default()
    };
    E::from_sums((0..lists[0].len()).map(total).collect())
}

/// In constant time.
pub fn times_generator(scalars: impl IntoIterator<Item = Scalar>) -> Vec<Point> {
    let products = scalars.into_iter();
    Point::from_sums(Vec::from_iter(
        products.map(|scalar| ProjectivePoint::mul_by_generator(&scalar)),
    ))
}

/// For public points and weights only: its time depends on them.
pub fn weighted_sum(terms: &[(ProjectivePoint, Scalar)]) -> ProjectivePoint {
    // Enough to share the doublings, and few enough for their tables to stay in the cache.
    const AT_ONCE: usize = 64;
    terms
        .chunks(AT_ONCE)
        .map(ProjectivePoint::lincomb_vartime)
        .sum()
}

/// By rejection, because reducing 256 bits would leave a bias of 2^-32.
pub fn random_scalar(generator: &mut Generator) -> Scalar {
    loop {
        if let Some(scalar) = Scalar::decode(&generator.random::<[u8; SCALAR_BYTES]>()) {
            return scalar;
        }
    }
}

pub fn random_scalars(generator: &mut Generator, count: usize) -> Vec<Scalar> {
    (0..count).map(|_| random_scalar(generator)).collect()
}
