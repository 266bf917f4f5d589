//! DNS zones: reading and generating them, and all of DNSSEC signing but the signatures.
//!
//! Names, record data and their canonical forms come from `domain`. Its zone file reader is not
//! used, as it knows no TTL units, takes `@` in record data for a label, and gives records no line.

mod fields;
mod generate;
mod lexer;
mod load;
mod name;
mod rdata;
mod reader;
mod signing;
mod zone;

use std::fs::File;
use std::io::Read;
use std::path::Path;

use anyhow::{Result, ensure};

pub use generate::generate;
pub use name::Origin;
pub use signing::{Key, Signing, Validity};
pub use zone::{Summary, Zone};

/// The size of the largest zone, as a file and also with all names written in full.
pub const MAX_ZONE_BYTES: usize = 16_000_000;

/// The most signatures that a zone may need.
pub const MAX_SIGNATURES: usize = 100_000;

/// What is wrong with a zone's text, and where.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {cause}")]
pub struct ParseError {
    /// The line, counting from 1. For a record in parentheses, it is the first.
    pub line: usize,
    /// The cause, in words for the file's owner.
    pub cause: String,
}

impl ParseError {
    fn new(line: usize, cause: impl Into<String>) -> Self {
        let cause = cause.into();
        Self { line, cause }
    }
}

/// Gives a file's text to `parse`, such as [`Zone::parse`]. An error begins with the path.
pub fn read<T>(path: &Path, parse: impl FnOnce(&str) -> Result<T, ParseError>) -> Result<T> {
    let read = || {
        let mut bytes = Vec::new();
        let mut limited = File::open(path)?.take(MAX_ZONE_BYTES as u64 + 1);
        ensure!(
            limited.read_to_end(&mut bytes)? <= MAX_ZONE_BYTES,
            "a zone file can have at most {MAX_ZONE_BYTES} bytes"
        );
        Ok(parse(&encoding_rs::UTF_8.decode(&bytes).0)?)
    };
    read().map_err(|error| anyhow::anyhow!("{}: {error}", path.display()))
}
