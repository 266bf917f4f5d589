//! Runs all parties in one process, a thread each, over real TCP on the loopback interface.

mod wiretap;

use std::sync::Arc;

use anyhow::{Context, Result};
use mpcbed_transport::{Clock, Mesh, loopback};
use mpcbed_workload::{Verdict, Workload};
use serde_json::{Value, json};
pub use wiretap::{repeats_on_the_wire, run_parties_with_a_flipped_bit};

use crate::{Entry, Network, Operation, Record, Report, Session};

/// Runs `play` as each party, which learns its index from [`Session::party`]. Returns each party's
/// result and record. A party that fails hangs up, so its peers fail too.
pub fn run_parties<T: Send>(
    parties: usize,
    play: impl Fn(&mut Session<'_>) -> Result<T> + Sync,
) -> Vec<Result<(T, Record)>> {
    over_loopback(parties, |mesh| {
        let mut session = Session::new(mesh, Clock::start(), None);
        Ok((play(&mut session)?, session.finish()?))
    })
}

/// One run of all parties. The lists are in party order.
#[derive(Debug)]
#[non_exhaustive]
pub struct Run {
    /// What the workload planned.
    pub inputs: Vec<Value>,
    /// What the parties gave.
    pub outputs: Vec<Option<Value>>,
    /// Their phases and traces.
    pub records: Vec<Record>,
    /// What each said of its plan for the connection.
    pub reports: Vec<Report>,
    /// The workload's judgement of the outputs.
    pub verdict: Verdict,
}

impl Run {
    /// What all parties sent.
    pub fn bytes(&self) -> u64 {
        self.records.iter().map(Record::sent_bytes).sum()
    }

    /// The one-way flights on the longest causal chain.
    pub fn rounds(&self) -> u64 {
        let parties = self.records.len();
        let mut unplayed = Vec::from_iter(self.records.iter().map(uninterrupted));
        let mut depths = vec![0; parties];
        // By sender and receiver: the bytes read, and the depth of those sent up to each total.
        let mut links = vec![vec![(0, vec![(0, 0)]); parties]; parties];
        while unplayed.iter().any(|operations| !operations.is_empty()) {
            for (party, operations) in unplayed.iter_mut().enumerate() {
                match operations.last() {
                    Some(&Operation::Send { peer, bytes }) => {
                        let sent = &mut links[party][peer].1;
                        sent.push((sent[sent.len() - 1].0 + bytes, depths[party] + 1));
                    }
                    Some(&Operation::Receive { peer, bytes }) => {
                        let (read, sent) = &mut links[peer][party];
                        let last = sent.partition_point(|sent| sent.0 < *read + bytes);
                        let Some(&(_, depth)) = sent.get(last) else {
                            continue;
                        };
                        (*read, depths[party]) = (*read + bytes, depth.max(depths[party]));
                    }
                    _ => {}
                }
                operations.pop();
            }
        }
        depths.into_iter().max().unwrap_or(0)
    }
}

/// A party's operations, the last first, with each resumed phase in the place of what it resumes.
fn uninterrupted(record: &Record) -> Vec<Operation> {
    let place = |index: usize| {
        let own = &record.phases[index];
        let mut earlier = record.phases[..=index].iter();
        earlier.rposition(|it| !it.resumes && (&it.name, it.kind) == (&own.name, own.kind))
    };
    let mut events = record.trace.clone();
    events.sort_by_cached_key(|event| place(event.phase));
    events.iter().rev().map(|event| event.operation).collect()
}

/// Runs a protocol `runs` times on one connection, so all but the first are warm. Run `i` has the
/// inputs of seed `i`. The error, if any, is the one that made the other parties fail.
pub fn run_protocol(
    protocol: &Entry,
    parameters: &Value,
    workload: Arc<dyn Workload>,
    parties: usize,
    runs: usize,
) -> Result<Vec<Run>> {
    let network = Network::new(
        loopback::endpoints(parties).swap_remove(0).paths,
        "tcp",
        false,
    );
    run_protocol_planned_for(&network, protocol, parameters, workload, parties, runs)
}

/// As [`run_protocol`], which has the protocol plan for a LAN.
pub fn run_protocol_planned_for(
    network: &Network,
    protocol: &Entry,
    parameters: &Value,
    workload: Arc<dyn Workload>,
    parties: usize,
    runs: usize,
) -> Result<Vec<Run>> {
    let plans: Vec<_> = (0..runs as u64).map(|seed| workload.plan(seed)).collect();
    let mut by_party = over_loopback(parties, |mesh| {
        let index = mesh.party();
        let mut party = protocol.build(parameters, workload.clone(), index, parties)?;
        let report = network.introduce(&mut *party, mesh)?;
        let played = plans.iter().map(|inputs| {
            party.prepare(&inputs[index])?;
            let mut session = Session::new(mesh, Clock::start(), None);
            party.run(&mut session)?;
            let record = session.finish()?;
            Ok((party.take_output(), record, report.clone()))
        });
        Ok(played.collect::<Result<Vec<_>>>()?.into_iter())
    });
    let lost_a_peer = |error: &anyhow::Error| error.root_cause().is::<std::io::Error>();
    if let Some(cause) = by_party
        .iter()
        .position(|party| party.as_ref().is_err_and(|e| !lost_a_peer(e)))
    {
        by_party.swap(0, cause);
    }
    let mut by_party = by_party.into_iter().collect::<Result<Vec<_>>>()?;
    let judge = |inputs: Vec<Value>| {
        let (outputs, records, reports): (Vec<_>, _, _) =
            by_party.iter_mut().filter_map(Iterator::next).collect();
        let verdict = workload.verify(&inputs, &outputs)?;
        Ok(Run {
            inputs,
            outputs,
            records,
            reports,
            verdict,
        })
    };
    plans.into_iter().map(judge).collect()
}

fn over_loopback<T: Send>(
    parties: usize,
    play: impl Fn(&mut Mesh) -> Result<T> + Sync,
) -> Vec<Result<T>> {
    let play_and_close = |mut mesh: Mesh| {
        let party = mesh.party();
        let outcome = play(&mut mesh).with_context(|| format!("party {party}"))?;
        mesh.close()?;
        Ok(outcome)
    };
    mpcbed_transport::find("tcp")
        .and_then(|tcp| loopback::run(tcp, &json!({}), parties, play_and_close))
        .expect("the parties connect over the loopback interface")
}
