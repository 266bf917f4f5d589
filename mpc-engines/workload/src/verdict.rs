//! The rule by which all workloads judge a run.

use anyhow::{Result, ensure};
use serde::Serialize;
use serde_json::Value;

/// The judgement of one run's outputs.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Verdict {
    /// At least one party gave an output, and every output given is right.
    pub correct: bool,
    /// The outputs were compared with a result computed without MPC.
    pub verified: bool,
    /// What was wrong, or nothing.
    pub detail: String,
    /// Files made from the outputs of a correct run.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub artifacts: Vec<Artifact>,
}

/// A text file that a run leaves for its user.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Artifact {
    /// The file's name, without a folder.
    pub name: &'static str,
    /// Its content.
    pub text: String,
}

impl Artifact {
    pub(crate) fn new(name: &'static str, text: String) -> Self {
        Self { name, text }
    }
}

impl Verdict {
    /// The verdict on outputs that were compared with a result computed without MPC. `fault` says
    /// what was wrong, if anything.
    pub fn checked(fault: Option<String>) -> Self {
        Self {
            correct: fault.is_none(),
            verified: true,
            detail: fault.unwrap_or_default(),
            artifacts: Vec::new(),
        }
    }

    /// Judges every output given. `fault` says what is wrong with one, in words that follow
    /// "party 1 ".
    pub(crate) fn judge(
        outputs: &[Option<Value>],
        fault: impl Fn(&Value) -> Option<String>,
    ) -> Self {
        let mut given = outputs
            .iter()
            .enumerate()
            .filter_map(|(party, output)| Some((party, output.as_ref().filter(|o| !o.is_null())?)))
            .peekable();
        let detail = match given.peek() {
            None => Some("no party gave an output".to_owned()),
            Some(_) => {
                given.find_map(|(party, output)| Some(format!("party {party} {}", fault(output)?)))
            }
        };
        Self::checked(detail)
    }

    /// Judges party 1's output, which has one right form. Party 0 knew it all along, so its word
    /// proves nothing.
    pub(crate) fn of_receiver(outputs: &[Option<Value>], right: &Value) -> Self {
        let outputs = &[None, outputs[1].clone()];
        Self::judge(outputs, |output| {
            (output != right)
                .then(|| format!("output {}, expected {right}", excerpt(&output.to_string())))
        })
    }
}

pub(crate) fn ensure_one_per_party(
    parties: usize,
    inputs: &[Value],
    outputs: &[Option<Value>],
) -> Result<()> {
    ensure!(
        inputs.len() == parties && outputs.len() == parties,
        "{parties} parties need an input and an output each, but there are {} inputs and {} outputs",
        inputs.len(),
        outputs.len()
    );
    Ok(())
}

/// Shortens a value for a message, which is stored with every run.
pub(crate) fn excerpt(text: &str) -> String {
    const MAX_CHARACTERS: usize = 160;
    match text.char_indices().nth(MAX_CHARACTERS) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}
