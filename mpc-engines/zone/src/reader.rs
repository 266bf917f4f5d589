//! Turns a zone file's entries into records, minding its directives and what a line may leave out.

use anyhow::{Context, Result, bail, ensure};
use domain::base::iana::{Class, Rtype};

use crate::fields::seconds;
use crate::lexer::{Entry, Lexer, Token};
use crate::name::{self, Name, Written};
use crate::rdata::{self, Rdata};
use crate::{MAX_ZONE_BYTES, ParseError};

pub(crate) struct Record {
    pub line: usize,
    pub owner: Name,
    pub ttl: u32,
    pub rtype: Rtype,
    pub data: Rdata,
}

/// A file's records, without the signatures and the chain of an earlier signing.
pub(crate) struct Records {
    pub list: Vec<Record>,
    /// The first line that relies on the origin with which reading began.
    pub first_use_of_origin: Option<usize>,
}

pub(crate) fn read(text: &str, origin: &Name) -> Result<Records, ParseError> {
    let mut reader = Reader {
        records: Records {
            list: Vec::new(),
            first_use_of_origin: None,
        },
        origin: origin.clone(),
        has_own_origin: false,
        owner: None,
        default_ttl: None,
        last_ttl: None,
        written_bytes: 0,
    };
    let mut lexer = Lexer::new(text);
    while let Some(entry) = lexer.next_entry()? {
        let outcome = if entry.tokens[0].text.starts_with('$') {
            reader.directive(&entry)
        } else {
            reader.record(&entry)
        };
        outcome.map_err(|error| ParseError::new(entry.line, error.to_string()))?;
    }
    Ok(reader.records)
}

/// A record as one line of a zone file.
pub(crate) fn line(owner: &Name, ttl: u32, rtype: Rtype, data: &str) -> String {
    let (owner, rtype) = (Written(owner), rdata::mnemonic(rtype));
    format!("{owner}\t{ttl}\tIN\t{rtype}\t{data}\n")
}

struct Reader {
    records: Records,
    origin: Name,
    has_own_origin: bool,
    owner: Option<Name>,
    default_ttl: Option<u32>,
    last_ttl: Option<u32>,
    written_bytes: usize,
}

impl Reader {
    fn directive(&mut self, entry: &Entry) -> Result<()> {
        let directive = entry.tokens[0].text.to_ascii_uppercase();
        match (directive.as_str(), &entry.tokens[1..]) {
            ("$ORIGIN", [name]) => {
                // Before any record, a name without its dot would silently be doubled.
                let is_whole = name.text == "@" || name.text.ends_with('.');
                ensure!(
                    is_whole || self.has_own_origin || self.owner.is_some(),
                    "the name after the first $ORIGIN must end with a dot"
                );
                self.origin = self.name(name, entry.line)?;
                self.has_own_origin = true;
            }
            ("$TTL", [time]) => self.default_ttl = Some(seconds(time)?),
            ("$ORIGIN" | "$TTL", _) => bail!("{directive} takes one value"),
            ("$INCLUDE", _) => bail!("$INCLUDE is not supported; put those records in this file"),
            ("$GENERATE", _) => bail!("$GENERATE is not supported; write those records out"),
            _ => bail!(
                "unknown directive {}; the directives are $ORIGIN and $TTL",
                entry.tokens[0]
            ),
        }
        Ok(())
    }

    fn record(&mut self, entry: &Entry) -> Result<()> {
        let first = &entry.tokens[0];
        ensure!(
            !first.text.starts_with('#') && !first.text.starts_with("//"),
            "a comment must begin with a semicolon"
        );
        if !entry.is_indented {
            self.owner = Some(self.name(first, entry.line)?);
        }
        let owner = self.owner.clone();
        let owner =
            owner.context("the first record needs a name, at the very start of its line")?;
        let (ttl, rtype, fields) = header(entry)?;
        self.last_ttl = ttl.or(self.last_ttl);
        if matches!(
            rtype,
            Rtype::RRSIG | Rtype::NSEC | Rtype::NSEC3 | Rtype::NSEC3PARAM
        ) {
            return Ok(());
        }

        let (data, used_origin) = rdata::read(rtype, fields, &self.origin)?;
        if used_origin {
            self.note_use_of_origin(entry.line);
        }
        // As BIND does for files from before $TTL.
        if rtype == Rtype::SOA && self.default_ttl.or(self.last_ttl).is_none() {
            self.default_ttl = Some(rdata::soa(&data).minimum().as_secs());
        }
        let ttl = ttl.or(self.default_ttl).or(self.last_ttl);
        let ttl = ttl.context("the record has no TTL, and no $TTL or SOA record precedes it")?;

        self.written_bytes += line(&owner, ttl, rtype, &data.text).len();
        ensure!(
            self.written_bytes <= MAX_ZONE_BYTES,
            "with its names in full, a zone can have at most {MAX_ZONE_BYTES} bytes"
        );
        self.records.list.push(Record {
            line: entry.line,
            owner,
            ttl,
            rtype,
            data,
        });
        Ok(())
    }

    fn name(&mut self, token: &Token, line: usize) -> Result<Name> {
        if name::is_relative(token) {
            self.note_use_of_origin(line);
        }
        name::resolve(token, &self.origin)
    }

    fn note_use_of_origin(&mut self, line: usize) {
        if !self.has_own_origin {
            self.records.first_use_of_origin.get_or_insert(line);
        }
    }
}

/// Reads the optional TTL and class, in either order, and the type. The data is what remains.
fn header(entry: &Entry) -> Result<(Option<u32>, Rtype, &[Token])> {
    let mut ttl = None;
    let after_name = usize::from(!entry.is_indented);
    for (index, token) in entry.tokens.iter().enumerate().skip(after_name) {
        if ttl.is_none() && token.text.starts_with(|it: char| it.is_ascii_digit()) {
            ttl = Some(seconds(token)?);
        } else if let Ok(class) = token.text.parse::<Class>() {
            ensure!(class == Class::IN, "the class must be IN, not {class}");
        } else if let Ok(rtype) = token.text.parse() {
            return Ok((ttl, rtype, &entry.tokens[index + 1..]));
        } else if index == 0 {
            bail!("{token} is not a record type; a name must be at the very start of its line");
        } else {
            bail!("{token} is not a record type");
        }
    }
    bail!("the record has no type")
}
