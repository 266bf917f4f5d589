//! Domain names as zone files write them.

use std::fmt;
use std::str::FromStr;

use anyhow::{Result, anyhow, ensure};
use domain::base::scan::Symbol;

use crate::lexer::Token;

/// An absolute name. It compares without case, and sorts in canonical order.
pub(crate) type Name = domain::base::Name<Vec<u8>>;

/// The name of a zone, with or without its final dot.
#[derive(Clone, Debug)]
pub struct Origin(pub(crate) Name);

impl FromStr for Origin {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        let text = text.trim();
        let is_plain = |it: char| it.is_ascii_alphanumeric() || "-_./".contains(it);
        let name = Name::from_str(text)
            .ok()
            .filter(|_| text.chars().all(is_plain));
        name.map(Self).ok_or_else(|| {
            anyhow!("origin must be a domain name in ASCII, such as example.org, not {text:?}")
        })
    }
}

/// The name that a token stands for where `origin` is in force.
pub(crate) fn resolve(token: &Token, origin: &Name) -> Result<Name> {
    ensure!(!token.is_quoted, "the name {token} must not be in quotes");
    if token.text == "@" {
        return Ok(origin.clone());
    }
    let name = if is_relative(token) && !origin.is_root() {
        Name::from_str(&format!("{}.{}", token.text, Written(origin)))
    } else {
        Name::from_str(&token.text)
    };
    name.map_err(|error| anyhow!("{token} is not a valid name: {error}"))
}

pub(crate) fn is_relative(token: &Token) -> bool {
    token.symbols().last() != Some(Symbol::Char('.'))
}

/// A name with its final dot. The library's own form leaves `;`, `(` and the like unescaped.
pub(crate) struct Written<'a>(pub &'a Name);

impl fmt::Display for Written<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.0.is_root() {
            return formatter.write_str(".");
        }
        for label in self.0.iter().filter(|label| !label.is_root()) {
            for (place, byte) in label.iter().enumerate() {
                let symbol = match byte {
                    b'.' | b'(' | b')' | b'@' | b'$' => Symbol::SimpleEscape(byte),
                    b' ' | b'#' => Symbol::DecimalEscape(byte),
                    // A line that begins with two would be refused as a comment.
                    b'/' if place == 0 => Symbol::DecimalEscape(byte),
                    _ => Symbol::from_octet(byte),
                };
                symbol.fmt(formatter)?;
            }
            formatter.write_str(".")?;
        }
        Ok(())
    }
}
