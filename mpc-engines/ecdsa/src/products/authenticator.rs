//! Products with a fixed factor, the MAC key (MASCOT's COPEe). The OTs for its bits are made once.

use anyhow::Result;
use mpcbed_ot::Block;

use super::gilboa::{Pads, Rows, chosen_corrections};
use super::limbs::{self, BITS};
use super::{CHUNK, Links, receive_corrections, send_corrections};
use crate::Message;
use crate::curve::Scalar;
use crate::peers::Peers;

pub struct Authenticator {
    key: Scalar,
    /// For this party's values, under each peer's share of the key.
    offerers: Vec<Offerer>,
    /// For each peer's values, under this party's share.
    choosers: Vec<Chooser>,
}

struct Offerer {
    peer: usize,
    rows: Rows,
    offset: Block,
    pads: Pads,
}

struct Chooser {
    peer: usize,
    rows: Rows,
    bits: [bool; BITS],
    pads: Pads,
}

impl Authenticator {
    /// One round. `key` is this party's share.
    pub fn new(links: &mut Links, peers: &mut Peers<'_, '_>, key: Scalar) -> Result<Self> {
        let (party, oracle) = (peers.party, peers.oracle.of("pads of MACs"));
        let (mut offerers, mut choosers) = (Vec::new(), Vec::new());
        for link in &mut links.0 {
            let key = peers.told(Message::OtChoice, link.peer, &[key])[0];
            choosers.push(Chooser {
                peer: link.peer,
                rows: link.choose(peers, &[key])?[0],
                bits: limbs::bits(key),
                pads: Pads::new(oracle, link.peer, party),
            });
        }
        for link in &mut links.0 {
            offerers.push(Offerer {
                peer: link.peer,
                rows: link.hear_choices(peers, 1)?[0],
                offset: link.sender.offset()?,
                pads: Pads::new(oracle, party, link.peer),
            });
        }
        Ok(Self {
            key,
            offerers,
            choosers,
        })
    }

    /// One round, in which every party brings as many values. Returns this party's shares of their
    /// MACs, by owner.
    pub fn macs(&mut self, peers: &mut Peers<'_, '_>, own: &[Scalar]) -> Result<Vec<Vec<Scalar>>> {
        let mut macs = vec![Vec::new(); peers.job.parties];
        macs[peers.party].extend(own.iter().map(|value| value * &self.key));
        let mut corrections = Vec::new();
        for (values, macs) in own.chunks(CHUNK).zip(macs[peers.party].chunks_mut(CHUNK)) {
            for it in &mut self.offerers {
                corrections.clear();
                for (&value, mac) in values.iter().zip(&mut *macs) {
                    *mac += it.pads.offer(&it.rows, it.offset, value, &mut corrections);
                }
                send_corrections(peers, Message::MacCorrection, it.peer, &corrections)?;
            }
        }
        for values in own.chunks(CHUNK) {
            for it in &mut self.choosers {
                for heard in receive_corrections(peers, it.peer, values.len(), &mut corrections)? {
                    let mac = it.pads.chosen(&it.rows) + chosen_corrections(&it.bits, heard);
                    macs[it.peer].push(mac);
                }
            }
        }
        Ok(macs)
    }
}
