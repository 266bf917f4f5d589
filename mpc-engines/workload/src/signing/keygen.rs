//! `ecdsa-keygen`: keys, and nothing to sign.

use std::sync::Arc;

use anyhow::Result;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;

use super::{Documents, PublicKey, Reference, Signature, SigningTask, Subject};
use crate::{Artifact, WorkloadEntry, family, parameters};

pub(crate) const ENTRY: WorkloadEntry = WorkloadEntry {
    name: "ecdsa-keygen",
    description: "The parties make ECDSA keys on P-256, and output the public keys.",
    family: family::SIGNING,
    parties: None,
    schema: parameters::schema::<Keygen>,
    build: |given, parties| {
        let keygen = parameters::parse::<Keygen>(given)?;
        Ok(Arc::new(SigningTask::new(keygen, parties)))
    },
};

#[derive(Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
struct Keygen {
    /// How many keys to make, in one batch.
    #[schemars(range(min = 1, max = 100_000))]
    count: usize,
}

impl Default for Keygen {
    fn default() -> Self {
        Self { count: 1 }
    }
}

impl Subject for Keygen {
    fn keys(&self) -> usize {
        self.count
    }

    fn signatures(&self) -> usize {
        0
    }

    fn plan(&self, _: u64, parties: usize) -> Vec<Value> {
        vec![Value::Null; parties]
    }

    fn documents(&self, _: &Value) -> Result<Box<dyn Documents>> {
        Ok(Box::new(Nothing))
    }

    fn reference(&self, _: &[Value]) -> Result<Box<dyn Reference>> {
        Ok(Box::new(Nothing))
    }
}

struct Nothing;

impl Documents for Nothing {
    fn signers(&self) -> &[usize] {
        &[]
    }

    fn messages(&self, _: &[PublicKey]) -> Vec<Vec<u8>> {
        Vec::new()
    }
}

impl Reference for Nothing {
    fn artifacts(&self, _: &[PublicKey], _: &[Signature]) -> Result<Vec<Artifact>> {
        Ok(Vec::new())
    }
}
