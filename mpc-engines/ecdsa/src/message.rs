//! The kinds of message that the parties send.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A kind of message, or none. docs/threshold-ecdsa.md says what each holds.
// Doc comments on the variants would turn the schema's plain `enum` into a `oneOf`.
#[allow(missing_docs)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Message {
    #[default]
    None,
    Greeting,
    Seed,
    DealtShare,
    DealingCheck,
    Product,
    OtChoice,
    OtCorrection,
    MacCorrection,
    InputCheck,
    Coin,
    Sacrifice,
    Voucher,
    MacCommitment,
    MacOpening,
    PublicKey,
    NonceProduct,
    Beaver,
    NoncePoint,
    Agreement,
    Signature,
}

/// Its name in a spec.
impl fmt::Display for Message {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(formatter)
    }
}
