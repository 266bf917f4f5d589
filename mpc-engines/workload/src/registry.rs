//! The list of workloads.

use std::sync::Arc;

use anyhow::{Result, anyhow, ensure};
use serde_json::Value;

use crate::circuits::{self, entry as circuit};
use crate::programs::{self, entry as program};
use crate::{Workload, ot, ping_pong, signing, transfer};

/// Every workload, in the order that the catalog shows.
pub static WORKLOADS: &[WorkloadEntry] = &[
    circuit::<circuits::aes128::Aes128>(),
    circuit::<circuits::sha1::Sha1>(),
    circuit::<circuits::sha256::Sha256>(),
    circuit::<circuits::mincut::MinCut>(),
    circuit::<circuits::add::Add>(),
    circuit::<circuits::subtract::Subtract>(),
    circuit::<circuits::multiply::Multiply>(),
    circuit::<circuits::divide::Divide>(),
    circuit::<circuits::compare::Compare>(),
    circuit::<circuits::select::Select>(),
    circuit::<circuits::minimum::Minimum>(),
    circuit::<circuits::hamming_weight::HammingWeight>(),
    circuit::<circuits::random::Random>(),
    circuit::<circuits::chain::Chain>(),
    circuit::<circuits::file::CircuitFile>(),
    program::<programs::operation::Operation>(),
    program::<programs::conversion::Conversion>(),
    program::<programs::biometric::Biometric>(),
    program::<programs::cryptonets::CryptoNets>(),
    program::<programs::gauss::Gauss>(),
    program::<programs::database::Merge>(),
    program::<programs::database::Join>(),
    transfer::ENTRY,
    ping_pong::ENTRY,
    ot::ENTRY,
    signing::keygen::ENTRY,
    signing::messages::ENTRY,
    signing::dnssec::ENTRY,
];

/// The families of workloads. A protocol declares those that it runs.
pub mod family {
    /// Workloads that are a [`CircuitTask`](crate::CircuitTask).
    pub const CIRCUIT: &str = "circuit";
    /// Workloads that are a [`ProgramTask`](crate::ProgramTask).
    pub const PROGRAM: &str = "program";
    /// The [`Transfer`](crate::Transfer) workload.
    pub const TRANSFER: &str = "transfer";
    /// The [`PingPong`](crate::PingPong) workload.
    pub const PING_PONG: &str = "ping-pong";
    /// The [`Ot`](crate::Ot) workload.
    pub const OT: &str = "ot";
    /// Workloads that are a [`SigningTask`](crate::SigningTask).
    pub const SIGNING: &str = "signing";
}

/// A workload as the catalog lists it.
#[derive(Clone, Copy, Debug)]
pub struct WorkloadEntry {
    /// Its name in a spec.
    pub name: &'static str,
    /// What it computes, for the researcher who chooses it.
    pub description: &'static str,
    /// One of [`family`], which says what concrete type `build` gives.
    pub family: &'static str,
    /// The number of parties that it needs, unless any will do.
    pub(crate) parties: Option<usize>,
    pub(crate) schema: fn() -> Value,
    pub(crate) build: fn(&Value, usize) -> Result<Arc<dyn Workload>>,
}

impl WorkloadEntry {
    /// The JSON Schema of its parameters.
    pub fn schema(&self) -> Value {
        (self.schema)()
    }

    /// Whether it can be for so many parties, whatever its parameters.
    pub fn admit(&self, parties: usize) -> Result<()> {
        ensure!(parties > 0, "{} needs at least 1 party", self.name);
        let needed = self.parties.unwrap_or(parties);
        ensure!(
            parties == needed,
            "{} needs exactly {needed} parties",
            self.name
        );
        Ok(())
    }

    /// Makes the workload, or says in a sentence for its user why it cannot exist.
    pub fn build(&self, parameters: &Value, parties: usize) -> Result<Arc<dyn Workload>> {
        self.admit(parties)?;
        (self.build)(parameters, parties)
    }
}

/// The workload of that name, or an error that lists the names.
pub fn find(name: &str) -> Result<&'static WorkloadEntry> {
    WORKLOADS
        .iter()
        .find(|entry| entry.name == name)
        .ok_or_else(|| {
            let names: Vec<_> = WORKLOADS.iter().map(|entry| entry.name).collect();
            anyhow!(
                "unknown workload {name:?}; the workloads are {}",
                names.join(", ")
            )
        })
}
