//! What one run is to do.

use anyhow::{Context, Result, ensure};
use mpcbed_workload::{SigningTask, Workload};

use crate::variants::Kind;
use crate::{FinalCheck, Message, OpenR, Parameters};

#[derive(Clone, Copy, Debug)]
pub struct Job {
    pub kind: Kind,
    pub parties: usize,
    pub keys: usize,
    pub signatures: usize,
    pub open_r: OpenR,
    pub final_check: FinalCheck,
}

impl Job {
    pub fn new(
        kind: Kind,
        parameters: &Parameters,
        workload: &dyn Workload,
        parties: usize,
    ) -> Result<Self> {
        ensure!(
            kind != Kind::MascotMinus || parameters.open_r == OpenR::Late,
            "mascot-minus cannot open R early: a cheater that knows r can shift the unchecked \
             opening of the key so that the parties sign a message of its choice"
        );
        let task = signing_task(workload)?;
        Ok(Self {
            kind,
            parties,
            keys: task.keys(),
            signatures: task.signatures(),
            open_r: parameters.open_r,
            final_check: parameters.final_check,
        })
    }

    /// The most parties that may be corrupt where the majority is honest.
    pub fn minority(&self) -> usize {
        (self.parties - 1) / 2
    }

    /// Whether the backend checks an opening of this kind.
    pub fn checks(&self, opening: Message) -> bool {
        self.kind.is_active()
            && match opening {
                Message::Beaver | Message::Signature if self.kind == Kind::MascotMinus => false,
                Message::Signature => self.final_check == FinalCheck::Protocol,
                _ => true,
            }
    }
}

pub fn signing_task(workload: &dyn Workload) -> Result<&SigningTask> {
    let task = workload.downcast_ref();
    task.context("threshold ECDSA runs only the signing workloads")
}
