//! All parties agree on what each tuple signs. Otherwise a cheater could have two honest parties
//! use one tuple for two messages, which reveals the key.

use anyhow::Result;
use mpcbed_malicious::Digest;

use super::Peers;
use crate::Message;

impl Peers<'_, '_> {
    /// Tells the others, without waiting, so that another message can share the round.
    pub fn propose(&mut self, terms: &[u8]) -> Result<()> {
        let proposal = self.oracle.of("agreement").hash(&[terms, &self.view]);
        for peer in self.others() {
            self.send(Message::Agreement, peer, &[proposal])?;
        }
        self.proposal = Some(proposal);
        Ok(())
    }

    /// Returns once every party has proposed the same. Whatever is received next waits for it too.
    pub fn await_agreement(&mut self) -> Result<()> {
        let Some(proposal) = self.proposal.take() else {
            return Ok(());
        };
        for peer in self.others() {
            let theirs = self.receive::<Digest>(peer, 1)?;
            self.require(
                theirs == [proposal],
                format_args!("party {peer} disagrees on the messages, the keys or the tuples"),
            )?;
        }
        Ok(())
    }
}
