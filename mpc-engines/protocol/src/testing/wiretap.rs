//! Stands between the parties, to hear all that they send or to alter it.

use std::collections::HashSet;
use std::io::{self, Read, Write};
use std::net::{Ipv4Addr, Shutdown, TcpListener, TcpStream};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Barrier};
use std::thread;

use anyhow::Result;
use mpcbed_transport::{Clock, Listener, Mesh, loopback};
use mpcbed_workload::Workload;
use serde_json::{Value, json};

use crate::{Entry, Network, Session};

/// Too long to repeat by chance.
const WINDOW_BYTES: usize = 16;

/// Runs a protocol twice on one connection with the same inputs. Returns how many runs of 16 bytes
/// went more than once from one party to another. Where all that is sent is freshly masked, there are none.
pub fn repeats_on_the_wire(
    protocol: &Entry,
    parameters: &Value,
    workload: Arc<dyn Workload>,
    parties: usize,
) -> Result<usize> {
    let inputs = workload.plan(0);
    let tapped = through_relays(parties, None, |mesh| {
        let mut party = protocol.build(parameters, workload.clone(), mesh.party(), parties)?;
        Network::new(Vec::new(), "tcp", false).introduce(&mut *party, mesh)?;
        for _ in 0..2 {
            party.prepare(&inputs[mesh.party()])?;
            let mut session = Session::new(mesh, Clock::start(), None);
            party.run(&mut session)?;
            session.finish()?;
        }
        Ok(())
    })?;
    tapped.outcomes.into_iter().collect::<Result<()>>()?;
    let repeats = tapped.heard.iter().map(|stream| {
        let windows = stream.windows(WINDOW_BYTES);
        windows.len() - HashSet::<&[u8]>::from_iter(windows).len()
    });
    Ok(repeats.sum())
}

/// As [`run_parties`](super::run_parties), but one peer gets the byte at `offset` of what party 0
/// sends it with the lowest bit flipped.
pub fn run_parties_with_a_flipped_bit<T: Send>(
    parties: usize,
    offset: usize,
    play: impl Fn(&mut Session<'_>) -> Result<T> + Sync,
) -> Vec<Result<T>> {
    let tapped = through_relays(parties, Some(offset), |mesh| {
        let mut session = Session::new(mesh, Clock::start(), None);
        let outcome = play(&mut session)?;
        session.finish()?;
        Ok(outcome)
    });
    tapped.expect("the parties connect").outcomes
}

struct Tapped<T> {
    outcomes: Vec<Result<T>>,
    /// What went each way between each pair, once all were connected.
    heard: Vec<Vec<u8>>,
}

fn through_relays<T: Send>(
    parties: usize,
    mut flip: Option<usize>,
    play: impl Fn(&mut Mesh) -> Result<T> + Sync,
) -> Result<Tapped<T>> {
    let (listeners, addresses) =
        loopback::listen(mpcbed_transport::find("tcp")?, &json!({}), parties)?;
    let taps = (0..parties).map(|_| TcpListener::bind((Ipv4Addr::LOCALHOST, 0)));
    let taps = taps.collect::<io::Result<Vec<_>>>()?;
    let tapped = taps
        .iter()
        .map(TcpListener::local_addr)
        .collect::<io::Result<Vec<_>>>()?;
    let (connected, has_begun) = (Barrier::new(parties), &AtomicBool::new(false));
    let play = &|listener: Listener| -> Result<T> {
        let mesh = listener.connect(&tapped);
        connected.wait();
        has_begun.store(true, Ordering::SeqCst);
        let mut mesh = mesh?;
        let outcome = play(&mut mesh)?;
        mesh.close()?;
        Ok(outcome)
    };

    thread::scope(|scope| {
        let players = Vec::from_iter(listeners.into_iter().map(|it| scope.spawn(|| play(it))));
        let mut relays = Vec::new();
        for (party, tap) in taps.iter().enumerate() {
            // A party is called by those after it.
            for _ in party + 1..parties {
                let (caller, called) = (tap.accept()?.0, TcpStream::connect(addresses[party])?);
                for ends in [(called.try_clone()?, caller.try_clone()?), (caller, called)] {
                    ends.1.set_nodelay(true)?;
                    let flip = flip.take();
                    relays.push(scope.spawn(move || relay(ends, has_begun, flip)));
                }
            }
        }
        let outcomes = players.into_iter().map(|it| it.join());
        let heard = relays.into_iter().map(|it| it.join());
        Ok(Tapped {
            outcomes: outcomes.map(|it| it.expect("a party panicked")).collect(),
            heard: heard.map(|it| it.expect("a relay panicked")).collect(),
        })
    })
}

/// Goes on until the sender hangs up, however it does, and whether or not the other end has left.
fn relay(
    (mut from, mut to): (TcpStream, TcpStream),
    has_begun: &AtomicBool,
    flip: Option<usize>,
) -> Vec<u8> {
    let (mut heard, mut buffer) = (Vec::new(), [0; 1 << 14]);
    while let Ok(count @ 1..) = from.read(&mut buffer) {
        let bytes = &mut buffer[..count];
        if has_begun.load(Ordering::SeqCst) {
            let place = flip.and_then(|offset| offset.checked_sub(heard.len()));
            if let Some(byte) = place.and_then(|place| bytes.get_mut(place)) {
                *byte ^= 1;
            }
            heard.extend_from_slice(bytes);
        }
        let _ = to.write_all(bytes);
    }
    let _ = to.shutdown(Shutdown::Write);
    heard
}
