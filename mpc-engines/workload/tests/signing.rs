//! The judge of keys and signatures refuses each kind of wrong output, and operators bad inputs.

mod common;

use std::any::Any;
use std::sync::Arc;

use common::*;
use mpcbed_workload::{SigningTask, Workload};
use ring::rand::SystemRandom;
use ring::signature::{ECDSA_P256_SHA256_FIXED_SIGNING as ALGORITHM, EcdsaKeyPair, KeyPair};
use serde_json::{Value, json};

const DAY: i64 = 86_400;

fn signing(name: &str, parameters: Value) -> Arc<SigningTask> {
    (build(name, parameters, 3) as Arc<dyn Any + Send + Sync>)
        .downcast()
        .unwrap()
}

/// A right output for that input, under new keys.
fn sign(task: &SigningTask, input: &Value) -> Value {
    let random = SystemRandom::new();
    let pairs = Vec::from_iter((0..task.keys()).map(|_| {
        let document = EcdsaKeyPair::generate_pkcs8(&ALGORITHM, &random).unwrap();
        EcdsaKeyPair::from_pkcs8(&ALGORITHM, document.as_ref(), &random).unwrap()
    }));
    let key = |pair: &EcdsaKeyPair| pair.public_key().as_ref()[1..].try_into().unwrap();
    let keys = Vec::from_iter(pairs.iter().map(key));
    let documents = task.documents(input).unwrap();
    let signed = documents.signers().iter().zip(documents.messages(&keys));
    let signatures = Vec::from_iter(signed.map(|(&signer, message)| {
        pairs[signer]
            .sign(&random, &message)
            .unwrap()
            .as_ref()
            .try_into()
            .unwrap()
    }));
    assert_eq!(signatures.len(), task.signatures());
    SigningTask::output(&keys, &signatures)
}

#[track_caller]
fn assert_wrong(task: &SigningTask, outputs: [Option<&Value>; 3], cause: &str) {
    let outputs = outputs.map(Option::<&Value>::cloned);
    let verdict = task.verify(&task.plan(1), &outputs).unwrap();
    assert!(
        !verdict.correct && verdict.detail.contains(cause),
        "{verdict:?}"
    );
    assert!(json!(verdict).get("artifacts").is_none());
}

#[test]
fn a_right_output_passes_and_leaves_its_artifacts() {
    for (name, parameters, artifacts) in [
        ("ecdsa-keygen", json!({"count": 3}), &[][..]),
        (
            "ecdsa-sign",
            json!({"count": 3}),
            &["public-key.pem", "signatures.csv"],
        ),
        (
            "dnssec-sign",
            json!({"records": 12}),
            &["signed.zone", "ds.txt"],
        ),
    ] {
        let task = signing(name, parameters);
        let inputs = task.plan(1);
        let output = Some(sign(&task, &inputs[2]));
        let verdict = task
            .verify(&inputs, &[output.clone(), None, output])
            .unwrap();
        assert!(verdict.correct && verdict.verified, "{verdict:?}");
        assert_eq!(
            Vec::from_iter(verdict.artifacts.iter().map(|it| it.name)),
            artifacts
        );
    }
}

#[test]
fn each_kind_of_wrong_output_is_refused() {
    let task = signing("ecdsa-sign", json!({"count": 2}));
    let [right, other] = [(); 2].map(|()| sign(&task, &task.plan(1)[0]));
    let [first, second] = [0, 1].map(|it| right["signatures"][it].as_str().unwrap());
    let same_r = format!("{}{}", &first[..64], &second[64..]);
    let zero_s = format!("{:0<128}", &second[..64]);
    for (field, value, cause) in [
        ("keys", json!(null), "party 1 output no list of keys"),
        ("keys", json!([]), "output 0 keys, expected 1"),
        (
            "keys",
            json!([7]),
            "output 7 as keys[0], expected 128 hex digits",
        ),
        (
            "keys",
            other["keys"].clone(),
            "signatures[0], which does not verify",
        ),
        (
            "signatures",
            json!([first]),
            "output 1 signatures, expected 2",
        ),
        (
            "signatures",
            json!([first, second, first]),
            "output 3 signatures",
        ),
        (
            "signatures",
            json!([first, second[2..]]),
            "as signatures[1], expected 128 hex",
        ),
        (
            "signatures",
            json!([first, "x".repeat(128)]),
            "as signatures[1], expected 128 hex",
        ),
        (
            "signatures",
            json!([second, first]),
            "signatures[0], which does not verify",
        ),
        (
            "signatures",
            json!([first, zero_s]),
            "signatures[1], which does not verify",
        ),
        ("signatures", json!([first, same_r]), "a nonce was reused"),
    ] {
        let mut output = right.clone();
        output[field] = value;
        assert_wrong(&task, [None, Some(&output), None], cause);
    }
    assert_wrong(
        &task,
        [None, Some(&Value::Null), None],
        "no party gave an output",
    );
    assert_wrong(
        &task,
        [Some(&right), Some(&json!("x")), None],
        "party 1 output no list",
    );
    assert_wrong(
        &task,
        [Some(&right), None, Some(&other)],
        "party 2 output other keys or signatures than party 0",
    );
    let of_another_seed = sign(&task, &task.plan(2)[0]);
    assert_wrong(&task, [Some(&of_another_seed); 3], "does not verify");
}

