//! Inputs go to the right parties, and only right outputs pass.

mod common;

use common::*;
use mpcbed_workload::{PingPong, Transfer, WORKLOADS, Workload};
use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{RngCore, SeedableRng};
use serde_json::{Value, json};

fn circuit_file(name: &str, text: &str) -> String {
    let path = format!("{}/{name}", env!("CARGO_TARGET_TMPDIR"));
    std::fs::write(&path, text).unwrap();
    path
}

#[test]
fn a_seed_fixes_the_inputs_and_another_changes_them() {
    // The first needs a file, and the others take nothing from the seed.
    let is_seeded = |name| !["circuit", "ecdsa-keygen", "dnssec-sign"].contains(&name);
    for entry in WORKLOADS.iter().filter(|entry| is_seeded(entry.name)) {
        let workload = entry.build(&json!({}), 2).unwrap();
        assert_eq!(workload.plan(7).len(), 2);
        assert_eq!(workload.plan(7), workload.plan(7), "{}", entry.name);
        assert_ne!(workload.plan(7), workload.plan(8), "{}", entry.name);
    }
}

#[test]
fn the_last_party_holds_further_values_and_further_parties_hold_none() {
    let file = circuit_file(
        "three-values.txt",
        "2 8\n3 1 2 3\n2 1 1\n2 1 0 1 6 AND\n2 1 2 5 7 XOR\n",
    );
    let parameters =
        json!({"file": file, "inputs": ["1", "3", "4"], "expected": "1 0", "batch": 2});
    let two = task("circuit", parameters.clone(), 2);
    assert_eq!([0, 1].map(|party| two.input_wires(party)), [0..1, 1..6]);
    assert_eq!(
        two.plan(0),
        [json!([["1"], ["1"]]), json!([["3", "4"], ["3", "4"]])]
    );
    assert_eq!(verified_output(&two, 0), json!([["1", "0"], ["1", "0"]]));

    let four = task("circuit", parameters, 4);
    assert_eq!(
        [0, 1, 2, 3].map(|party| four.input_wires(party)),
        [0..1, 1..3, 3..6, 6..6]
    );
    assert_eq!(four.plan(0)[3], json!([[], []]));
    assert_eq!(verified_output(&four, 0), verified_output(&two, 0));
}

#[test]
fn a_run_is_correct_only_if_it_has_outputs_and_all_are_right() {
    let task = task("add", json!({"bits": 8, "batch": 2}), 2);
    let inputs = [json!([["01"], ["f0"]]), json!([["02"], ["1a"]])];
    let right = json!([["03"], ["0a"]]);
    let complaint = |first: Value, second: Value| {
        let verdict = task.verify(&inputs, &[Some(first), Some(second)]).unwrap();
        assert!(verdict.verified && verdict.correct == verdict.detail.is_empty());
        verdict.detail
    };
    assert_eq!(complaint(Value::Null, right.clone()), "");
    assert_eq!(complaint(right.clone(), json!([["3"], ["0x0A"]])), "");
    assert_eq!(
        complaint(Value::Null, Value::Null),
        "no party gave an output"
    );
    assert_eq!(
        complaint(right.clone(), json!([["03"], ["0b"]])),
        "party 1 output 0b in instance 1, expected 0a"
    );
    for malformed in [
        json!("03"),
        json!([]),
        json!([["03"]]),
        json!([[3], [10]]),
        json!([["03"], []]),
        json!([["03"], ["10a"]]),
    ] {
        assert!(complaint(malformed, right.clone()).starts_with("party 0 gave a malformed output"));
    }
}

#[test]
fn malformed_inputs_are_an_error_and_no_verdict() {
    let task = task("add", json!({"bits": 8}), 2);
    let error = task
        .verify(&[json!([["01"]]), json!([["xy"]])], &[None, None])
        .unwrap_err();
    assert_eq!(
        error.to_string(),
        "party 1's input is malformed: [0][0] has 'x', which is not a hex digit"
    );
    for name in ["add", "transfer", "ping-pong"] {
        assert!(build(name, Value::Null, 2).verify(&[], &[]).is_err());
    }
}

#[test]
fn an_output_must_match_both_the_reference_and_what_the_spec_expects() {
    let task = task(
        "add",
        json!({"bits": 8, "inputs": ["1", "2"], "expected": "4"}),
        2,
    );
    let detail = |output: &str| {
        task.verify(&task.plan(0), &[None, Some(json!([[output]]))])
            .unwrap()
            .detail
    };
    assert_eq!(
        detail("03"),
        "party 1 output 03, as the reference does, but the spec expected 04"
    );
    assert_eq!(detail("04"), "party 1 output 04, expected 03");
}

#[test]
fn a_transfer_passes_only_with_every_byte_in_place() {
    for bytes in [0, 1, 65_536, 200_003] {
        let workload = build("transfer", json!({"bytes": bytes}), 2);
        let inputs = workload.plan(1);
        let payload = workload
            .downcast_ref::<Transfer>()
            .unwrap()
            .payload(&inputs[0])
            .unwrap();
        let passes = |received: &[u8]| {
            workload
                .verify(&inputs, &[None, Some(Transfer::output(received))])
                .unwrap()
                .correct
        };
        assert_eq!(payload.len(), bytes);
        assert!(passes(&payload));
        assert!(!passes(&[&payload[..], &[0]].concat()));
        if bytes > 0 {
            let mut damaged = payload.clone();
            damaged[bytes / 2] ^= 1;
            assert!(!passes(&damaged) && !passes(&payload[1..]));
        }
    }
}

#[test]
fn a_payload_is_the_documented_keystream() {
    let workload = build("transfer", json!({"bytes": 100}), 2);
    let payload = workload
        .downcast_ref::<Transfer>()
        .unwrap()
        .payload(&json!("0102000000000000"))
        .unwrap();
    let (mut key, mut keystream) = ([0; 32], [0; 100]);
    key[..2].copy_from_slice(&[1, 2]);
    ChaCha8Rng::from_seed(key).fill_bytes(&mut keystream);
    assert_eq!(payload, keystream);
}

#[test]
fn ping_pong_passes_only_if_every_message_arrived_intact() {
    for bytes in [1, 8, 21] {
        let workload = build("ping-pong", json!({"round_trips": 5, "bytes": bytes}), 2);
        let game = workload.downcast_ref::<PingPong>().unwrap();
        let inputs = workload.plan(1);
        let passes = |answerer_input: &Value, messages: usize, damaged: Option<usize>| {
            let mut players = [&inputs[1], answerer_input].map(|input| game.player(input).unwrap());
            let mut message = vec![0; game.bytes()];
            for turn in 0..messages {
                players[turn % 2].write(&mut message);
                message[bytes - 1] ^= u8::from(damaged == Some(turn));
                players[1 - turn % 2].read(&message);
            }
            workload
                .verify(&inputs, &[None, Some(players[0].output())])
                .unwrap()
                .correct
        };
        assert!(passes(&inputs[0], 10, None));
        assert!(!passes(&inputs[0], 8, None) && !passes(&inputs[1], 10, None));
        assert!((0..10).all(|turn| !passes(&inputs[0], 10, Some(turn))));
    }
}
