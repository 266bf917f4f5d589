//! Checks keys and signatures, with no code that a threshold protocol uses.

use std::collections::HashMap;
use std::sync::LazyLock;

use anyhow::{Context, Result, anyhow, bail, ensure};
use num_bigint::BigUint;
use ring::signature::{ECDSA_P256_SHA256_FIXED, UnparsedPublicKey};
use serde_json::Value;

use super::{Documents, PublicKey, Signature};
use crate::verdict::excerpt;

#[derive(PartialEq)]
pub(super) struct Output {
    pub keys: Vec<PublicKey>,
    pub signatures: Vec<Signature>,
}

/// The output on which the parties agree, if it is right. The error says what is wrong.
pub(super) fn accept(
    keys: usize,
    documents: &dyn Documents,
    outputs: &[Option<Value>],
) -> Result<Output> {
    let mut first = None;
    for (party, output) in outputs.iter().enumerate() {
        let Some(output) = output.as_ref().filter(|output| !output.is_null()) else {
            continue;
        };
        let of_party = |fault| anyhow!("party {party} {fault}");
        let output = Output {
            keys: values(output, "keys", keys).map_err(of_party)?,
            signatures: values(output, "signatures", documents.signers().len())
                .map_err(of_party)?,
        };
        match &first {
            None => {
                check(&output, documents).map_err(of_party)?;
                first = Some((party, output));
            }
            Some((other, agreed)) => ensure!(
                output == *agreed,
                "party {party} output other keys or signatures than party {other}"
            ),
        }
    }
    Ok(first.context("no party gave an output")?.1)
}

fn values(output: &Value, name: &str, count: usize) -> Result<Vec<[u8; 64]>> {
    let Some(list) = output[name].as_array() else {
        bail!("output no list of {name}")
    };
    ensure!(
        list.len() == count,
        "output {} {name}, expected {count}",
        list.len()
    );
    let decode = |(index, value): (usize, &Value)| {
        let bytes = value.as_str().and_then(|it| hex::decode(it).ok());
        bytes.and_then(|it| it.try_into().ok()).with_context(|| {
            let value = excerpt(&value.to_string());
            format!("output {value} as {name}[{index}], expected 128 hex digits")
        })
    };
    list.iter().enumerate().map(decode).collect()
}

fn check(Output { keys, signatures }: &Output, documents: &dyn Documents) -> Result<()> {
    if let Some(index) = keys.iter().position(|key| !is_on_curve(key)) {
        bail!("output keys[{index}], which is not a point of P-256");
    }
    if let Some([a, b]) = repeated(keys.iter().map(|key| &key[..])) {
        bail!("output the same key as keys[{a}] and keys[{b}]");
    }
    if let Some([a, b]) = repeated(signatures.iter().map(|signature| &signature[..32])) {
        bail!("output the same r in signatures[{a}] and signatures[{b}], so a nonce was reused");
    }
    let signed = documents.signers().iter().zip(documents.messages(keys));
    for (index, ((&signer, message), signature)) in signed.zip(signatures).enumerate() {
        let key = UnparsedPublicKey::new(&ECDSA_P256_SHA256_FIXED, uncompressed(&keys[signer]));
        ensure!(
            key.verify(&message, signature).is_ok(),
            "output signatures[{index}], which does not verify under keys[{signer}]"
        );
    }
    Ok(())
}

/// The key as SEC 1 encodes it.
pub(super) fn uncompressed(key: &PublicKey) -> Vec<u8> {
    [&[4], &key[..]].concat()
}

/// The places of the first value that occurs twice.
fn repeated<'a>(values: impl Iterator<Item = &'a [u8]>) -> Option<[usize; 2]> {
    let mut places = HashMap::new();
    values
        .enumerate()
        .find_map(|(place, value)| Some([places.insert(value, place)?, place]))
}

/// Whether y² = x³ − 3x + b. `ring` checks a point only as part of a far dearer operation.
fn is_on_curve(key: &PublicKey) -> bool {
    static PRIME_AND_B: LazyLock<[BigUint; 2]> = LazyLock::new(|| {
        [
            b"ffffffff00000001000000000000000000000000ffffffffffffffffffffffff",
            b"5ac635d8aa3a93e7b3ebbd55769886bc651d06b0cc53b0f63bce3c3e27d2604b",
        ]
        .map(|digits| BigUint::parse_bytes(digits, 16).expect("the constants are hex"))
    });
    let [prime, b] = &*PRIME_AND_B;
    let [x, y] = &[&key[..32], &key[32..]].map(BigUint::from_bytes_be);
    x < prime && y < prime && (y * y + x * 3u8) % prime == (x * x * x + b) % prime
}
