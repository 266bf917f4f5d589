//! What every protocol in the catalog must do.

use std::fs;
use std::path::Path;

use serde_json::{Map, Value, json};

use crate::testbed::*;

/// Bristol Fashion for `[a0 AND b0, NOT (a1 XOR b1)]`.
const SMALL_CIRCUIT: &str = "3 7\n2 2 2\n1 2\n\n2 1 1 3 4 XOR\n2 1 0 2 5 AND\n1 1 4 6 INV\n";

/// Parameters that make any workload small: 3 for every count, or the least that it allows.
fn small_instance(workload: &Value) -> Value {
    let mut parameters = Map::new();
    for (name, property) in workload["parameters"]["properties"].as_object().unwrap() {
        // The size of a generated zone is optional, since a file can take its place.
        if property["type"] == "integer" || name == "records" {
            parameters.insert(
                name.clone(),
                property["minimum"].as_u64().max(Some(3)).into(),
            );
        } else if property["format"] == "circuit-file" {
            let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join("small circuit.txt");
            fs::write(&path, SMALL_CIRCUIT).unwrap();
            parameters.insert(name.clone(), json!(path));
        }
    }
    parameters.into()
}

fn name(offer: &Value) -> &str {
    offer["name"].as_str().unwrap()
}

/// A protocol that repeats its work for security does so as seldom as it allows.
fn cheaply(protocol: &Value, workload: &str, parameters: Value, parties: u64) -> Value {
    let mut trial = combination(name(protocol), workload, parameters, parties);
    for key in ["statistical_security", "circuits"] {
        if let Some(property) = protocol["parameters"]["properties"].get(key) {
            trial["protocol"]["parameters"][key] = property["minimum"].clone();
        }
    }
    trial
}

/// Each protocol with its fewest parties, and with three and five if it can have more.
fn with_parties(protocols: &[Value]) -> impl Iterator<Item = (&Value, u64)> {
    protocols.iter().flat_map(|protocol| {
        let [least, most] = ["min_parties", "max_parties"].map(|key| number(&protocol[key]));
        let more = [3, 5]
            .into_iter()
            .filter(move |&it| least < it && it <= most);
        [least]
            .into_iter()
            .chain(more)
            .map(move |it| (protocol, it))
    })
}

#[test]
fn every_malicious_protocol_runs_every_workload_that_it_declares() {
    run_every_declared_workload(is_malicious);
}

#[test]
fn every_other_protocol_runs_every_workload_that_it_declares() {
    run_every_declared_workload(|protocol| !is_malicious(protocol));
}

fn is_malicious(protocol: &Value) -> bool {
    protocol["security_model"] == "malicious"
}

fn run_every_declared_workload(is_chosen: fn(&Value) -> bool) {
    let catalog = describe();
    let mut protocols = list(&catalog["protocols"]).to_vec();
    protocols.retain(is_chosen);
    assert!(!protocols.is_empty());
    let mut check = Engine::spawn("check");
    for (protocol, parties) in with_parties(&protocols) {
        for workload in list(&catalog["workloads"]) {
            // Cut-and-choose pays in public-key work for every input bit, and these have hundreds.
            let is_slow = protocol["parameters"]["properties"]["circuits"].is_object()
                && ["aes128", "sha1", "sha256"].contains(&name(workload));
            let instance = if is_slow {
                json!({})
            } else {
                small_instance(workload)
            };
            let trial = cheaply(protocol, name(workload), instance, parties);
            let reply = check.ask(&trial);
            let declared = list(&protocol["workloads"]).contains(&workload["name"])
                && reply["reason"] != format!("{} needs exactly 2 parties", name(workload));
            assert_eq!(reply["ok"], declared, "{reply} for {trial}");
            if !declared {
                continue;
            }
            // Base OTs among many parties are slow, so those take one setting each.
            let settings: &[bool] = match parties {
                3 => &[true],
                5 => &[false],
                _ if is_slow => &[false],
                _ => &[false, true],
            };
            for barriers in settings {
                let mut trial = Trial::connect(&with(&trial, json!({"barriers": barriers})));
                let cold_bytes: u64 = traffic(&trial.run(1), "send").values().sum();
                if let Some(estimate) = reply["estimate"]["payload_bytes"].as_u64() {
                    assert!(
                        estimate.abs_diff(cold_bytes) <= cold_bytes / 10,
                        "{cold_bytes}: {reply}"
                    );
                }
                trial.run(2);
                trial.finish();
            }
        }
    }
}

