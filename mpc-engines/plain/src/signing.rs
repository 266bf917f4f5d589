//! The last party makes the keys and signs, alone. Nothing is sent.

use std::sync::Arc;

use anyhow::{Context, Result, anyhow};
use mpcbed_protocol::{Network, Party, PhaseKind, Report, Session, Yield};
use mpcbed_workload::{Documents, PublicKey, Signature, SigningTask};
use ring::agreement;
use ring::rand::SystemRandom;
use ring::signature::{ECDSA_P256_SHA256_FIXED_SIGNING as ALGORITHM, EcdsaKeyPair, KeyPair};
use serde_json::Value;

const KEYGEN: &str = "keygen";
const SIGN: &str = "sign";

pub(crate) struct Side {
    task: Arc<SigningTask>,
    /// The signer's, from `prepare` on.
    documents: Option<Box<dyn Documents>>,
    is_signer: bool,
    keys: Vec<PublicKey>,
    signatures: Vec<Signature>,
}

impl Side {
    pub fn new(task: Arc<SigningTask>, party: usize, parties: usize) -> Self {
        Self {
            task,
            documents: None,
            is_signer: party == parties - 1,
            keys: Vec::new(),
            signatures: Vec::new(),
        }
    }
}

impl Party for Side {
    fn plan(&mut self, _: &mut Session<'_>, _: &Network) -> Result<Report> {
        Ok(Report::yielding(vec![match self.task.signatures() {
            0 => Yield::new("keys", self.task.keys(), &[KEYGEN]),
            count => Yield::new("signatures", count, &[SIGN]),
        }]))
    }

    fn prepare(&mut self, input: &Value) -> Result<()> {
        self.keys.clear();
        self.signatures.clear();
        if self.is_signer {
            self.documents = Some(self.task.documents(input)?);
        }
        Ok(())
    }

    fn run(&mut self, session: &mut Session<'_>) -> Result<()> {
        let random = SystemRandom::new();
        let keys = if self.is_signer { self.task.keys() } else { 0 };
        if self.task.signatures() == 0 {
            session.phase(KEYGEN, PhaseKind::Online)?;
            for _ in 0..keys {
                let key = generate_alone(&random).context("cannot make a key")?;
                self.keys.push(key.as_ref()[1..].try_into()?);
            }
            return Ok(());
        }

        session.phase(KEYGEN, PhaseKind::Setup)?;
        let mut pairs = Vec::new();
        for _ in 0..keys {
            let pair = generate(&random).context("cannot make a key")?;
            self.keys.push(pair.public_key().as_ref()[1..].try_into()?);
            pairs.push(pair);
        }

        session.phase(SIGN, PhaseKind::Online)?;
        if let Some(documents) = &self.documents {
            let messages = documents.messages(&self.keys);
            for (&signer, message) in documents.signers().iter().zip(messages) {
                let signature = pairs[signer]
                    .sign(&random, &message)
                    .map_err(|_| anyhow!("cannot sign"))?;
                self.signatures.push(signature.as_ref().try_into()?);
            }
        }
        Ok(())
    }

    fn take_output(&mut self) -> Option<Value> {
        self.is_signer
            .then(|| SigningTask::output(&self.keys, &self.signatures))
    }
}

fn generate(random: &SystemRandom) -> Option<EcdsaKeyPair> {
    let document = EcdsaKeyPair::generate_pkcs8(&ALGORITHM, random).ok()?;
    EcdsaKeyPair::from_pkcs8(&ALGORITHM, document.as_ref(), random).ok()
}

/// The same curve work once. The library does it twice for a key that can sign, which would halve the rate.
fn generate_alone(random: &SystemRandom) -> Option<agreement::PublicKey> {
    let secret = agreement::EphemeralPrivateKey::generate(&agreement::ECDH_P256, random).ok()?;
    secret.compute_public_key().ok()
}
