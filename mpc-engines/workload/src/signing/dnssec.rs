//! `dnssec-sign`: DNS operators make a zone's keys and sign it, each from its own copy.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::SystemTime;

use anyhow::{Context, Result, anyhow, bail, ensure};
use mpcbed_zone::{Origin, Signing, Validity, Zone};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{Documents, PublicKey, Reference, Signature, SigningTask, Subject};
use crate::{Artifact, WorkloadEntry, family, parameters};

pub(crate) const ENTRY: WorkloadEntry = WorkloadEntry {
    name: "dnssec-sign",
    description: "DNS operators make a KSK and a ZSK, and sign a zone of which each has a copy. \
        A run leaves the signed zone and its DS record.",
    family: family::SIGNING,
    parties: None,
    schema: parameters::schema::<Parameters>,
    build: |given, parties| {
        let dnssec = Dnssec::new(parameters::parse(given)?, parties)?;
        Ok(Arc::new(SigningTask::new(dnssec, parties)))
    },
};

const DEFAULT_NAMES: usize = 100;
const DEFAULT_ORIGIN: &str = "example.org";
const HOUR: u32 = 3600;
const DAY: u32 = 24 * HOUR;

#[derive(Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
struct Parameters {
    // It has no default in the schema, which the testbed would fill in beside a file.
    /// How many names a generated zone has. Each takes about two signatures. Without this or a
    /// file, there are 100.
    #[schemars(range(min = 1, max = 40_000))]
    records: Option<usize>,
    /// A zone file of your own, in place of a generated zone.
    #[schemars(extend("format" = "zone-file"))]
    file: Option<PathBuf>,
    /// The zone's name, for a file that does not tell it. A generated zone is example.org otherwise.
    origin: Option<String>,
    /// For how many days after today the signatures are valid.
    #[schemars(range(min = 1, max = 3650))]
    valid_days: u32,
    /// A party whose copy of the zone has another serial number, so that the operators disagree.
    #[schemars(range(min = 0, max = 4095))]
    differing_party: Option<usize>,
}

impl Default for Parameters {
    fn default() -> Self {
        Self {
            records: None,
            file: None,
            origin: None,
            valid_days: 30,
            differing_party: None,
        }
    }
}

/// What one operator is given.
#[derive(Deserialize, Serialize)]
struct Input {
    zone: String,
    inception: u32,
    expiration: u32,
}

impl Input {
    fn read(input: &Value) -> Result<(String, Validity)> {
        let input = Self::deserialize(input).context("malformed input for dnssec-sign")?;
        let validity = Validity {
            inception: input.inception,
            expiration: input.expiration,
        };
        Ok((input.zone, validity))
    }
}

struct Dnssec {
    zone: Zone,
    signatures: usize,
    valid_days: u32,
    differing_party: Option<usize>,
}

impl Dnssec {
    fn new(given: Parameters, parties: usize) -> Result<Self> {
        if let Some(party) = given.differing_party {
            ensure!(
                party < parties,
                "differing_party must be at most {} with {parties} parties, not {party}",
                parties - 1
            );
        }
        let origin: Option<Origin> = given.origin.as_deref().map(str::parse).transpose()?;
        let zone = match (given.file, given.records) {
            (Some(_), Some(_)) => {
                bail!("give either records, for a generated zone, or file, not both")
            }
            (Some(file), None) => {
                mpcbed_zone::read(&file, |text| Zone::parse(text, origin.as_ref()))?
            }
            (None, names) => {
                let origin = origin.map_or_else(|| DEFAULT_ORIGIN.parse(), Ok)?;
                mpcbed_zone::generate(names.unwrap_or(DEFAULT_NAMES), &origin)
                    .map_err(|error| anyhow!("origin is too long: {}", error.cause))?
            }
        };
        Ok(Self {
            signatures: zone.summary().signatures,
            zone,
            valid_days: given.valid_days,
            differing_party: given.differing_party,
        })
    }

    /// Whole days in UTC, so that inputs stay the same all day, and an hour before for slow clocks.
    fn validity(&self, now: u32) -> Validity {
        let midnight = now - now % DAY;
        Validity {
            inception: midnight.saturating_sub(HOUR),
            expiration: midnight + (self.valid_days + 1) * DAY,
        }
    }

    /// Whoever chose the times could otherwise obtain signatures to replay long after a change.
    /// The margin of a day lets a run span midnight.
    fn check_times(&self, asked: Validity, now: u32) -> Result<()> {
        let fault = if asked.inception > now {
            "are not valid yet".to_owned()
        } else if asked.expiration <= now {
            "have expired".to_owned()
        } else if asked.inception < self.validity(now.saturating_sub(DAY)).inception {
            "are backdated to before yesterday".to_owned()
        } else if asked.expiration > self.validity(now + DAY).expiration {
            format!("last longer than valid_days, which is {}", self.valid_days)
        } else {
            return Ok(());
        };
        bail!("this operator refuses to make signatures that, by its own clock, {fault}")
    }
}

impl Subject for Dnssec {
    fn keys(&self) -> usize {
        2
    }

    fn signatures(&self) -> usize {
        self.signatures
    }

    fn plan(&self, _: u64, parties: usize) -> Vec<Value> {
        let validity = self.validity(now());
        let input = |zone| {
            json!(Input {
                zone,
                inception: validity.inception,
                expiration: validity.expiration,
            })
        };
        let mut inputs = vec![input(self.zone.text()); parties];
        if let Some(party) = self.differing_party {
            inputs[party] = input(self.zone.text_with_next_serial());
        }
        inputs
    }

    fn documents(&self, input: &Value) -> Result<Box<dyn Documents>> {
        let (text, validity) = Input::read(input)?;
        self.check_times(validity, now())?;
        let zone = Zone::parse(&text, None).context("this operator's copy of the zone")?;
        Ok(Box::new(Rrsets::new(zone, validity)))
    }

    fn reference(&self, inputs: &[Value]) -> Result<Box<dyn Reference>> {
        let (_, validity) = Input::read(&inputs[0]).context("party 0's input")?;
        Ok(Box::new(Rrsets::new(self.zone.clone(), validity)))
    }
}

fn now() -> u32 {
    let elapsed = SystemTime::UNIX_EPOCH.elapsed();
    elapsed.map_or(0, |elapsed| elapsed.as_secs() as u32)
}

struct Rrsets {
    signing: Signing,
    signers: Vec<usize>,
}

impl Rrsets {
    fn new(zone: Zone, validity: Validity) -> Self {
        let signing = Signing::new(zone, validity);
        let signers = signing.signers().map(|key| key as usize).collect();
        Self { signing, signers }
    }
}

impl Documents for Rrsets {
    fn signers(&self) -> &[usize] {
        &self.signers
    }

    fn messages(&self, keys: &[PublicKey]) -> Vec<Vec<u8>> {
        self.signing.messages(&[keys[0], keys[1]])
    }
}

impl Reference for Rrsets {
    fn artifacts(&self, keys: &[PublicKey], signatures: &[Signature]) -> Result<Vec<Artifact>> {
        let keys = keys.try_into()?;
        Ok(vec![
            Artifact::new("signed.zone", self.signing.signed_zone(keys, signatures)),
            Artifact::new("ds.txt", self.signing.ds_record(keys)),
        ])
    }
}
