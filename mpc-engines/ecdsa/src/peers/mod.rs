//! One run's dealings with the other parties. The job fixes the length of every message.

mod agreement;
mod coin;

use std::borrow::Cow;
use std::fmt::Display;
use std::ops::Range;

use anyhow::Result;
use mpcbed_malicious::{Digest, Generator, Oracle, require};
use mpcbed_protocol::{Abort, Channel, PhaseKind, Session};

use self::coin::Coins;
use crate::Message;
use crate::cheat::Deviation;
use crate::curve::{Element, encoded};
use crate::job::Job;

pub struct Peers<'a, 'b> {
    pub party: usize,
    pub job: Job,
    /// Bound to this run.
    pub oracle: Oracle,
    pub generator: &'a mut Generator,
    session: &'a mut Session<'b>,
    /// A hash of all that was broadcast. Honest parties' views differ if one told them different things.
    view: Digest,
    coins: Coins,
    /// What this party has agreed to, while it has yet to read whether the others do.
    proposal: Option<Digest>,
    deviation: Option<Deviation>,
}

impl<'a, 'b> Peers<'a, 'b> {
    /// Begins a run with one round. Each party's first commitment to a coin is also its nonce for
    /// the run's oracle. `signers` is the key of each message to be signed.
    pub fn greet(
        session: &'a mut Session<'b>,
        generator: &'a mut Generator,
        job: Job,
        signers: &[usize],
        deviation: Option<Deviation>,
    ) -> Result<Self> {
        let (party, oracle) = (session.party(), Oracle::new(job.kind.name()));
        let (coins, nonce) = Coins::new(oracle, party, generator);
        let mut peers = Self {
            party,
            job,
            oracle,
            generator,
            session,
            view: Digest::default(),
            coins,
            proposal: None,
            deviation,
        };
        let sizes = [job.keys].into_iter().chain(signers.iter().copied());
        let work = Vec::from_iter(sizes.flat_map(|size| (size as u64).to_le_bytes()));
        let greeting = |nonce: Digest| [nonce, oracle.of("work").hash(&[&nonce, &work])];
        let greetings = peers.broadcast(Message::Greeting, &greeting(nonce))?;
        for peer in peers.others() {
            peers.require(
                greetings[peer] == greeting(greetings[peer][0]),
                format_args!("party {peer} is about to sign another list of messages"),
            )?;
        }
        peers.coins.commitments = greetings.iter().map(|greeting| greeting[0]).collect();
        peers.oracle = oracle.bound_to(&peers.view);
        Ok(peers)
    }

    pub fn everyone(&self) -> Range<usize> {
        0..self.job.parties
    }

    pub fn others(&self) -> impl Iterator<Item = usize> + use<> {
        self.session.peers()
    }

    pub fn view(&self) -> Digest {
        self.view
    }

    pub fn phase(&mut self, name: &'static str, kind: PhaseKind) -> Result<()> {
        self.session.phase(name, kind)
    }

    pub fn channel(&mut self, peer: usize) -> Channel<'_> {
        self.session.channel(peer)
    }

    /// A check on the others. A cheater makes none, so every abort is an honest party's.
    pub fn require(&self, holds: bool, failure: impl Display) -> Result<()> {
        require(holds || self.deviation.is_some(), failure)
    }

    /// What party `to` gets of a message, which may be this party itself.
    pub fn told<'e, E: Element>(
        &mut self,
        message: Message,
        to: usize,
        elements: &'e [E],
    ) -> Cow<'e, [E]> {
        let mut elements = Cow::Borrowed(elements);
        if let Some(deviation) = &mut self.deviation {
            deviation.apply(message, to, &mut elements);
        }
        elements
    }

    pub fn send<E: Element>(
        &mut self,
        message: Message,
        peer: usize,
        elements: &[E],
    ) -> Result<()> {
        let bytes = encoded(&self.told(message, peer, elements));
        Ok(self.channel(peer).send(&bytes)?)
    }

    pub fn receive<E: Element>(&mut self, peer: usize, count: usize) -> Result<Vec<E>> {
        decoded(peer, &self.receive_bytes(peer, count * E::BYTES)?)
    }

    /// Every party sends the others a list of one length. Returns the lists in party order.
    pub fn broadcast<E: Element>(&mut self, message: Message, own: &[E]) -> Result<Vec<Vec<E>>> {
        for peer in self.others() {
            self.send(message, peer, own)?;
        }
        let heard = self.everyone().map(|party| {
            let bytes = match party == self.party {
                true => encoded(&self.told(message, party, own)),
                false => self.receive_bytes(party, own.len() * E::BYTES)?,
            };
            self.view = self.oracle.of("view").hash(&[&bytes, &self.view]);
            decoded(party, &bytes)
        });
        heard.collect()
    }

    /// A broadcast that also makes sure that all parties heard the same in every earlier one.
    pub fn broadcast_with_echo(
        &mut self,
        message: Message,
        own: &[Digest],
    ) -> Result<Vec<Vec<Digest>>> {
        let view = self.view;
        let mut heard = self.broadcast(message, &[own, &[view]].concat())?;
        for (party, digests) in heard.iter_mut().enumerate() {
            self.require(
                digests.pop() == Some(view),
                format_args!("party {party} heard other broadcasts than this party"),
            )?;
        }
        Ok(heard)
    }

    fn receive_bytes(&mut self, peer: usize, count: usize) -> Result<Vec<u8>> {
        // Even if the bytes are here, so that no peer waits while this party computes.
        self.channel(peer).flush()?;
        self.await_agreement()?;
        let mut bytes = vec![0; count];
        self.channel(peer).receive(&mut bytes)?;
        Ok(bytes)
    }
}

pub fn decoded<E: Element>(sender: usize, bytes: &[u8]) -> Result<Vec<E>> {
    let elements: Option<_> = bytes.chunks(E::BYTES).map(E::decode).collect();
    elements.ok_or_else(|| Abort(format!("party {sender} sent {}", E::IF_MALFORMED)).into())
}
