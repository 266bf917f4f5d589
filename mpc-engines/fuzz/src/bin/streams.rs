//! What a party reads from a stream: TCP's opening, framed messages, and every protocol's own.

#![no_main]

#[path = "../../../engine/src/registry.rs"]
mod registry;

use std::cell::RefCell;
use std::collections::HashMap;

use mpcbed_fuzz::{opening, replay};
use mpcbed_protocol::{Clock, Network, Party, SecurityModel, Session};
use serde_json::{Value, json};

/// Enough for any run below to finish.
const AMPLE_BYTES: usize = 1 << 20;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    match *bytes {
        [b't', ref rest @ ..] => opening::call_plain(rest),
        [b's', ref rest @ ..] => opening::call_secured(rest),
        [b'm', ref rest @ ..] => read_messages(rest),
        // A cold run's base OTs are slow, so they get one choice among many.
        [b'c', b'o', b'l', b'd', choice, padding, ref rest @ ..] => {
            Player::new(choice).run(rest, padding.into());
        }
        [b'w', choice, padding, ref rest @ ..] => WARM.with_borrow_mut(|players| {
            let player = players.entry(choice).or_insert_with(|| {
                let mut player = Player::new(choice);
                let ended_well = player.run(&[], AMPLE_BYTES / replay::POINT.len());
                assert!(ended_well || player.refuses_points);
                player
            });
            player.run(rest, padding.into());
        }),
        _ => {}
    }
});

thread_local! {
    /// Parties whose base OTs are done.
    static WARM: RefCell<HashMap<u8, Player>> = RefCell::default();
}

fn read_messages(bytes: &[u8]) {
    let mut mesh = replay::mesh(1, bytes.to_vec());
    let _ = mesh.channel(0).measure_rtt();
    while let Ok(message) = mesh.channel(0).receive_message() {
        assert!(message.len() < bytes.len());
    }
}

struct Player {
    index: usize,
    party: Box<dyn Party>,
    input: Value,
    /// Whether it checks more than that points are valid, once its base OTs are done.
    refuses_points: bool,
}

impl Player {
    /// The bits of `choice` pick the party, the protocol and its parameters, and the workload.
    fn new(choice: u8) -> Self {
        let choice = usize::from(choice);
        let (index, variant) = (choice % 2, choice / 2 % 4);
        // Threshold ECDSA begins with a hash, which no fuzzer gets past.
        let signing = mpcbed_workload::find("ecdsa-sign").unwrap();
        let protocols = registry::PROTOCOLS.iter();
        let protocols = protocols.filter(|it| it.name == "plain" || !it.runs(signing));
        let protocol = protocols.cycle().nth(choice / 8).unwrap();
        let is_ot = protocol.name.starts_with("ot-");
        let (name, parameters) = match (protocol.name, variant) {
            ("plain", 0) => ("transfer", json!({"bytes": 100})),
            ("plain", 1) => ("ping-pong", json!({"round_trips": 3, "bytes": 9})),
            ("plain", 2) | ("aby", _) => ("biometric", json!({"n": 2, "dimensions": 1, "bits": 8})),
            (_, 0 | 1) if is_ot => ("ot", json!({"count": 3})),
            _ if is_ot => ("ot", json!({"count": 70, "flavour": "random"})),
            (_, 0 | 1) => ("add", json!({"bits": 3})),
            _ => ("multiply", json!({"bits": 2, "batch": 3})),
        };
        let workload = mpcbed_workload::find(name).unwrap();
        let workload = workload.build(&parameters, 2).unwrap();
        let parameters = match protocol.name {
            "plain" | "gmw" => json!({}),
            "aby" => json!({"plan": (["y", "b", "ya", "ba"][variant])}),
            _ if is_ot => json!({"window": ([2, 100][variant % 2])}),
            _ if protocol.security_model == SecurityModel::Malicious => {
                json!({"statistical_security": 2})
            }
            _ => json!({"tables": (["streamed", "stored"][variant % 2])}),
        };
        let reads_marks = index == 1 && parameters["tables"] == "streamed";
        let mut party = protocol
            .build(&parameters, workload.clone(), index, 2)
            .unwrap();
        let (network, mut mesh) = (
            Network::new(vec![], "tcp", false),
            replay::mesh(index, vec![]),
        );
        network.introduce(&mut *party, &mut mesh).unwrap();
        Self {
            index,
            input: workload.plan(0).swap_remove(index),
            refuses_points: reads_marks || protocol.security_model == SecurityModel::Malicious,
            party,
        }
    }

    /// The peer sends `bytes` and then valid points. Returns whether the run ended well.
    fn run(&mut self, bytes: &[u8], points: usize) -> bool {
        let sent = [bytes, &replay::POINT.repeat(points)].concat();
        let mut mesh = replay::mesh(self.index, sent);
        self.party.prepare(&self.input).unwrap();
        let mut session = Session::new(&mut mesh, Clock::start(), None);
        let outcome = self.party.run(&mut session).and_then(|()| session.finish());
        self.party.take_output();
        outcome.is_ok()
    }
}
