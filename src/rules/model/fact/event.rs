//! What a command leaves for its table to log and to post.

use super::{DescribedMap, Entry, Speech, Summary};
use crate::ids::Ticket;
use crate::rules::model::spec::ModeId;

/// One thing for the table to post. A command leaves a list of them, in order.
#[derive(Clone, Debug, PartialEq)]
#[expect(clippy::large_enum_variant, reason = "nearly every event is an entry")]
pub enum Event {
    Entry(Entry),
    Summary(Summary),
    /// A map, to go with what was just said.
    Map(DescribedMap),
    /// A failed Opposed Action that the GM may turn into one of these kinds of conflict.
    Quarrel {
        opposed_action: Ticket,
        modes: Vec<ModeId>,
    },
}

impl Event {
    pub fn speech(&self) -> Option<&Speech> {
        if let Self::Entry(entry) = self { entry.speech() } else { None }
    }
}
