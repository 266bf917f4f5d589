//! A cheater alters one element in each message of a kind, and plays on whatever it sees.

use std::borrow::Cow;

use crate::curve::Element;
use crate::{Message, Parameters};

#[derive(Clone, Debug)]
pub struct Deviation {
    pub message: Message,
    /// Without one, the cheater alters its own copy too, so that it stays consistent with its lie.
    pub victim: Option<usize>,
    /// Which element, modulo their number.
    pub place: usize,
    /// By party, how many messages of the kind it still gets unaltered.
    pub patience: Vec<usize>,
}

impl Deviation {
    pub fn of(parameters: &Parameters, party: usize, parties: usize) -> Option<Self> {
        (parameters.cheat != Message::None && party == parameters.cheater).then(|| Self {
            message: parameters.cheat,
            victim: parameters.victim,
            place: 0,
            patience: vec![0; parties],
        })
    }

    pub fn apply<E: Element>(&mut self, message: Message, to: usize, elements: &mut Cow<'_, [E]>) {
        if message != self.message || self.victim.is_some_and(|victim| victim != to) {
            return;
        }
        if self.patience[to] > 0 {
            self.patience[to] -= 1;
        } else if let Some(place) = self.place.checked_rem(elements.len()) {
            elements.to_mut()[place] = elements[place].falsified();
        }
    }
}
