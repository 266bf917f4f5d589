//! What the commands for people have in common.

use std::io::{self, StdoutLock, Write};

use anyhow::Result;
use serde_json::Value;

/// Lets `write` use standard output. A reader that stops early, such as `head`, is no error.
pub fn print(write: impl FnOnce(&mut StdoutLock<'_>) -> Result<()>) -> Result<()> {
    let is_closed_pipe = |error: &io::Error| error.kind() == io::ErrorKind::BrokenPipe;
    match write(&mut io::stdout().lock()) {
        Err(error) if error.downcast_ref().is_some_and(is_closed_pipe) => Ok(()),
        result => result,
    }
}

/// Writes facts, each a key, a label and a value, as one JSON object or as a table.
pub fn write_facts(
    facts: &[(&str, &str, Value)],
    as_json: bool,
    out: &mut impl Write,
) -> Result<()> {
    if as_json {
        let object = facts.iter().map(|(key, _, value)| (*key, value.clone()));
        writeln!(out, "{}", Value::from_iter(object))?;
    } else {
        for (_, label, value) in facts {
            writeln!(out, "{label:<12} {}", plain_text(value))?;
        }
    }
    Ok(())
}

fn plain_text(value: &Value) -> String {
    match value {
        Value::Null => "not given".to_owned(),
        Value::String(text) => text.clone(),
        Value::Array(items) => items.iter().map(plain_text).collect::<Vec<_>>().join(", "),
        other => other.to_string(),
    }
}
