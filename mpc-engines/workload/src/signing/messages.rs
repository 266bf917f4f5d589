//! `ecdsa-sign`: one key signs seeded messages.

use std::fmt::Write;
use std::sync::Arc;

use anyhow::{Context, Result};
use der::Encode;
use der::asn1::UintRef;
use der::pem::{self, LineEnding};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;

use super::judge::uncompressed;
use super::{Documents, PublicKey, Reference, Signature, SigningTask, Subject};
use crate::bits::{Seeded, parse_seed};
use crate::{Artifact, WorkloadEntry, family, parameters};

pub(crate) const ENTRY: WorkloadEntry = WorkloadEntry {
    name: "ecdsa-sign",
    description: "The parties make one ECDSA key on P-256, and sign messages that all of them know.",
    family: family::SIGNING,
    parties: None,
    schema: parameters::schema::<Sign>,
    build: |given, parties| {
        let sign = parameters::parse::<Sign>(given)?;
        Ok(Arc::new(SigningTask::new(sign, parties)))
    },
};

/// Artifacts are stored with every run, so they hold a sample.
const LISTED_SIGNATURES: usize = 100;
/// What precedes a point of P-256 in a SubjectPublicKeyInfo (RFC 5480).
const KEY_INFO_PREFIX: &[u8] = b"\x30\x59\x30\x13\x06\x07\x2a\x86\x48\xce\x3d\x02\x01\
    \x06\x08\x2a\x86\x48\xce\x3d\x03\x01\x07\x03\x42\x00";

#[derive(Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
struct Sign {
    /// How many messages to sign, in one batch.
    #[schemars(range(min = 1, max = 100_000))]
    count: usize,
}

impl Default for Sign {
    fn default() -> Self {
        Self { count: 1 }
    }
}

impl Subject for Sign {
    fn keys(&self) -> usize {
        1
    }

    fn signatures(&self) -> usize {
        self.count
    }

    fn plan(&self, seed: u64, parties: usize) -> Vec<Value> {
        vec![Seeded::new(seed).seed_input(); parties]
    }

    fn documents(&self, input: &Value) -> Result<Box<dyn Documents>> {
        Ok(Box::new(Messages::new(input, self.count)?))
    }

    fn reference(&self, inputs: &[Value]) -> Result<Box<dyn Reference>> {
        let messages = Messages::new(&inputs[0], self.count).context("party 0's input")?;
        Ok(Box::new(messages))
    }
}

struct Messages {
    texts: Vec<Vec<u8>>,
    signers: Vec<usize>,
}

impl Messages {
    fn new(input: &Value, count: usize) -> Result<Self> {
        let seed = parse_seed(input)?;
        let text = |index| format!("message {index} of {seed:016x}").into_bytes();
        Ok(Self {
            texts: (0..count).map(text).collect(),
            signers: vec![0; count],
        })
    }
}

impl Documents for Messages {
    fn signers(&self) -> &[usize] {
        &self.signers
    }

    fn messages(&self, _: &[PublicKey]) -> Vec<Vec<u8>> {
        self.texts.clone()
    }
}

impl Reference for Messages {
    fn artifacts(&self, keys: &[PublicKey], signatures: &[Signature]) -> Result<Vec<Artifact>> {
        let key_info = [KEY_INFO_PREFIX, &uncompressed(&keys[0])].concat();
        let key = pem::encode_string("PUBLIC KEY", LineEnding::LF, &key_info)
            .map_err(der::Error::from)?;
        let mut table = String::from("message,signature\n");
        for (text, signature) in self.texts.iter().zip(signatures).take(LISTED_SIGNATURES) {
            let (r, s) = signature.split_at(32);
            let sequence = [UintRef::new(r)?, UintRef::new(s)?].to_der()?;
            writeln!(table, "{},{}", hex::encode(text), hex::encode(sequence))?;
        }
        Ok(vec![
            Artifact::new("public-key.pem", key),
            Artifact::new("signatures.csv", table),
        ])
    }
}
