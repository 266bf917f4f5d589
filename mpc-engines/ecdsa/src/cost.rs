//! The messages of a job, without running it: for the preview, and to refuse what cannot run.

use anyhow::{Result, ensure};
use mpcbed_ot::Settings;
use mpcbed_protocol::Estimate;

use crate::backends::CANDIDATES;
use crate::curve::{POINT_BYTES, SCALAR_BYTES};
use crate::job::Job;
use crate::products::{BITS, CHUNK, ot_method};
use crate::variants::Kind::{MalRep3, MalShamir, Mascot, MascotMinus, Rep3, SemiOt, Shamir};
use crate::{Message, OpenR, Parameters};

const DIGEST_BYTES: usize = 32;
/// What one party may have to hold of its peers' messages in one round.
const MOST_ROUND_BYTES: usize = 1_000_000_000;

pub struct Cost {
    job: Job,
    /// Each with the bytes that all parties send in it.
    pub messages: Vec<(Message, usize)>,
    rounds: usize,
    cold_only_rounds: usize,
    has_unchecked_macs: bool,
}

impl Cost {
    pub fn of(job: Job) -> Self {
        let mut cost = Self {
            job,
            messages: Vec::new(),
            rounds: 0,
            cold_only_rounds: 0,
            has_unchecked_macs: false,
        };
        cost.set_up();
        cost.random(job.keys);
        cost.open(Message::PublicKey, job.keys * POINT_BYTES);
        cost.check();
        if job.signatures > 0 {
            cost.sign(job.signatures);
        }
        cost
    }

    pub fn estimate(&self) -> Estimate {
        let bytes: usize = self.messages.iter().map(|(_, bytes)| bytes).sum();
        let warm_rounds = self.rounds - self.cold_only_rounds;
        Estimate::new(bytes as u64, self.rounds as u64, warm_rounds as u64)
    }

    pub fn ensure_fits_in_memory(&self) -> Result<()> {
        let largest = self.messages.iter().map(|&(_, bytes)| bytes).max();
        let held = largest.unwrap_or(0) / self.job.parties;
        ensure!(
            held <= MOST_ROUND_BYTES,
            "each party would hold {} MB of one round's messages, and the limit is {} MB; \
             use a smaller batch or fewer parties",
            held.div_ceil(1_000_000),
            MOST_ROUND_BYTES / 1_000_000
        );
        Ok(())
    }

    /// Refuses a cheat whose runs would be honest for want of such a message or party.
    pub fn ensure_cheat_is_possible(&self, parameters: &Parameters) -> Result<()> {
        let Parameters {
            cheat,
            cheater,
            victim,
            ..
        } = *parameters;
        if cheat == Message::None {
            return Ok(());
        }
        let (name, parties) = (self.job.kind.name(), self.job.parties);
        for party in [Some(cheater), victim].into_iter().flatten() {
            ensure!(
                party < parties,
                "there is no party {party} among {parties} parties"
            );
        }
        ensure!(
            victim != Some(cheater),
            "the victim must not be the cheater"
        );
        let kinds = self.kinds();
        ensure!(
            kinds.contains(&cheat),
            "{name} sends no {cheat} message for this workload; it sends {}",
            Vec::from_iter(kinds.iter().map(Message::to_string)).join(", ")
        );
        Ok(())
    }

    /// Those that a cheater can alter, each once.
    pub fn kinds(&self) -> Vec<Message> {
        let mut kinds = Vec::new();
        for &(kind, _) in &self.messages {
            if kind != Message::None && !kinds.contains(&kind) {
                kinds.push(kind);
            }
        }
        kinds
    }

    fn sign(&mut self, count: usize) {
        let (kind, is_early) = (self.job.kind, self.job.open_r == OpenR::Early);
        self.triples(count + usize::from(kind.spends_triples()) * count);
        self.open(Message::NonceProduct, count * SCALAR_BYTES);
        if is_early {
            self.open(Message::NoncePoint, count * POINT_BYTES);
        }
        self.check();
        match kind.spends_triples() {
            true => self.open(Message::Beaver, 2 * count * SCALAR_BYTES),
            false => self.multiply(count),
        }
        self.check();
        self.all_to_all(Message::Agreement, DIGEST_BYTES);
        if !is_early {
            // It shares the round of the agreement.
            self.rounds -= 1;
            self.open(Message::NoncePoint, count * POINT_BYTES);
            self.check();
        }
        self.open(Message::Signature, count * SCALAR_BYTES);
        self.check();
    }

