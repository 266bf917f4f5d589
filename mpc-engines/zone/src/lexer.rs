//! Splits a zone file into entries of tokens (RFC 1035, section 5.1).

use std::fmt::{self, Write};
use std::iter::Peekable;
use std::str::Chars;

use domain::base::scan::{Symbol, Symbols};

use crate::ParseError;

pub(crate) struct Token {
    /// Printable ASCII with valid escapes, and without the quotes.
    pub text: String,
    pub is_quoted: bool,
    /// Whether it touches the token before it, as the value does in `alpn="h2"`.
    pub is_attached: bool,
}

impl Token {
    pub fn symbols(&self) -> impl Iterator<Item = Symbol> {
        Symbols::new(self.text.chars())
    }
}

/// For messages, so a long token is cut.
impl fmt::Display for Token {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        const SHOWN: usize = 80;
        let cut = if self.text.len() > SHOWN { "…" } else { "" };
        write!(formatter, "\"{:.SHOWN$}{cut}\"", self.text)
    }
}

/// A record or a directive.
pub(crate) struct Entry {
    pub line: usize,
    pub is_indented: bool,
    /// At least one.
    pub tokens: Vec<Token>,
}

/// Far more than a record's 65,535 bytes can need, and few enough to bound the memory.
const MAX_TOKENS: usize = 100_000;

pub(crate) struct Lexer<'a> {
    chars: Peekable<Chars<'a>>,
    line: usize,
}

impl<'a> Lexer<'a> {
    pub fn new(text: &'a str) -> Self {
        Self {
            chars: text.chars().peekable(),
            line: 1,
        }
    }

    pub fn next_entry(&mut self) -> Result<Option<Entry>, ParseError> {
        while let Some(first) = self.chars.peek() {
            let entry = Entry {
                line: self.line,
                is_indented: matches!(first, ' ' | '\t'),
                tokens: self.tokens()?,
            };
            if !entry.tokens.is_empty() {
                return Ok(Some(entry));
            }
        }
        Ok(None)
    }

    /// Reads past the next line end that is outside parentheses.
    fn tokens(&mut self) -> Result<Vec<Token>, ParseError> {
        let unclosed = |line| ParseError::new(line, "this ( is never closed");
        let mut tokens = Vec::new();
        let mut opened_on = None;
        let mut is_attached = false;
        while let Some(&next) = self.chars.peek() {
            if next == '"' || !is_delimiter(next) {
                if tokens.len() == MAX_TOKENS {
                    let too_long = || self.error("the record is too long");
                    return Err(opened_on.map_or_else(too_long, unclosed));
                }
                tokens.push(self.token(is_attached)?);
                is_attached = true;
                continue;
            }
            is_attached = false;
            self.chars.next();
            match next {
                ';' => while self.chars.next_if(|&it| !is_line_end(it)).is_some() {},
                '(' => {
                    if let Some(line) = opened_on.replace(self.line) {
                        return Err(unclosed(line));
                    }
                }
                ')' => {
                    let unopened = || self.error("this ) has no ( before it");
                    opened_on.take().ok_or_else(unopened)?;
                }
                '\r' | '\n' => {
                    self.chars.next_if(|&it| next == '\r' && it == '\n');
                    self.line += 1;
                    if opened_on.is_none() {
                        break;
                    }
                }
                _ => {}
            }
        }
        opened_on.map_or(Ok(tokens), |line| Err(unclosed(line)))
    }

    fn token(&mut self, is_attached: bool) -> Result<Token, ParseError> {
        let is_quoted = self.chars.next_if_eq(&'"').is_some();
        let ends = |next| match is_quoted {
            true => next == '"' || is_line_end(next),
            false => is_delimiter(next),
        };
        let mut text = String::new();
        while self.chars.peek().is_some_and(|&next| !ends(next)) {
            match Symbol::from_chars(&mut self.chars) {
                Ok(Some(Symbol::Char(plain @ ' '..='~'))) => text.push(plain),
                Ok(Some(Symbol::Char(other))) => self.escape(other, is_quoted, &mut text)?,
                Ok(Some(escape)) => text += &escape.to_string(),
                Ok(None) | Err(_) => {
                    return Err(self.error(
                        "a backslash must be followed by a character, or by three digits up to 255",
                    ));
                }
            }
        }
        if is_quoted && self.chars.next_if_eq(&'"').is_none() {
            return Err(self.error("a quote is not closed on this line"));
        }
        Ok(Token {
            text,
            is_quoted,
            is_attached,
        })
    }

    /// Quoted text stands for its bytes in UTF-8. Elsewhere, such a character is a slip.
    fn escape(&self, other: char, is_quoted: bool, text: &mut String) -> Result<(), ParseError> {
        if matches!(other, '\0' | char::REPLACEMENT_CHARACTER) {
            return Err(self.error("this is not text in UTF-8; save the file as UTF-8"));
        }
        if !is_quoted {
            let hint = match other.is_alphabetic() {
                true => "; write an international name in its xn-- form",
                false => "",
            };
            return Err(self.error(format!(
                "the character U+{:04X} can only be inside plain quotes (\"){hint}",
                u32::from(other)
            )));
        }
        for byte in other.encode_utf8(&mut [0; 4]).bytes() {
            let _ = write!(text, "{}", Symbol::DecimalEscape(byte));
        }
        Ok(())
    }

    fn error(&self, cause: impl Into<String>) -> ParseError {
        ParseError::new(self.line, cause)
    }
}

fn is_line_end(character: char) -> bool {
    matches!(character, '\r' | '\n')
}

fn is_delimiter(character: char) -> bool {
    !Symbol::Char(character).is_word_char()
}
