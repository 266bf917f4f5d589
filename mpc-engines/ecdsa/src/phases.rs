//! One run, phase by phase.

use anyhow::Result;
use mpcbed_protocol::{PhaseKind, Yield};
use mpcbed_workload::{Documents, PublicKey, Signature};

use crate::backends::Backend;
use crate::job::Job;
use crate::peers::Peers;
use crate::signing::{Keys, Nonces};

pub const SETUP: &str = "setup";
const KEYGEN_SECRET: &str = "keygen-secret";
const KEYGEN_PUBLIC: &str = "keygen-public";
const KEY_INDEPENDENT: &str = "key-independent";
const KEY_DEPENDENT: &str = "key-dependent";
pub const SIGN: &str = "sign";

pub struct Signed {
    pub keys: Vec<PublicKey>,
    pub signatures: Vec<Signature>,
}

/// All that follows the setup. The keys and tuples end with it.
pub fn play<B: Backend>(
    backend: &mut B,
    peers: &mut Peers<'_, '_>,
    documents: &dyn Documents,
) -> Result<Signed> {
    let signers = documents.signers();
    let keygen = match signers.is_empty() {
        true => PhaseKind::Online,
        false => PhaseKind::Setup,
    };
    peers.phase(KEYGEN_SECRET, keygen)?;
    let secret = backend.random(peers, peers.job.keys)?;
    peers.phase(KEYGEN_PUBLIC, keygen)?;
    let keys = Keys::publish(backend, peers, secret)?;
    let mut signed = Signed {
        keys: keys.public(),
        signatures: Vec::new(),
    };
    if signers.is_empty() {
        return Ok(signed);
    }

    peers.phase(KEY_INDEPENDENT, PhaseKind::Offline)?;
    let nonces = Nonces::make(backend, peers, signers.len())?;
    peers.phase(KEY_DEPENDENT, PhaseKind::Offline)?;
    let tuples = nonces.bind(backend, peers, &keys, signers)?;
    peers.phase(SIGN, PhaseKind::Online)?;
    signed.signatures = tuples.sign(backend, peers, &documents.messages(&signed.keys))?;
    Ok(signed)
}

pub fn yields(job: &Job) -> Vec<Yield> {
    match job.signatures {
        0 => vec![Yield::new(
            "keys",
            job.keys,
            &[KEYGEN_SECRET, KEYGEN_PUBLIC],
        )],
        count => vec![
            Yield::new("tuples", count, &[KEY_INDEPENDENT, KEY_DEPENDENT]),
            Yield::new("signatures", count, &[SIGN]),
        ],
    }
}
