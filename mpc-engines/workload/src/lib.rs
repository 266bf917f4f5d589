//! What the testbed asks protocols to compute: each party's input, and the judge of their outputs.

mod bits;
mod circuit_task;
mod circuits;
mod ot;
mod ping_pong;
mod program_task;
mod programs;
mod registry;
mod signing;
mod transfer;
mod verdict;

use std::any::Any;

use serde_json::Value;

pub use circuit_task::CircuitTask;
pub use mpcbed_parameters as parameters;
pub use ot::{Ot, OtChoices, OtFlavour, OtMessages, OtTally};
pub use ping_pong::{PingPong, Player};
pub use program_task::ProgramTask;
pub use registry::{WORKLOADS, WorkloadEntry, family, find};
pub use signing::{Documents, PublicKey, Signature, SigningTask};
pub use transfer::Transfer;
pub use verdict::{Artifact, Verdict};

/// A workload with its parameters and number of parties fixed.
pub trait Workload: Any + Send + Sync {
    /// One input per party. The same seed always gives the same inputs.
    fn plan(&self, seed: u64) -> Vec<Value>;

    /// Judges the parties' outputs. A malformed output is a wrong one; malformed inputs are an error.
    fn verify(&self, inputs: &[Value], outputs: &[Option<Value>]) -> anyhow::Result<Verdict>;
}

impl dyn Workload {
    /// The concrete workload, for a protocol that runs its family.
    pub fn downcast_ref<T: Workload>(&self) -> Option<&T> {
        (self as &dyn Any).downcast_ref()
    }
}
