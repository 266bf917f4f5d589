//! What a protocol learns of its network before it runs, and what it says of its plan.

use anyhow::{Context, Result};
use mpcbed_transport::{Clock, Mesh, Path};
use serde::Serialize;
use serde_json::{Map, Value};

use crate::{Party, Session};

/// The connection that runs will use. It is the same for all parties.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Network {
    /// What a probe found of every direction. It may be empty unless the protocol asked for one.
    pub paths: Vec<Path>,
    /// The name of the transport that carries the bytes.
    pub transport: String,
    /// Whether other runs will have gone before the measured ones.
    pub warm: bool,
}

impl Network {
    /// Takes the fields in their order.
    pub fn new(paths: Vec<Path>, transport: &str, warm: bool) -> Self {
        Self {
            paths,
            transport: transport.to_owned(),
            warm,
        }
    }

    /// What the probe found of one direction.
    pub fn path(&self, from: usize, to: usize) -> Result<&Path> {
        let mut paths = self.paths.iter();
        paths
            .find(|path| (path.from, path.to) == (from, to))
            .with_context(|| {
                format!("the path from party {from} to party {to} has not been probed")
            })
    }

    /// Has a party plan for this network. What it exchanges is in no run's trace.
    pub fn introduce(&self, party: &mut dyn Party, mesh: &mut Mesh) -> Result<Report> {
        let report = party.plan(&mut Session::new(mesh, Clock::start(), None), self)?;
        mesh.flush()?;
        Ok(report)
    }
}

/// What a protocol says of how it will run. Party 0's is stored with each run.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Report {
    /// In a few words, where there was a choice.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub chosen_plan: Option<String>,
    /// Why, in a sentence or two.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub plan_reason: Option<String>,
    /// How long it expects a measured run to take.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub predicted_ns: Option<u64>,
    /// Anything else worth keeping, such as counts of gates.
    #[serde(skip_serializing_if = "Map::is_empty")]
    pub facts: Map<String, Value>,
    /// What each run makes. The testbed reports a rate for each.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub yields: Vec<Yield>,
}

impl Report {
    /// A report of nothing else.
    pub fn yielding(yields: Vec<Yield>) -> Self {
        Self {
            yields,
            ..Self::default()
        }
    }
}

/// A number of things that a run makes, and the phases in which it does.
#[derive(Clone, Debug, Serialize)]
pub struct Yield {
    unit: &'static str,
    count: usize,
    phases: &'static [&'static str],
}

impl Yield {
    /// With the `unit` "tuples", the rate is `tuples_per_s`.
    pub fn new(unit: &'static str, count: usize, phases: &'static [&'static str]) -> Self {
        Self {
            unit,
            count,
            phases,
        }
    }
}