#[test]
fn keys_must_be_distinct_points() {
    const PRIME: &str = "ffffffff00000001000000000000000000000000ffffffffffffffffffffffff";
    const ROOT_OF_B: &str = "66485c780e2f83d72433bd5d84a06bb6541c2af31dae871728bf856a174f93f4";
    let task = signing("ecdsa-keygen", json!({"count": 2}));
    let point = format!("{ROOT_OF_B:0>128}");
    for (key, cause) in [
        (point.clone(), "the same key as keys[0] and keys[1]"),
        ("0".repeat(128), "keys[1], which is not a point"),
        (point.replacen('0', "1", 1), "keys[1], which is not a point"),
        (
            format!("{PRIME}{ROOT_OF_B}"),
            "keys[1], which is not a point",
        ),
    ] {
        let output = json!({"keys": [point, key], "signatures": []});
        assert_wrong(&task, [Some(&output); 3], cause);
    }
}

#[test]
fn a_zone_is_judged_by_the_true_copy_and_the_right_keys() {
    let task = signing("dnssec-sign", json!({"records": 3, "differing_party": 0}));
    let inputs = task.plan(1);
    assert!(inputs[0] != inputs[1] && inputs[1] == inputs[2]);
    let messages = |party: usize| {
        task.documents(&inputs[party])
            .unwrap()
            .messages(&[[1; 64]; 2])
    };
    assert!(messages(0)[0] != messages(1)[0] && messages(0)[1..] == messages(1)[1..]);
    assert_wrong(
        &task,
        [Some(&sign(&task, &inputs[0])); 3],
        "signatures[0], which does not",
    );

    let mut output = sign(&task, &inputs[1]);
    assert!(
        task.verify(&inputs, &vec![Some(output.clone()); 3])
            .unwrap()
            .correct
    );
    output["keys"].as_array_mut().unwrap().reverse();
    assert_wrong(&task, [Some(&output); 3], "does not verify");
}

#[test]
fn an_operator_holds_its_input_to_its_own_clock_and_to_the_workload() {
    let task = signing("dnssec-sign", json!({"records": 1, "valid_days": 7}));
    let right = &task.plan(1)[0];
    let shifted = |field: &str, days: i64| json!(right[field].as_i64().unwrap() + days * DAY);
    for (field, value, cause) in [
        ("inception", shifted("inception", 3), "are not valid yet"),
        ("inception", shifted("inception", -2), "are backdated"),
        ("expiration", shifted("expiration", -8), "have expired"),
        (
            "expiration",
            shifted("expiration", 3),
            "last longer than valid_days, which is 7",
        ),
        ("expiration", json!("soon"), "malformed input"),
        (
            "zone",
            json!("$INCLUDE x"),
            "copy of the zone: line 1: $INCLUDE",
        ),
    ] {
        let mut input = right.clone();
        input[field] = value;
        let error = format!("{:#}", task.documents(&input).err().expect(cause));
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn parameters_that_give_no_zone_are_refused() {
    let long_origin = vec!["a".repeat(61); 4].join(".");
    for (parameters, start) in [
        (json!({"records": 100, "file": "x"}), "give either records"),
        (json!({"records": 0}), "records must be at least 1"),
        (json!({"file": "absent.zone"}), "absent.zone: No such file"),
        (
            json!({"file": "Cargo.toml"}),
            "Cargo.toml: line 1: the record has no type",
        ),
        (json!({"origin": "a b"}), "origin must be a domain name"),
        (json!({"origin": long_origin}), "origin is too long"),
        (
            json!({"differing_party": 3}),
            "differing_party must be at most 2",
        ),
    ] {
        let message = refusal("dnssec-sign", parameters, 3);
        assert!(message.starts_with(start), "{message}");
    }
}
