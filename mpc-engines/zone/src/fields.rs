//! Feeds the fields of one record to the library, and writes them down again.
//!
//! The copy has absolute names and times in seconds, and is otherwise as the user typed it. So a
//! validator that reads the signed zone also checks how the fields were understood here.

use std::fmt::{Display, Write};
use std::slice;

use anyhow::{Context, ensure};
use domain::base::Ttl;
use domain::base::charstr::CharStr;
use domain::base::scan::{ConvertSymbols, EntrySymbol, Scanner, ScannerError, Symbol};
use domain::dep::octseq::str::Str;

use crate::lexer::Token;
use crate::name::{self, Name, Written};

#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub(crate) struct FieldError(String);

impl ScannerError for FieldError {
    fn custom(cause: &'static str) -> Self {
        Self(cause.into())
    }

    fn end_of_entry() -> Self {
        Self::custom("a field is missing")
    }

    fn short_buf() -> Self {
        Self::custom("it is too long")
    }

    fn trailing_tokens() -> Self {
        Self::custom("it has too many fields")
    }
}

impl From<anyhow::Error> for FieldError {
    fn from(error: anyhow::Error) -> Self {
        Self(error.to_string())
    }
}

type Result<T> = std::result::Result<T, FieldError>;

pub(crate) struct Fields<'a> {
    tokens: slice::Iter<'a, Token>,
    origin: &'a Name,
    /// The token that was read last, at which a failure is reported.
    pub current: Option<&'a Token>,
    pub copy: String,
    pub used_origin: bool,
    /// The library asks for addresses as it does for text, but they must have no quotes.
    pub has_addresses: bool,
}

impl<'a> Fields<'a> {
    pub fn new(tokens: &'a [Token], origin: &'a Name) -> Self {
        Self {
            tokens: tokens.iter(),
            origin,
            current: None,
            copy: String::new(),
            used_origin: false,
            has_addresses: false,
        }
    }

    pub fn scan_duration(&mut self) -> Result<Ttl> {
        let seconds = seconds(self.take()?)?;
        self.note(seconds);
        Ok(Ttl::from_secs(seconds))
    }

    pub fn finish(&mut self) -> Result<()> {
        match self.take() {
            Ok(_) => Err(FieldError::trailing_tokens()),
            Err(_) => Ok(()),
        }
    }

    fn peek(&self) -> Option<&'a Token> {
        self.tokens.as_slice().first()
    }

    fn take(&mut self) -> Result<&'a Token> {
        self.current = self.tokens.next();
        self.current.ok_or_else(FieldError::end_of_entry)
    }

    /// Takes a token that is not text, such as a number.
    fn take_word(&mut self) -> Result<&'a Token> {
        let token = self.take()?;
        if token.is_quoted {
            return Err(FieldError::custom("it must not be in quotes"));
        }
        self.note(&token.text);
        Ok(token)
    }

    /// Takes a token that is text. Some programs insist on its quotes.
    fn take_text(&mut self) -> Result<&'a Token> {
        let token = self.take()?;
        self.note(format_args!("\"{}\"", token.text));
        Ok(token)
    }

    fn note(&mut self, field: impl Display) {
        let space = if self.copy.is_empty() { "" } else { " " };
        let _ = write!(self.copy, "{space}{field}");
    }
}

/// Reads a time in seconds, or in BIND's units, such as 1h30m.
pub(crate) fn seconds(token: &Token) -> anyhow::Result<u32> {
    let term = |term: &str| {
        let unit = match term.bytes().last()?.to_ascii_lowercase() {
            b's' => 1,
            b'm' => 60,
            b'h' => 3600,
            b'd' => 86_400,
            b'w' => 604_800,
            _ => return None,
        };
        term[..term.len() - 1]
            .parse::<u64>()
            .ok()?
            .checked_mul(unit)
    };
    let mut terms = token.text.split_inclusive(|it: char| !it.is_ascii_digit());
    let in_units = || terms.try_fold(0, |sum: u64, it| sum.checked_add(term(it)?));
    let seconds = (token.text.parse().ok().or_else(in_units))
        .filter(|_| !token.is_quoted)
        .with_context(|| format!("{token} is not a time, such as 3600, 1h or 1w2d"))?;
    // RFC 2181, section 8.
    const MOST: u64 = i32::MAX as u64;
    ensure!(seconds <= MOST, "{token} is more than {MOST} seconds");
    Ok(seconds as u32)
}

fn octets(token: &Token) -> impl Iterator<Item = u8> {
    let octet = |symbol: Symbol| symbol.into_octet().expect("tokens are printable ASCII");
    token.symbols().map(octet)
}

