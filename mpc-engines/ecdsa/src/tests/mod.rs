//! All parties in one process, over real TCP.

mod cheating;
mod honest;

use std::sync::Arc;

use anyhow::Result;
use mpcbed_protocol::testing::run_parties;
use mpcbed_protocol::{Abort, Entry, Protocol, Session};
use mpcbed_workload::{Workload, parameters};
use serde_json::{Value, json};

use crate::cheat::Deviation;
use crate::cost::Cost;
use crate::job::Job;
use crate::variants::*;
use crate::{Parameters, Threshold};

pub const KINDS: [Kind; 7] = [
    Kind::Rep3,
    Kind::MalRep3,
    Kind::Shamir,
    Kind::MalShamir,
    Kind::SemiOt,
    Kind::Mascot,
    Kind::MascotMinus,
];

/// Calls a function that is generic over the variant.
macro_rules! with_variant {
    ($kind:expr, $function:ident($($argument:expr),*)) => {{
        use $crate::variants::*;
        match $kind {
            Kind::Rep3 => $function::<Rep3Variant>($($argument),*),
            Kind::MalRep3 => $function::<MalRep3Variant>($($argument),*),
            Kind::Shamir => $function::<ShamirVariant>($($argument),*),
            Kind::MalShamir => $function::<MalShamirVariant>($($argument),*),
            Kind::SemiOt => $function::<SemiOtVariant>($($argument),*),
            Kind::Mascot => $function::<MascotVariant>($($argument),*),
            Kind::MascotMinus => $function::<MascotMinusVariant>($($argument),*),
        }
    }};
}
pub(crate) use with_variant;

pub struct Trial {
    pub kind: Kind,
    pub parties: usize,
    pub parameters: Value,
    pub workload: Arc<dyn Workload>,
    pub inputs: Vec<Value>,
}

/// By party.
pub type Outcomes = Vec<Result<Option<Value>>>;

impl Trial {
    pub fn new(kind: Kind, parties: usize, workload: &str, settings: Value) -> Self {
        let workload = mpcbed_workload::find(workload).unwrap();
        let workload = workload.build(&settings, parties).unwrap();
        Self {
            kind,
            parties,
            parameters: json!({}),
            inputs: workload.plan(1),
            workload,
        }
    }

    pub fn signing(kind: Kind, parties: usize, count: usize) -> Self {
        Self::new(kind, parties, "ecdsa-sign", json!({"count": count}))
    }

    pub fn with(self, parameters: Value) -> Self {
        Self { parameters, ..self }
    }

    pub fn entry(&self) -> Entry {
        fn entry<V: Variant>() -> Entry {
            Entry::of::<Threshold<V>>()
        }
        with_variant!(self.kind, entry())
    }

    fn parameters(&self) -> Parameters {
        parameters::parse(&self.parameters).unwrap()
    }

    pub fn job(&self) -> Job {
        Job::new(self.kind, &self.parameters(), &*self.workload, self.parties).unwrap()
    }

    pub fn cost(&self) -> Cost {
        Cost::of(self.job())
    }

    /// `deviation` takes the place of the one that the parameters give the cheater.
    pub fn play(
        &self,
        session: &mut Session<'_>,
        deviation: Option<&Deviation>,
    ) -> Result<Option<Value>> {
        fn play<V: Variant>(
            trial: &Trial,
            session: &mut Session<'_>,
            deviation: Option<&Deviation>,
        ) -> Result<Option<Value>> {
            let (party, parameters) = (session.party(), trial.parameters());
            let workload = trial.workload.clone();
            let mut side = Threshold::<V>::new(parameters, workload, party, trial.parties)?;
            if deviation.is_some() && party == parameters.cheater {
                side.deviation = deviation.cloned();
            }
            side.prepare(&trial.inputs[party])?;
            side.run(session)?;
            Ok(side.take_output())
        }
        with_variant!(self.kind, play(self, session, deviation))
    }

    /// A party that has its output keeps it, even if a peer then hangs up on it.
    pub fn run(&self, deviation: Option<&Deviation>) -> Outcomes {
        let outputs = std::sync::Mutex::new(vec![None; self.parties]);
        let outcomes = run_parties(self.parties, |session| {
            let output = self.play(session, deviation)?;
            outputs.lock().unwrap()[session.party()] = Some(output);
            Ok(())
        });
        let both = outputs.into_inner().unwrap().into_iter().zip(outcomes);
        Vec::from_iter(both.map(|(output, outcome)| output.ok_or_else(|| outcome.unwrap_err())))
    }

    /// The causes of the aborts. Panics if a party gave a wrong output, or failed where none aborted.
    pub fn aborts(&self, outcomes: &Outcomes) -> Vec<String> {
        let errors = || outcomes.iter().filter_map(|it| it.as_ref().err());
        let aborts = errors().filter(|error| Abort::caused(error));
        let aborts = Vec::from_iter(aborts.map(|error| error.root_cause().to_string()));
        for error in errors().filter(|error| !Abort::caused(error)) {
            let lost_a_peer = error.root_cause().is::<std::io::Error>();
            assert!(lost_a_peer && !aborts.is_empty(), "{error:#}");
        }
        assert!(!aborts.is_empty() || outcomes.iter().flatten().flatten().count() > 0);
        for output in outcomes.iter().flatten().flatten() {
            let outputs = vec![Some(output.clone()); self.parties];
            let verdict = self.workload.verify(&self.inputs, &outputs).unwrap();
            assert!(verdict.correct, "{}", verdict.detail);
        }
        aborts
    }
}
