//! SPDZ's MAC check, for opened scalars and points together.

use anyhow::Result;
use mpcbed_malicious::Digest;
use p256::ProjectivePoint;
use p256::elliptic_curve::Group;
use rand::Rng;

use crate::Message;
use crate::curve::{Point, Scalar, encoded, weighted_sum};
use crate::peers::{Peers, decoded};
use crate::share::{Share, combination};

/// What was opened and is not checked yet, each with this party's share of its MAC.
#[derive(Default)]
pub struct Openings {
    pub scalars: Vec<(Scalar, Scalar)>,
    /// The MAC is that of the point's logarithm. Only their combination is ever converted.
    pub points: Vec<(Point, Scalar)>,
}

impl Openings {
    /// Two rounds, unless there is nothing to check.
    pub fn check(self, peers: &mut Peers<'_, '_>, key: Scalar) -> Result<()> {
        if self.scalars.is_empty() && self.points.is_empty() {
            return Ok(());
        }
        let error = encoded(&[self.share_of_error(peers, key)]);
        let oracle = peers.oracle.of("MAC check").bound_to(&peers.view());
        let commit = |party: usize, opening: &[Digest]| -> Digest {
            oracle.at(party).hash(&[opening.as_flattened()])
        };
        // The two coordinates, and what blinds the commitment.
        let opening = [error.as_chunks().0, &[peers.generator.random()]].concat();
        let commitment = commit(peers.party, &opening);
        let commitments = peers.broadcast_with_echo(Message::MacCommitment, &[commitment])?;

        let mut total = ProjectivePoint::IDENTITY;
        let openings = peers.broadcast(Message::MacOpening, &opening)?;
        for (party, opening) in openings.iter().enumerate() {
            peers.require(
                commitments[party] == [commit(party, opening)],
                format_args!("party {party} did not open its commitment in a MAC check"),
            )?;
            total += decoded::<Point>(party, opening[..2].as_flattened())?[0];
        }
        peers.require(total.is_identity().into(), "a MAC check failed")
    }

    /// The parties' shares add up to the identity if all that was opened is right.
    fn share_of_error(self, peers: &Peers<'_, '_>, key: Scalar) -> Point {
        // The view holds every opened share, so the weights follow the errors without a round.
        let coin = &mut peers.oracle.of("weights").generator(&peers.view());
        let scalars = self.scalars.into_iter().map(|(it, mac)| Share([it, mac]));
        let Share([value, mut mac]) = combination(coin, scalars);
        let points = Vec::from_iter(self.points.into_iter().map(|(point, its_mac)| {
            let weight = Scalar::from(coin.random::<u128>());
            mac += its_mac * weight;
            (point.into(), weight)
        }));
        let mut error = ProjectivePoint::mul_by_generator(&(mac - key * value));
        if !points.is_empty() {
            error -= weighted_sum(&points) * key;
        }
        error.to_affine()
    }
}