fn char_string(octets: Vec<u8>) -> Result<CharStr<Vec<u8>>> {
    CharStr::from_octets(octets).map_err(|_| {
        FieldError::custom("a string can have 255 bytes; split it into several quoted ones")
    })
}

impl Scanner for Fields<'_> {
    type Octets = Vec<u8>;
    type OctetsBuilder = Vec<u8>;
    type Name = Name;
    type Error = FieldError;

    fn has_space(&self) -> bool {
        self.peek().is_some_and(|token| !token.is_attached)
    }

    fn continues(&mut self) -> bool {
        self.peek().is_some()
    }

    fn scan_symbols<F: FnMut(Symbol) -> Result<()>>(&mut self, consume: F) -> Result<()> {
        self.take_word()?.symbols().try_for_each(consume)
    }

    fn scan_entry_symbols<F: FnMut(EntrySymbol) -> Result<()>>(
        &mut self,
        mut consume: F,
    ) -> Result<()> {
        while self.continues() {
            self.scan_symbols(|symbol| consume(symbol.into()))?;
            consume(EntrySymbol::EndOfToken)?;
        }
        Ok(())
    }

    fn convert_token<C: ConvertSymbols<Symbol, FieldError>>(
        &mut self,
        mut converter: C,
    ) -> Result<Vec<u8>> {
        let mut data = Vec::new();
        for symbol in self.take_word()?.symbols() {
            data.extend(converter.process_symbol(symbol)?.unwrap_or_default());
        }
        data.extend(converter.process_tail()?.unwrap_or_default());
        Ok(data)
    }

    fn convert_entry<C: ConvertSymbols<EntrySymbol, FieldError>>(
        &mut self,
        mut converter: C,
    ) -> Result<Vec<u8>> {
        let mut data = Vec::new();
        self.scan_entry_symbols(|symbol| {
            data.extend(converter.process_symbol(symbol)?.unwrap_or_default());
            Ok(())
        })?;
        data.extend(converter.process_tail()?.unwrap_or_default());
        Ok(data)
    }

    fn scan_octets(&mut self) -> Result<Vec<u8>> {
        let token = if self.has_addresses {
            self.take_word()?
        } else {
            self.take_text()?
        };
        Ok(octets(token).collect())
    }

    fn scan_svcb_octets(&mut self) -> Result<Vec<u8>> {
        let mut parameter = Vec::from_iter(octets(self.take_word()?));
        // After these, RFC 9460 has the value in wire form, which the library would take for text.
        if let [b'k', b'e', b'y', b'0' | b'1' | b'3'..=b'6', b'=', ..] = parameter[..] {
            return Err(FieldError::custom(
                "write this key by its name, such as alpn or port",
            ));
        }
        if self.peek().is_some_and(|it| it.is_attached && it.is_quoted) {
            let value = self.take()?;
            let _ = write!(self.copy, "\"{}\"", value.text);
            parameter.extend(octets(value));
        }
        Ok(parameter)
    }

    fn scan_ascii_str<F: FnOnce(&str) -> Result<T>, T>(&mut self, consume: F) -> Result<T> {
        consume(&self.take_word()?.text)
    }

    fn scan_name(&mut self) -> Result<Name> {
        let token = self.take()?;
        let name = name::resolve(token, self.origin)?;
        self.used_origin |= name::is_relative(token);
        self.note(Written(&name));
        Ok(name)
    }

    fn scan_charstr(&mut self) -> Result<CharStr<Vec<u8>>> {
        // The tag of a CAA record is such a string, and must gain no quotes.
        let is_quoted = self.peek().is_some_and(|token| token.is_quoted);
        let token = if is_quoted {
            self.take_text()?
        } else {
            self.take_word()?
        };
        char_string(octets(token).collect())
    }

    fn scan_string(&mut self) -> Result<Str<Vec<u8>>> {
        Str::from_utf8(self.scan_octets()?).map_err(|_| FieldError::custom("it is not UTF-8"))
    }

    fn scan_charstr_entry(&mut self) -> Result<Vec<u8>> {
        let mut data = Vec::new();
        while self.continues() {
            let token = self.take_text()?;
            let Ok(()) = char_string(octets(token).collect())?.compose(&mut data);
        }
        Ok(data)
    }

    fn scan_opt_unknown_marker(&mut self) -> Result<bool> {
        let is_marker = self.peek().is_some_and(is_generic_marker);
        if is_marker {
            self.take_word()?;
        }
        Ok(is_marker)
    }

    fn octets_builder(&mut self) -> Result<Vec<u8>> {
        Ok(Vec::new())
    }
}

/// Whether the token announces data in hex (RFC 3597).
pub(crate) fn is_generic_marker(token: &Token) -> bool {
    !token.is_quoted && token.text == r"\#"
}
