//! Additions modulo the group's order, without branches. An OT product takes a thousand of them,
//! and these inline to a tenth of the time of the library's.

use std::hint::black_box;

use bytemuck::cast_slice;
use mpcbed_malicious::Oracle;
use mpcbed_ot::Block;
use p256::elliptic_curve::ff::FromUniformBytes;

use crate::curve::{Element, SCALAR_BYTES, Scalar, random_scalar};

/// The bits of a scalar, and so the OTs of a product.
pub const BITS: usize = 8 * SCALAR_BYTES;

/// A number below 2^256, least significant limb first.
pub type Limbs = [u64; 4];

const ORDER: Limbs = [
    0xf3b9_cac2_fc63_2551,
    0xbce6_faad_a717_9e84,
    0xffff_ffff_ffff_ffff,
    0xffff_ffff_0000_0000,
];

/// Any bytes are well formed, and count modulo the order.
impl Element for Limbs {
    const BYTES: usize = SCALAR_BYTES;

    fn encode(&self, bytes: &mut Vec<u8>) {
        bytes.extend_from_slice(cast_slice(self));
    }

    fn decode(bytes: &[u8]) -> Option<Self> {
        bytemuck::try_pod_read_unaligned(bytes).ok()
    }

    fn falsified(self) -> Self {
        add(self, [1, 0, 0, 0])
    }
}

pub fn of_scalar(scalar: Scalar) -> Limbs {
    let bytes = scalar.to_bytes();
    let limbs = bytes.as_chunks().0;
    std::array::from_fn(|index| u64::from_be_bytes(limbs[3 - index]))
}

pub fn bits(scalar: Scalar) -> [bool; BITS] {
    let limbs = of_scalar(scalar);
    std::array::from_fn(|place| limbs[place / 64] >> (place % 64) & 1 == 1)
}

/// A uniform residue from 256 uniform bits.
#[inline(always)]
pub fn of_pad(low: Block, high: Block) -> Limbs {
    let limbs: Limbs = bytemuck::cast([low, high]);
    // One pad in 2^32 may be too large, and reducing it would bias the mask by as much.
    if limbs[3] >= ORDER[3] {
        return redrawn_if_too_large(limbs);
    }
    limbs
}

#[cold]
fn redrawn_if_too_large(limbs: Limbs) -> Limbs {
    if overflowing_sub(limbs, ORDER).1 {
        return limbs;
    }
    let generator = &mut Oracle::new("pad").generator(cast_slice(&limbs));
    of_scalar(random_scalar(generator))
}

#[inline(always)]
pub fn add(x: Limbs, y: Limbs) -> Limbs {
    let (sum, carry) = overflowing_add(x, y);
    let (less, borrow) = overflowing_sub(sum, ORDER);
    add_order_if(less, borrow & !carry)
}

#[inline(always)]
pub fn sub(x: Limbs, y: Limbs) -> Limbs {
    let (difference, borrow) = overflowing_sub(x, y);
    add_order_if(difference, borrow)
}

#[inline(always)]
fn add_order_if(x: Limbs, condition: bool) -> Limbs {
    overflowing_add(x, only_if(ORDER, condition)).0
}

#[inline(always)]
pub fn only_if(x: Limbs, condition: bool) -> Limbs {
    // Hiding that there are only two masks keeps the compiler from branching on a secret.
    let mask = black_box(u64::from(condition).wrapping_neg());
    [x[0] & mask, x[1] & mask, x[2] & mask, x[3] & mask]
}

#[inline(always)]
fn overflowing_add(mut x: Limbs, y: Limbs) -> (Limbs, bool) {
    let mut carry = false;
    for index in 0..x.len() {
        (x[index], carry) = x[index].carrying_add(y[index], carry);
    }
    (x, carry)
}

#[inline(always)]
fn overflowing_sub(mut x: Limbs, y: Limbs) -> (Limbs, bool) {
    let mut borrow = false;
    for index in 0..x.len() {
        (x[index], borrow) = x[index].borrowing_sub(y[index], borrow);
    }
    (x, borrow)
}

/// Reduced only once, at the end.
#[inline(always)]
pub fn total(terms: impl Iterator<Item = Limbs>) -> Scalar {
    let (mut low, mut carries) = ([0; 4], 0);
    for term in terms {
        let carry;
        (low, carry) = overflowing_add(low, term);
        carries += u64::from(carry);
    }
    let wide = [0, 0, 0, carries, low[3], low[2], low[1], low[0]].map(u64::to_be);
    Scalar::from_uniform_bytes(&bytemuck::cast(wide))
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;

    use super::*;
    use crate::curve::random_scalars;

    fn samples() -> Vec<Scalar> {
        let mut samples = random_scalars(&mut SeedableRng::seed_from_u64(1), 20);
        for small in [0, 1, 2, u64::MAX.into(), u128::MAX].map(Scalar::from) {
            samples.extend([small, -small]);
        }
        samples
    }

    #[test]
    fn the_arithmetic_is_the_librarys() {
        for x in samples() {
            for y in samples() {
                assert_eq!(add(of_scalar(x), of_scalar(y)), of_scalar(x + y));
                assert_eq!(sub(of_scalar(x), of_scalar(y)), of_scalar(x - y));
            }
            let doubled = bits(x).into_iter().rev();
            let rebuilt = doubled.fold(Scalar::ZERO, |sum, bit| {
                sum.double() + Scalar::from(u64::from(bit))
            });
            assert_eq!(rebuilt, x);
        }
        let sum: Scalar = samples().iter().sum();
        assert_eq!(total(samples().into_iter().map(of_scalar)), sum);
        assert_eq!(total([ORDER; BITS].into_iter()), Scalar::ZERO);
    }

    #[test]
    fn only_a_pad_beyond_the_order_is_drawn_again() {
        let pad = |limbs: Limbs| {
            let [low, high] = bytemuck::cast(limbs);
            of_pad(low, high)
        };
        let largest = of_scalar(-Scalar::ONE);
        assert_eq!(pad(largest), largest);
        for beyond in [ORDER, [u64::MAX; 4]] {
            let redrawn = pad(beyond);
            assert!(overflowing_sub(redrawn, ORDER).1);
            assert_ne!(redrawn, of_scalar(total([beyond].into_iter())));
        }
    }
}
