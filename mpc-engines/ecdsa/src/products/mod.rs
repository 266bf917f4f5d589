//! Additive shares of products, from oblivious transfer between every two parties.
//!
//! Each flight is sent whole before any of the answer is read, so that the rounds stay the same for
//! any batch. A party may therefore hold a whole flight of each peer's in memory.

mod authenticator;
mod gilboa;
mod limbs;

use anyhow::Result;
pub use authenticator::Authenticator;
use bytemuck::{cast_slice, cast_slice_mut};
pub use limbs::BITS;
use mpcbed_ot::{Block, Method, Receiver, Sender};

use self::gilboa::{Pads, Rows, chosen_corrections};
use self::limbs::Limbs;
use crate::Message;
use crate::curve::Scalar;
use crate::peers::Peers;
use crate::variants::Kind;

/// The products that are worked on at a time. Their OTs fill two segments of a checked extension.
pub const CHUNK: usize = 63;

pub fn ot_method(kind: Kind) -> Method {
    match kind.is_active() {
        true => Method::SoftspokenMalicious,
        false => Method::Softspoken,
    }
}

/// OT extension in both directions with every peer.
pub struct Links(Vec<Link>);

struct Link {
    peer: usize,
    sender: Sender,
    receiver: Receiver,
}

impl Link {
    /// Sends its choices, which are the bits of `factors`.
    fn choose(&mut self, peers: &mut Peers<'_, '_>, factors: &[Scalar]) -> Result<Vec<Rows>> {
        let choices = Vec::from_iter(factors.iter().copied().map(limbs::bits));
        let mut rows = vec![[0; BITS]; factors.len()];
        let (channel, take) = (&mut peers.channel(self.peer), filling(&mut rows));
        self.receiver
            .extend_correlated(channel, choices.as_flattened(), take)?;
        Ok(rows)
    }

    /// Receives the peer's choices for `count` products.
    fn hear_choices(&mut self, peers: &mut Peers<'_, '_>, count: usize) -> Result<Vec<Rows>> {
        let mut rows = vec![[0; BITS]; count];
        let (channel, take) = (&mut peers.channel(self.peer), filling(&mut rows));
        channel.flush()?;
        self.sender.extend_correlated(channel, count * BITS, take)?;
        Ok(rows)
    }
}

fn filling(rows: &mut [Rows]) -> impl FnMut(&[Block]) {
    let mut room = rows.as_flattened_mut();
    move |more| {
        let next = room.split_off_mut(..more.len());
        next.expect("there is a row for each OT")
            .copy_from_slice(more);
    }
}

fn send_corrections(
    peers: &mut Peers<'_, '_>,
    message: Message,
    peer: usize,
    corrections: &[Limbs],
) -> Result<()> {
    let corrections = peers.told(message, peer, corrections);
    Ok(peers.channel(peer).send(cast_slice(&corrections))?)
}

/// Those of the next `count` products, which is at most [`CHUNK`].
fn receive_corrections<'a>(
    peers: &mut Peers<'_, '_>,
    peer: usize,
    count: usize,
    room: &'a mut Vec<Limbs>,
) -> Result<&'a [[Limbs; BITS]]> {
    room.resize(count * BITS, Limbs::default());
    peers.channel(peer).flush()?;
    peers.channel(peer).receive(cast_slice_mut(room))?;
    Ok(room.as_chunks().0)
}

impl Links {
    /// The base OTs, in two rounds.
    pub fn connect(peers: &mut Peers<'_, '_>) -> Result<Self> {
        let method = ot_method(peers.job.kind);
        let (mut openings, mut receivers) = (Vec::new(), Vec::new());
        for peer in peers.others() {
            openings.push(Sender::begin(method, &mut peers.channel(peer))?);
        }
        for peer in peers.others() {
            receivers.push(Receiver::setup(method, &mut peers.channel(peer))?);
        }
        let links = peers.others().zip(openings).zip(receivers);
        let links = links.map(|((peer, opening), receiver)| {
            peers.channel(peer).flush()?;
            Ok(Link {
                peer,
                sender: opening.finish(&mut peers.channel(peer))?,
                receiver,
            })
        });
        links.collect::<Result<_>>().map(Self)
    }

    /// From additive shares of each a and b, those of their product, in two rounds. A cheater can
    /// add errors that depend on the bits of the others' `a`.
    pub fn multiply(
        &mut self,
        peers: &mut Peers<'_, '_>,
        a: &[Scalar],
        b: &[Scalar],
    ) -> Result<Vec<Scalar>> {
        let mut products = Vec::from_iter(a.iter().zip(b).map(|(a, b)| a * b));
        let (party, oracle) = (peers.party, peers.oracle.of("pads of products"));
        let mut sides = Vec::from_iter(self.0.iter_mut().map(|link| {
            let choices = peers.told(Message::OtChoice, link.peer, a);
            let offered = Pads::new(oracle, party, link.peer);
            let chosen = Pads::new(oracle, link.peer, party);
            (link, choices, offered, chosen)
        }));
        let chunks = || {
            (0..a.len())
                .step_by(CHUNK)
                .map(|it| it..a.len().min(it + CHUNK))
        };
        let mut corrections = Vec::new();

        for chunk in chunks() {
            for (link, choices, _, pads) in &mut sides {
                let rows = link.choose(peers, &choices[chunk.clone()])?;
                for (place, rows) in chunk.clone().zip(&rows) {
                    products[place] += pads.chosen(rows);
                }
            }
        }
        for chunk in chunks() {
            for (link, _, pads, _) in &mut sides {
                let (rows, offset) = (
                    link.hear_choices(peers, chunk.len())?,
                    link.sender.offset()?,
                );
                corrections.clear();
                for (place, rows) in chunk.clone().zip(&rows) {
                    products[place] += pads.offer(rows, offset, b[place], &mut corrections);
                }
                send_corrections(peers, Message::OtCorrection, link.peer, &corrections)?;
            }
        }
        for chunk in chunks() {
            for (link, choices, _, _) in &sides {
                let heard = receive_corrections(peers, link.peer, chunk.len(), &mut corrections)?;
                for (place, heard) in chunk.clone().zip(heard) {
                    products[place] += chosen_corrections(&limbs::bits(choices[place]), heard);
                }
            }
        }
        Ok(products)
    }
}
