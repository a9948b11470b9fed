//! All that is stored for one table.

use std::collections::BTreeMap;

use super::access::Regular;
use super::card::Card;
use super::shown_offers::ShownOffer;
use crate::ids::{
    CampaignId, ChannelId, Fingerprint, GiftId, LogNumber, PostNumber, Ticket, UserId,
};
use crate::rules::model::character::OrderBook;
use crate::rules::model::fact::{SecretKeepers, Tenure};
use crate::rules::model::roll::Counters;
use crate::rules::model::state::{Debt, Seat, State};
use crate::rules::model::{apply, stored};
use crate::store::Wait;
use crate::table::commands::orders::OrderOffer;
use crate::table::input::draft::Draft;
use crate::table::time::timers::Timer;
use crate::text::{Name, Typed, same_name};

/// One table's row in the database. An undo restores `state`, and leaves the rest.
#[apply(stored!)]
#[derive(Default)]
pub struct Record {
    pub state: State,
    pub gms: Vec<UserId>,
    /// The line of GMs that the last claim began, which decides whose secrets they may read.
    #[serde(default)]
    pub tenure: Tenure,
    pub counters: Counters,
    pub last_entry: LogNumber,
    /// The last entry of the last command that took a step, or took one back.
    #[serde(default)]
    pub last_stepped: LogNumber,
    pub last_post: PostNumber,
    /// At most one for each user.
    pub drafts: Vec<Draft>,
    /// The channel that this thread belongs to.
    pub parent: Option<ChannelId>,
    /// Standing orders. They are no part of `state`, so an undo leaves them alone.
    pub orders: OrderBook,
    /// The standing orders that a button offers to give.
    pub offers: Vec<OrderOffer>,
    /// The open choices that have a button in the channel.
    pub shown_offers: Vec<ShownOffer>,
    pub timers: Vec<Timer>,
    /// The players who have missed a deadline, and have not acted since.
    pub silent: Vec<UserId>,
    /// What the index of waits holds for this table.
    pub wait: Wait,
    /// The open conflict or scene that has been given a board.
    pub board: Option<Ticket>,
    pub last_summary: PostNumber,
    /// The newest post with buttons for what is owed.
    pub last_prompt: PostNumber,
    /// How many steps were taken in the last round, and how many in this one.
    #[serde(default, rename = "steps")]
    pub steps_by_round: [u32; 2],
    pub regulars: Vec<Regular>,
    /// The names under which a GM has spoken here for someone who has no player, the newest last.
    pub voices: Vec<Name>,
    /// The messages of this turn, which its later entries edit.
    pub cards: Vec<Card>,
    /// A thread's settings from its channel, as they were last in force.
    pub inherited: BTreeMap<String, String>,
    /// Fingerprints, so that a bar outlasts the erasure of the member's id.
    pub barred: Vec<Fingerprint>,
    pub campaign: Option<CampaignId>,
    /// The last character given away on this server that the table has heard of.
    #[serde(default)]
    pub last_gift: GiftId,
    /// A campaign has taken the table from a GM whose undo steps are still stored.
    pub has_anothers_steps: bool,
    /// The party has changed in another thread, and this one has yet to hear who owes what.
    pub is_behind: bool,
}

impl Record {
    /// Those for whom a secret that is made now is kept.
    pub fn keepers(&self) -> SecretKeepers {
        SecretKeepers { gms: self.gms.clone(), tenure: self.tenure }
    }

    /// Makes a claimer the only GM, in a new tenure, and returns the GMs whom they replace.
    pub fn pass_to_a_claimer(&mut self, claimer: UserId) -> Vec<UserId> {
        self.tenure = Tenure(self.counters.issue_ticket());
        std::mem::replace(&mut self.gms, vec![claimer])
    }

    /// Leaves a new GM nothing of the last one's.
    pub fn start_afresh(&mut self) {
        for regular in &mut self.regulars {
            regular.is_entrusted = false;
        }
        self.orders.retain(|_| false);
        self.offers.clear();
        self.voices.clear();
        self.barred.clear();
    }

    /// The one of `voices` that has this name.
    pub fn voice(&self, name: &Typed) -> Option<&Name> {
        self.voices.iter().find(|voice| same_name(voice.as_str(), name.as_str()))
    }

    /// The people whose debt it is.
    pub fn owners(&self, debt: &Debt) -> Vec<UserId> {
        match debt.by {
            Seat::Player(user) => vec![user],
            Seat::Gm => self.gms.clone(),
        }
    }
}
