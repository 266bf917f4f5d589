//! What a spec can set.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::Message;

/// The parameters of every backend.
#[derive(Clone, Copy, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Parameters {
    /// When the nonce's point R is opened. Late is once the message is fixed. Early is during
    /// preprocessing, which makes signing faster and its security proof weaker.
    pub open_r: OpenR,
    /// Whether an actively secure backend checks the opening of s as it does the others, or
    /// leaves that to the verification of the signature, which always follows.
    pub final_check: FinalCheck,
    /// The kind of message that the cheater alters.
    pub cheat: Message,
    /// The party that cheats, if there is a cheat.
    #[schemars(range(min = 0, max = 8))]
    pub cheater: usize,
    /// The one party that gets altered messages. Without it, all do.
    #[schemars(range(min = 0, max = 8))]
    pub victim: Option<usize>,
}

/// When R is opened.
// Doc comments on the variants would turn the schema's plain `enum` into a `oneOf`.
#[allow(missing_docs)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum OpenR {
    #[default]
    Late,
    Early,
}

/// What checks the opening of s.
#[allow(missing_docs)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum FinalCheck {
    #[default]
    Protocol,
    Signature,
}
