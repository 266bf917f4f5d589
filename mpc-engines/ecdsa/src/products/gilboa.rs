//! Gilboa's product of two parties' scalars, from a correlated OT for each bit of the chooser's.
//!
//! For bit i the offerer has the pads p0 and p1, and sends the correction p0 - p1 + 2^i·x. The
//! chooser adds it to its pad if its bit is set, and so has p0 + bit·2^i·x.

use mpcbed_lanes::Instructions;
use mpcbed_malicious::Oracle;
use mpcbed_ot::{Block, Hash};

use super::limbs::{self, BITS, Limbs};
use crate::curve::Scalar;

/// The OTs of one product.
pub type Rows = [Block; BITS];

/// Turns OTs into pads, and the same OTs into new pads each time. Both parties keep one in step.
pub struct Pads {
    halves: [Hash; 2],
}

impl Pads {
    pub fn new(oracle: Oracle, offerer: usize, chooser: usize) -> Self {
        let seed = |half| Block::from_le_bytes(oracle.at(offerer).at(chooser).at(half).hash(&[]));
        Self {
            halves: [0, 1].map(|half| Hash::new(seed(half), Instructions::best())),
        }
    }

    /// Appends the corrections for `factor`, and returns the offerer's share of the product.
    pub fn offer(
        &mut self,
        rows: &Rows,
        offset: Block,
        factor: Scalar,
        corrections: &mut Vec<Limbs>,
    ) -> Scalar {
        let (mut low, mut high) = ([[0; 2]; BITS], [[0; 2]; BITS]);
        self.halves[0].pairs(rows, offset, &mut low);
        self.halves[1].pairs(rows, offset, &mut high);
        let pad = |bit: usize, choice: usize| limbs::of_pad(low[bit][choice], high[bit][choice]);
        let mut shifted = limbs::of_scalar(factor);
        corrections.extend((0..BITS).map(|bit| {
            let correction = limbs::add(limbs::sub(pad(bit, 0), pad(bit, 1)), shifted);
            shifted = limbs::add(shifted, shifted);
            correction
        }));
        -limbs::total((0..BITS).map(|bit| pad(bit, 0)))
    }

    /// The chooser's share of the product is this plus [`chosen_corrections`].
    pub fn chosen(&mut self, rows: &Rows) -> Scalar {
        let (mut low, mut high) = ([0; BITS], [0; BITS]);
        self.halves[0].singles(rows, &mut low);
        self.halves[1].singles(rows, &mut high);
        limbs::total((0..BITS).map(|bit| limbs::of_pad(low[bit], high[bit])))
    }
}

pub fn chosen_corrections(bits: &[bool; BITS], corrections: &[Limbs; BITS]) -> Scalar {
    limbs::total((0..BITS).map(|bit| limbs::only_if(corrections[bit], bits[bit])))
}
