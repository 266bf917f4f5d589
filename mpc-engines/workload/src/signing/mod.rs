//! Workloads in which the parties make ECDSA keys on P-256, and sign with them.

pub(crate) mod dnssec;
mod judge;
pub(crate) mod keygen;
pub(crate) mod messages;

use anyhow::Result;
use serde_json::{Value, json};

use crate::verdict::ensure_one_per_party;
use crate::{Artifact, Verdict, Workload};

/// A point of P-256: x, then y, both big-endian.
pub type PublicKey = [u8; 64];
/// An ECDSA signature over SHA-256: r, then s, both big-endian.
pub type Signature = [u8; 64];

/// What one party is asked to sign in a run.
pub trait Documents {
    /// For each message, the index of the key that signs it. Known before the keys exist.
    fn signers(&self) -> &[usize];

    /// The bytes to sign, never a bare digest. Call it on the clock, once the keys exist.
    ///
    /// # Panics
    /// If there are fewer keys than [`SigningTask::keys`].
    fn messages(&self, keys: &[PublicKey]) -> Vec<Vec<u8>>;
}

/// The documents as the judge sees them.
trait Reference: Documents {
    /// The files that a correct run leaves.
    fn artifacts(&self, keys: &[PublicKey], signatures: &[Signature]) -> Result<Vec<Artifact>>;
}

/// What sets one signing workload apart.
trait Subject: Send + Sync {
    fn keys(&self) -> usize;
    fn signatures(&self) -> usize;
    fn plan(&self, seed: u64, parties: usize) -> Vec<Value>;
    fn documents(&self, input: &Value) -> Result<Box<dyn Documents>>;
    fn reference(&self, inputs: &[Value]) -> Result<Box<dyn Reference>>;
}

/// The parties make some keys, and then sign some messages with them.
pub struct SigningTask {
    subject: Box<dyn Subject>,
    parties: usize,
}

impl SigningTask {
    fn new(subject: impl Subject + 'static, parties: usize) -> Self {
        Self {
            subject: Box::new(subject),
            parties,
        }
    }

    /// How many keys a run makes.
    pub fn keys(&self) -> usize {
        self.subject.keys()
    }

    /// How many messages a run signs, which may be none.
    pub fn signatures(&self) -> usize {
        self.subject.signatures()
    }

    /// Reads one party's own input. Call it before the clock starts.
    pub fn documents(&self, input: &Value) -> Result<Box<dyn Documents>> {
        self.subject.documents(input)
    }

    /// A party's output. Call it after the clock stops.
    pub fn output(keys: &[PublicKey], signatures: &[Signature]) -> Value {
        let in_hex = |values: &[[u8; 64]]| Value::from_iter(values.iter().map(hex::encode));
        json!({"keys": in_hex(keys), "signatures": in_hex(signatures)})
    }
}

impl Workload for SigningTask {
    fn plan(&self, seed: u64) -> Vec<Value> {
        self.subject.plan(seed, self.parties)
    }

    fn verify(&self, inputs: &[Value], outputs: &[Option<Value>]) -> Result<Verdict> {
        ensure_one_per_party(self.parties, inputs, outputs)?;
        let reference = self.subject.reference(inputs)?;
        Ok(match judge::accept(self.keys(), &*reference, outputs) {
            Ok(output) => Verdict {
                artifacts: reference.artifacts(&output.keys, &output.signatures)?,
                ..Verdict::checked(None)
            },
            Err(fault) => Verdict::checked(Some(format!("{fault:#}"))),
        })
    }
}
