//! `mpcbed-engine zone`: inspects zone files, with no network.

use std::path::PathBuf;

use anyhow::Result;
use mpcbed_zone::{Origin, Zone};
use serde_json::json;

use crate::printing::{print, write_facts};

/// What to do with a zone.
#[derive(Debug, clap::Subcommand)]
pub enum ZoneCommand {
    /// Check a zone file, and print its name and how many names, records and signatures it has
    Info {
        /// A zone file in the format of RFC 1035
        file: PathBuf,
        /// The zone's name, for a file that does not tell it
        #[arg(long, value_name = "NAME")]
        origin: Option<String>,
        /// Print one JSON object
        #[arg(long)]
        json: bool,
    },
}

/// Carries out the command.
pub fn run(ZoneCommand::Info { file, origin, json }: ZoneCommand) -> Result<()> {
    let origin: Option<Origin> = origin.as_deref().map(str::parse).transpose()?;
    let summary = mpcbed_zone::read(&file, |text| Zone::inspect(text, origin.as_ref()))?;
    let facts = [
        ("origin", "Origin", json!(summary.origin)),
        ("names", "Names", json!(summary.names)),
        ("records", "Records", json!(summary.records)),
        ("signatures", "Signatures", json!(summary.signatures)),
    ];
    print(|out| write_facts(&facts, json, out))
}