    fn set_up(&mut self) {
        self.all_to_all(Message::Greeting, 2 * DIGEST_BYTES);
        match self.job.kind {
            Rep3 | MalRep3 => self.round(Message::Seed, 3 * DIGEST_BYTES),
            Shamir | MalShamir => {}
            SemiOt | Mascot | MascotMinus => {
                self.all_to_all(Message::None, self.ot().setup_bytes());
                self.rounds += 1;
            }
        }
        self.cold_only_rounds = self.rounds - 1;
        if self.has_macs() {
            self.all_to_all(Message::OtChoice, self.ot().extend_bytes(BITS));
        }
    }

    fn random(&mut self, count: usize) {
        match self.job.kind {
            Rep3 | MalRep3 | SemiOt => {}
            Shamir => self.deal(count),
            MalShamir => {
                self.deal(count + 1);
                self.toss();
                self.open(Message::DealingCheck, SCALAR_BYTES);
            }
            Mascot | MascotMinus => self.authenticate(count),
        }
    }

    fn triples(&mut self, count: usize) {
        match self.job.kind {
            Rep3 | Shamir => {
                self.random(2 * count);
                self.multiply(count);
            }
            MalRep3 | MalShamir => {
                let masks = usize::from(self.job.kind == MalShamir);
                if masks > 0 {
                    self.deal(3 * count + masks);
                }
                self.multiply(2 * count);
                self.toss();
                self.open(Message::Sacrifice, (count + masks) * SCALAR_BYTES);
                self.open(Message::Sacrifice, SCALAR_BYTES);
            }
            SemiOt => self.multiply(count),
            Mascot | MascotMinus => {
                self.multiply(CANDIDATES * count);
                self.toss();
                self.authenticate(5 * count);
                self.open(Message::Sacrifice, count * SCALAR_BYTES);
            }
        }
    }

    fn multiply(&mut self, count: usize) {
        let (job, bytes) = (self.job, count * SCALAR_BYTES);
        match job.kind {
            Rep3 | MalRep3 => self.round(Message::Product, 3 * bytes),
            Shamir | MalShamir => {
                let dealers = 2 * job.minority() + 1;
                self.round(Message::Product, dealers * (job.parties - 1) * bytes);
            }
            SemiOt | Mascot | MascotMinus => {
                let choices = |count: usize| self.ot().extend_bytes(count * BITS);
                let choices = count / CHUNK * choices(CHUNK) + choices(count % CHUNK);
                self.all_to_all(Message::OtChoice, choices);
                self.all_to_all(Message::OtCorrection, BITS * bytes);
            }
        }
    }

    fn open(&mut self, message: Message, bytes: usize) {
        let (job, is_checked) = (self.job, self.job.checks(message));
        match job.kind {
            Rep3 | MalRep3 => {
                self.round(message, 3 * bytes);
                if is_checked {
                    self.messages.push((Message::Voucher, 3 * DIGEST_BYTES));
                }
            }
            Shamir | MalShamir if !is_checked => {
                self.round(message, job.parties * job.minority() * bytes);
            }
            _ => self.all_to_all(message, bytes),
        }
        self.has_unchecked_macs |= is_checked && self.has_macs();
    }

    fn check(&mut self) {
        if std::mem::take(&mut self.has_unchecked_macs) {
            self.all_to_all(Message::MacCommitment, 2 * DIGEST_BYTES);
            self.all_to_all(Message::MacOpening, POINT_BYTES + DIGEST_BYTES);
        }
    }

    fn authenticate(&mut self, count: usize) {
        self.all_to_all(Message::MacCorrection, (count + 1) * BITS * SCALAR_BYTES);
        self.toss();
        self.all_to_all(Message::InputCheck, SCALAR_BYTES);
    }

    fn deal(&mut self, count: usize) {
        self.all_to_all(Message::DealtShare, count * SCALAR_BYTES);
    }

    fn toss(&mut self) {
        self.all_to_all(Message::Coin, 3 * DIGEST_BYTES);
    }

    fn all_to_all(&mut self, message: Message, bytes: usize) {
        self.round(message, self.job.parties * (self.job.parties - 1) * bytes);
    }

    fn round(&mut self, message: Message, bytes: usize) {
        self.messages.push((message, bytes));
        self.rounds += 1;
    }

    fn has_macs(&self) -> bool {
        matches!(self.job.kind, Mascot | MascotMinus)
    }

    fn ot(&self) -> Settings {
        ot_method(self.job.kind).into()
    }
}