/// Runs it cold and warm over each transport.
fn run_over_every_transport(catalog: &Value, trial: &Value) {
    let lan = |from: u64, to: u64| {
        let path = json!({"rtt_ns": 500_000, "loss_percent": 0, "bandwidth_mbit": 1000});
        with(&path, json!({"from": from, "to": to}))
    };
    let parties = number(&trial["parties"]);
    let pairs = (0..parties).flat_map(|from| (0..parties).map(move |to| (from, to)));
    let paths = Vec::from_iter(
        pairs
            .filter(|(from, to)| from != to)
            .map(|(from, to)| lan(from, to)),
    );
    for transport in list(&catalog["transports"]) {
        let over = json!({
            "transport": {"name": name(transport)},
            "paths": paths,
            "secrets": vec!["5a".repeat(32); parties as usize],
        });
        let mut trial = Trial::connect(&with(trial, over));
        trial.run(1);
        trial.run(2);
        trial.finish();
    }
}

fn protocols_for(catalog: &Value, workload: &str) -> Vec<Value> {
    let runs = |protocol: &&Value| list(&protocol["workloads"]).contains(&json!(workload));
    Vec::from_iter(list(&catalog["protocols"]).iter().filter(runs).cloned())
}

#[test]
fn every_protocol_for_oblivious_transfer_runs_over_every_transport() {
    let catalog = describe();
    let protocols = protocols_for(&catalog, "ot");
    assert!(!protocols.is_empty());
    for protocol in &protocols {
        let count = if name(protocol).starts_with("ot-base") {
            40
        } else {
            9000
        };
        let trial = combination(name(protocol), "ot", json!({"count": count}), 2);
        run_over_every_transport(&catalog, &trial);
    }
}

#[test]
fn every_malicious_protocol_for_circuits_runs_over_every_transport() {
    let catalog = describe();
    let mut protocols = protocols_for(&catalog, "random");
    protocols.retain(is_malicious);
    assert!(!protocols.is_empty());
    // Enough to fill the sockets where both parties send at once.
    let circuit = json!({"and_gates": 10_000, "xor_gates": 0, "width": 4});
    for protocol in &protocols {
        run_over_every_transport(&catalog, &cheaply(protocol, "random", circuit.clone(), 2));
    }
}

#[test]
fn every_protocol_for_signing_runs_over_every_transport() {
    let catalog = describe();
    let protocols = protocols_for(&catalog, "ecdsa-sign");
    assert!(!protocols.is_empty());
    for protocol in &protocols {
        let trial = combination(name(protocol), "ecdsa-sign", json!({"count": 3}), 3);
        run_over_every_transport(&catalog, &trial);
    }
}

#[test]
fn every_protocol_for_circuits_gets_the_public_vectors_right() {
    const KEY: &str = "000102030405060708090a0b0c0d0e0f";
    const PLAINTEXT: &str = "00112233445566778899aabbccddeeff";
    const CIPHERTEXT: &str = "69c4e0d86a7b0430d8cdb78070b4c55a";
    const STATE: &str = "6a09e667bb67ae853c6ef372a54ff53a510e527f9b05688c1f83d9ab5be0cd19";
    const DIGEST: &str = "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad";

    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared/circuits");
    if !folder.is_dir() {
        return println!("skipped: the public circuits are not in ../shared/circuits");
    }
    let block = &format!("61626380{:0>120}", "18");
    let vectors: [(&str, bool, &[&str], &str); 9] = [
        ("aes_128.txt", false, &[KEY, PLAINTEXT], CIPHERTEXT),
        ("sha256.txt", false, &[block, STATE], DIGEST),
        (
            "adder64.txt",
            false,
            &["0123456789abcdef", "fedcba9876543219"],
            "0000000000000008",
        ),
        (
            "neg64.txt",
            false,
            &["0123456789abcdef"],
            "fedcba9876543211",
        ),
        (
            "old_AES-non-expanded.txt",
            true,
            &[PLAINTEXT, KEY],
            CIPHERTEXT,
        ),
        ("old_sha-256.txt", true, &[block], DIGEST),
        (
            "old_adder_32bit.txt",
            false,
            &["89abcdef", "fedcba98"],
            "188888887",
        ),
        ("scapi_NigelAes.txt", true, &[KEY, PLAINTEXT], CIPHERTEXT),
        (
            "scapi_NigelAdd32.txt",
            false,
            &["89abcdef", "fedcba98"],
            "188888887",
        ),
    ];
    let catalog = describe();
    let protocols = protocols_for(&catalog, "circuit");
    assert!(!protocols.is_empty());
    for (protocol, parties) in with_parties(&protocols) {
        for (file, msb_first, inputs, expected) in vectors {
            let parameters = json!({
                "file": folder.join(file),
                "msb_first": msb_first,
                "inputs": inputs,
                "expected": expected,
            });
            let mut trial = Trial::connect(&cheaply(protocol, "circuit", parameters, parties));
            let results = trial.run(1);
            let output = &results.last().unwrap()["output"];
            assert_eq!(
                *output,
                json!([[expected]]),
                "{file} under {}",
                name(protocol)
            );
            trial.finish();
        }
    }
}
