//! Threshold ECDSA on P-256: one signing protocol over seven ways to share a secret.

mod backends;
mod cheat;
mod cost;
mod curve;
mod job;
mod message;
mod parameters;
mod peers;
mod phases;
mod products;
mod share;
mod signing;
#[cfg(test)]
mod tests;
mod variants;

use std::sync::Arc;

use anyhow::{Context, Result};
pub use message::Message;
use mpcbed_malicious::Generator;
use mpcbed_protocol::{Estimate, Network, PhaseKind, Protocol, Report, SecurityModel, Session};
use mpcbed_workload::{Documents, SigningTask, Workload, family};
pub use parameters::{FinalCheck, OpenR, Parameters};
use rand::SeedableRng;
use rand::rngs::OsRng;
use serde_json::Value;
pub use variants::{MalRep3, MalShamir, Mascot, MascotMinus, Rep3, SemiOt, Shamir};

use crate::backends::Backend;
use crate::cheat::Deviation;
use crate::cost::Cost;
use crate::curve::Scalar;
use crate::job::{Job, signing_task};
use crate::peers::Peers;
use crate::phases::Signed;
use crate::variants::Variant;

/// One party of threshold ECDSA.
pub struct Threshold<V: Variant> {
    job: Job,
    workload: Arc<dyn Workload>,
    deviation: Option<Deviation>,
    generator: Generator,
    kept: Option<<V::Backend as Backend>::Kept>,
    documents: Option<Box<dyn Documents>>,
    output: Option<Signed>,
}

impl<V: Variant> Protocol for Threshold<V> {
    const NAME: &'static str = V::KIND.name();
    const DESCRIPTION: &'static str = V::DESCRIPTION;
    const SECURITY_MODEL: SecurityModel = match V::KIND.is_active() {
        true => SecurityModel::Malicious,
        false => SecurityModel::SemiHonest,
    };
    const ASSUMPTION: &'static str = V::ASSUMPTION;
    const MIN_PARTIES: usize = *V::KIND.parties().start();
    const MAX_PARTIES: usize = *V::KIND.parties().end();
    const FAMILIES: &'static [&'static str] = &[family::SIGNING];
    type Parameters = Parameters;

    fn check(
        parameters: &Parameters,
        workload: &dyn Workload,
        parties: usize,
    ) -> Result<Option<Estimate>> {
        let cost = Cost::of(Job::new(V::KIND, parameters, workload, parties)?);
        cost.ensure_fits_in_memory()?;
        cost.ensure_cheat_is_possible(parameters)?;
        Ok(Some(cost.estimate()))
    }

    fn new(
        parameters: Parameters,
        workload: Arc<dyn Workload>,
        party: usize,
        parties: usize,
    ) -> Result<Self> {
        // The library fills its table of the generator's multiples on first use.
        std::hint::black_box(curve::times_generator([Scalar::ONE]));
        Ok(Self {
            job: Job::new(V::KIND, &parameters, &*workload, parties)?,
            workload,
            deviation: Deviation::of(&parameters, party, parties),
            generator: Generator::try_from_rng(&mut OsRng)?,
            kept: None,
            documents: None,
            output: None,
        })
    }

    fn plan(&mut self, _: &mut Session<'_>, _: &Network) -> Result<Report> {
        Ok(Report::yielding(phases::yields(&self.job)))
    }

    fn prepare(&mut self, input: &Value) -> Result<()> {
        self.documents = Some(signing_task(&*self.workload)?.documents(input)?);
        Ok(())
    }

    fn run(&mut self, session: &mut Session<'_>) -> Result<()> {
        let documents = self.documents.take().context("the party has no input")?;
        // A run that fails gives nothing back, because a failed check may have leaked some of it.
        let kept = self.kept.take();
        session.phase(phases::SETUP, PhaseKind::Setup)?;
        let (signers, deviation) = (documents.signers(), self.deviation.clone());
        let peers = &mut Peers::greet(session, &mut self.generator, self.job, signers, deviation)?;
        let kept = kept.map_or_else(|| V::Backend::connect(peers), Ok)?;
        let mut backend = V::Backend::begin(kept, peers)?;
        let signed = phases::play(&mut backend, peers, &*documents)?;
        self.kept = Some(backend.end());
        // A cheater checks nothing, so its word is not an output.
        self.output = self.deviation.is_none().then_some(signed);
        Ok(())
    }

    fn take_output(&mut self) -> Option<Value> {
        let signed = self.output.take()?;
        Some(SigningTask::output(&signed.keys, &signed.signatures))
    }
}
