//! Polynomials at the consecutive places 1, 2, 3 and so on, which are the parties' in order.
//!
//! Differences of neighbours take the place of Lagrange's coefficients. That needs only additions,
//! which for points are hundreds of times cheaper than multiplications.

use std::ops::Sub;

use crate::curve::Scalar;

/// A polynomial's value at one place, and its forward differences there.
pub struct Differences<T>(pub Vec<T>);

impl<T: Copy + Default + PartialEq + Sub<Output = T>> Differences<T> {
    /// Of the polynomial through `values`, at the place of the first.
    pub fn of(values: impl IntoIterator<Item = T>) -> Self {
        let mut table = Vec::from_iter(values);
        for order in 1..table.len() {
            for index in (order..table.len()).rev() {
                table[index] = table[index] - table[index - 1];
            }
        }
        Self(table)
    }

    pub fn has_degree_at_most(&self, degree: usize) -> bool {
        self.0[degree + 1..].iter().all(|&it| it == T::default())
    }

    /// The value at 0, if the first value was that of `party`. Higher orders than `degree` are ignored.
    pub fn secret(mut self, degree: usize, party: usize) -> T {
        for _ in 0..=party {
            for order in (0..degree).rev() {
                self.0[order] = self.0[order] - self.0[order + 1];
            }
        }
        self.0[0]
    }
}

impl Differences<Scalar> {
    /// Moves on one place, and gives the value there.
    pub fn step(&mut self) -> Scalar {
        for order in 1..self.0.len() {
            let change = self.0[order];
            self.0[order - 1] += change;
        }
        self.0[0]
    }
}

/// The value at 0, from the shares of any distinct `parties`.
pub fn secret_of(parties: &[usize], share: impl Fn(usize) -> Scalar) -> Scalar {
    let place = |party: usize| Scalar::from(party as u64 + 1);
    let term = |&party: &usize| {
        let others = || parties.iter().filter(|&&other| other != party);
        let above: Scalar = others().map(|&other| place(other)).product();
        let below: Scalar = others().map(|&other| place(other) - place(party)).product();
        share(party) * above * below.invert().expect("the parties are distinct")
    };
    parties.iter().map(term).sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn cubic(x: u64) -> Scalar {
        Scalar::from(7 + 5 * x + 2 * x * x * x)
    }

    #[test]
    fn any_enough_shares_give_the_secret() {
        for party in 0..5 {
            let table = Differences::of((1..=4).map(|x| cubic(party as u64 + x)));
            assert_eq!(table.secret(3, party), cubic(0));
        }
        let scattered = secret_of(&[8, 0, 3, 5], |party| cubic(party as u64 + 1));
        assert_eq!(scattered, cubic(0));
    }

    #[test]
    fn one_wrong_share_raises_the_degree() {
        let right = Vec::from_iter((1..=7).map(cubic));
        assert!(Differences::of(right.clone()).has_degree_at_most(3));
        assert!(!Differences::of(right.clone()).has_degree_at_most(2));
        for party in 0..right.len() {
            let mut shares = right.clone();
            shares[party] += Scalar::ONE;
            assert!(!Differences::of(shares).has_degree_at_most(3));
        }
    }

    #[test]
    fn steps_evaluate_the_polynomial() {
        let mut table = Differences::of((0..4).map(cubic));
        assert!((1..10).all(|x| table.step() == cubic(x)));
    }
}
