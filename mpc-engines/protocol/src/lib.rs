//! What a protocol implements, and what it is given to run with.

pub mod bits;
mod planning;
mod registry;
mod session;
pub mod testing;

use std::sync::Arc;

pub use anyhow::{Error, Result};
pub use mpcbed_transport::{Channel, Clock, Event, Operation, Path, Phase, PhaseKind, Record};
use mpcbed_workload::Workload;
pub use mpcbed_workload::parameters::NoParameters;
pub use planning::{Network, Report, Yield};
pub use registry::{Entry, Party};
use schemars::JsonSchema;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
pub use session::{Barrier, Session};

/// How often a party may exchange messages with a peer in one run, over all its peers. The testbed
/// holds the whole trace, at about 3 kB for each.
pub const MOST_EXCHANGES: usize = 100_000;

/// One party of a protocol, on one connection. What a value keeps between runs makes them warm.
///
/// Each run is `prepare`, `run`, `take_output`, and only `run` is on the clock.
pub trait Protocol: Sized + 'static {
    /// The name in a spec.
    const NAME: &'static str;
    /// A sentence or two for the catalog.
    const DESCRIPTION: &'static str;
    /// The adversary that it withstands.
    const SECURITY_MODEL: SecurityModel;
    /// What its security rests on.
    const ASSUMPTION: &'static str;
    /// The fewest parties.
    const MIN_PARTIES: usize;
    /// The most parties.
    const MAX_PARTIES: usize;
    /// The families of workloads that it runs, from [`mpcbed_workload::family`].
    const FAMILIES: &'static [&'static str];
    /// Its parameters, or [`NoParameters`]. Their doc comments are their descriptions in the catalog.
    type Parameters: DeserializeOwned + JsonSchema;

    /// Cheaply says why it cannot run this, or else what a run would cost, if it can tell.
    /// The family and the number of parties have been checked.
    fn check(
        parameters: &Self::Parameters,
        workload: &dyn Workload,
        parties: usize,
    ) -> Result<Option<Estimate>>;

    /// Whether [`Protocol::plan`] needs the measured paths.
    fn needs_probe(_parameters: &Self::Parameters) -> bool {
        false
    }

    /// Does what depends only on the workload, such as scheduling a circuit. `check` has passed.
    fn new(
        parameters: Self::Parameters,
        workload: Arc<dyn Workload>,
        party: usize,
        parties: usize,
    ) -> Result<Self>;

    /// Settles how to run on this connection, before the first run and off the clock. The parties may
    /// exchange what they need to agree on that, but no step of the protocol belongs here.
    fn plan(&mut self, _session: &mut Session<'_>, _network: &Network) -> Result<Report> {
        Ok(Report::default())
    }

    /// Decodes this party's input and readies memory. No step of the protocol belongs here.
    fn prepare(&mut self, input: &Value) -> Result<()>;

    /// Plays the protocol. It must name a phase before it uses a channel.
    fn run(&mut self, session: &mut Session<'_>) -> Result<()>;

    /// Encodes the output of the last run, if this party gets one.
    fn take_output(&mut self) -> Option<Value>;
}

/// The adversary that a protocol withstands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum SecurityModel {
    /// None: a baseline.
    None,
    /// One that follows the protocol.
    SemiHonest,
    /// One that may deviate.
    Malicious,
}

/// What a run is expected to cost. It only feeds the preview.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Estimate {
    /// Bytes that all parties send in a cold run.
    pub payload_bytes: u64,
    /// One-way flights on the longest chain of a cold run.
    pub cold_rounds: u64,
    /// The same for a warm run.
    pub warm_rounds: u64,
}

impl Estimate {
    /// Takes the fields in their order.
    pub fn new(payload_bytes: u64, cold_rounds: u64, warm_rounds: u64) -> Self {
        Self {
            payload_bytes,
            cold_rounds,
            warm_rounds,
        }
    }
}

/// The error for a peer caught cheating, which makes the run `aborted`. It says which check failed.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Abort(pub String);

impl Abort {
    /// Whether `error` is an abort, under whatever context.
    pub fn caused(error: &Error) -> bool {
        error.is::<Self>() || error.chain().any(|cause| cause.is::<Self>())
    }
}
