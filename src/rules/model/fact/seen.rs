//! What each audience may see. Secrets are taken out through here and in no other way.
//!
//! `report` takes only what is [`Seen`], and only an [`Audience`] can make that. This file decides
//! who is in on a secret, and `secret_filter.rs` does the taking out.

use std::borrow::Cow;

use super::secret_filter::SecretFilter;
use super::{Entry, Fact, LoggedRoll, Notice, Phrase, SecretKeepers, Summary, Tenure, Value};
use crate::ids::UserId;
use crate::rules::model::character::Sheet;

/// Who is reading.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Audience {
    /// Everyone in the channel.
    Table,
    Player(UserId),
    /// A GM who is looking at what is in play now.
    Gm,
    /// A GM who is looking back, perhaps to before their own line of GMs began.
    GmLookingBack {
        user: UserId,
        tenure: Tenure,
    },
}

/// Something that holds no secret from the audience that made it.
#[derive(Debug)]
pub struct Seen<T>(T);

impl<T> Seen<T> {
    pub fn into_inner(self) -> T {
        self.0
    }
}

impl Audience {
    // Entries and summaries.

    /// An entry's fact, as this audience may read it.
    pub fn view_entry(self, entry: &Entry) -> Seen<Cow<'_, Fact>> {
        if !self.knows_of(entry) {
            return Seen(Cow::Owned(Notice::OnlyForTheGm.into()));
        }
        if !entry.is_secret() {
            return Seen(Cow::Borrowed(&entry.fact));
        }

        let reader = if self.sees_all_of(entry) { Self::Gm } else { self };
        let mut fact = entry.fact.clone();
        SecretFilter::new(reader).filter_fact(&mut fact);
        Seen(Cow::Owned(fact))
    }

    /// A summary, as this audience may read it.
    pub fn view_summary(self, mut summary: Summary) -> Seen<Summary> {
        if self != Self::Gm {
            let lurkers = std::mem::take(&mut summary.lurkers);
            lurkers.hide_in_summary(&mut summary);
        }
        SecretFilter::new(self).filter_summary(&mut summary);
        Seen(summary)
    }

    /// A roll's dice and totals, for those who may know them all.
    pub fn roll_of(self, entry: &Entry) -> Option<&LoggedRoll> {
        if self.sees_all_of(entry) { entry.roll.as_ref() } else { None }
    }

    /// Whether this audience may know that there is such an entry.
    pub fn knows_of(self, entry: &Entry) -> bool {
        let is_private = entry.is_private || matches!(entry.fact, Fact::Private(_));
        !is_private || self.sees_all_of(entry)
    }

    /// Whether nothing of an entry is kept from this audience.
    pub fn sees_all_of(self, entry: &Entry) -> bool {
        entry.secret.as_ref().is_none_or(|secret| self.is_among(&secret.readers, secret.tenure))
    }

    /// Whether this audience may read more of an entry than the table does.
    pub fn is_in_on(self, entry: &Entry) -> bool {
        entry.is_secret() && (self.sees_all_of(entry) || self.is_party_to(&entry.fact))
    }

    /// Whether this audience may know a secret that these GMs keep.
    pub fn is_among_keepers(self, keepers: &SecretKeepers) -> bool {
        self.is_among(&keepers.gms, keepers.tenure)
    }

    /// Whether this audience is one of these GMs, or a later GM of their line.
    fn is_among(self, gms: &[UserId], their_tenure: Tenure) -> bool {
        match self {
            Self::Table => false,
            Self::Player(user) => gms.contains(&user),
            Self::GmLookingBack { user, tenure } => tenure == their_tenure || gms.contains(&user),
            Self::Gm => true,
        }
    }

    /// Whether a fact is this audience's own secret, or was whispered to them.
    pub(super) fn is_party_to(self, fact: &Fact) -> bool {
        let Some(user) = self.user() else { return false };
        match fact {
            Fact::Spoken(speech) => speech.words.by == user || speech.hearers().contains(&user),
            Fact::Rolled(roll) => roll.secret_of == Some(user) || roll.hearers.contains(&user),
            Fact::Text { for_the_roller: Some((roller, _)), .. } => *roller == user,
            _ => false,
        }
    }

    /// The one person who is reading, where it matters who that is.
    fn user(self) -> Option<UserId> {
        match self {
            Self::Player(user) | Self::GmLookingBack { user, .. } => Some(user),
            Self::Table | Self::Gm => None,
        }
    }

    // Sheets.

    /// An NPC's sheet is for its owner, and for the GM of a conflict that it is in.
    pub fn sees_sheet(self, sheet: &Sheet) -> bool {
        !sheet.npc || self == Self::Gm || self.user() == Some(sheet.owner)
    }

    /// The sheet to work out odds with: a blank one, if this audience may not see the true one.
    pub fn sheet_or_blank(self, sheet: &Sheet) -> Sheet {
        if self.sees_sheet(sheet) {
            return sheet.clone();
        }
        let blank = Sheet {
            npc: sheet.npc,
            ..Sheet::blank(sheet.owner, sheet.name.clone(), sheet.system.clone())
        };
        Sheet { id: sheet.id, ..blank }
    }

    /// The warning that goes with odds for which [`Self::sheet_or_blank`] gave a blank sheet.
    pub fn blank_sheet_warning(self, sheet: &Sheet) -> Option<Value> {
        if self.sees_sheet(sheet) {
            return None;
        }
        Some(Phrase::ForABlankSheet(sheet.name.clone()).into())
    }
}
