//! `plain`: every workload without any security, as a baseline and to measure transports alone.

mod circuit;
mod ping_pong;
mod program;
mod signing;
mod transfer;

use std::any::Any;
use std::sync::Arc;

use anyhow::{Result, bail};
use mpcbed_protocol::{
    Estimate, Network, NoParameters, Party, Protocol, Report, SecurityModel, Session,
};
use mpcbed_workload::{SigningTask, Workload, family};
use serde_json::Value;

/// The protocol without security.
pub struct Plain(Box<dyn Party>);

impl Protocol for Plain {
    const NAME: &'static str = "plain";
    const DESCRIPTION: &'static str = "No security: a baseline. For a circuit or a program, everyone sends its \
        input to the last party, which evaluates in the clear. Keys and signatures are made by the last party alone.";
    const SECURITY_MODEL: SecurityModel = SecurityModel::None;
    const ASSUMPTION: &'static str = "None: inputs travel in the clear.";
    const MIN_PARTIES: usize = 2;
    const MAX_PARTIES: usize = 32;
    const FAMILIES: &'static [&'static str] = &[
        family::CIRCUIT,
        family::PROGRAM,
        family::TRANSFER,
        family::PING_PONG,
        family::SIGNING,
    ];
    type Parameters = NoParameters;

    fn check(_: &NoParameters, workload: &dyn Workload, _: usize) -> Result<Option<Estimate>> {
        let (payload_bytes, rounds) = if let Some(task) = workload.downcast_ref() {
            circuit::cost(task)
        } else if let Some(task) = workload.downcast_ref() {
            program::cost(task)
        } else if let Some(transfer) = workload.downcast_ref() {
            transfer::cost(transfer)
        } else if let Some(game) = workload.downcast_ref() {
            ping_pong::cost(game)
        } else if workload.downcast_ref::<SigningTask>().is_some() {
            (0, 0)
        } else {
            bail!("plain does not run this workload");
        };
        Ok(Some(Estimate::new(payload_bytes, rounds, rounds)))
    }

    fn new(
        _: NoParameters,
        workload: Arc<dyn Workload>,
        party: usize,
        parties: usize,
    ) -> Result<Self> {
        let workload: Arc<dyn Any + Send + Sync> = workload;
        Ok(Self(if let Ok(task) = workload.clone().downcast() {
            Box::new(circuit::Side::new(task, party))
        } else if let Ok(task) = workload.clone().downcast() {
            Box::new(program::Side::new(task, party))
        } else if let Ok(transfer) = workload.clone().downcast() {
            Box::new(transfer::Side::new(transfer, party))
        } else if let Ok(task) = workload.clone().downcast() {
            Box::new(signing::Side::new(task, party, parties))
        } else if let Ok(game) = workload.downcast() {
            Box::new(ping_pong::Side::new(game, party))
        } else {
            bail!("plain does not run this workload");
        }))
    }

    fn plan(&mut self, session: &mut Session<'_>, network: &Network) -> Result<Report> {
        self.0.plan(session, network)
    }

    fn prepare(&mut self, input: &Value) -> Result<()> {
        self.0.prepare(input)
    }

    fn run(&mut self, session: &mut Session<'_>) -> Result<()> {
        self.0.run(session)
    }

    fn take_output(&mut self) -> Option<Value> {
        self.0.take_output()
    }
}

/// A buffer whose pages exist. Zeroed memory would be faulted in only on the clock.
fn touched(bytes: usize) -> Vec<u8> {
    vec![0xff; bytes]
}
