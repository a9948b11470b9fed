//! The tracks that the caller may see, and finding one by its name and its holder. To anyone else a
//! secret track is not there at all, so that no refusal gives it away.

use crate::ids::{CharacterId, Ticket};
use crate::report::messages::Markdown;
use crate::report::messages::denial::Denial;
use crate::report::messages::reply::ReplyText;
use crate::rules::model::character::Sheet;
use crate::rules::model::fact::Audience;
use crate::rules::model::state::CampaignTrack;
use crate::table::commands::party::{means_the_party, party_sheets};
use crate::table::error::{Result, TableError};
use crate::table::open::OpenTable;
use crate::table::open::campaign::campaign_here;
use crate::text::{Name, Typed, fold, pick, pick_many, same_name};

pub struct VisibleTracks {
    /// The secret ones come first.
    pub tracks: Vec<CampaignTrack>,
    pub audience: Audience,
    /// For the `set_by` of any track that this command sets.
    pub ticket: Ticket,
    party: Vec<TrackHolder>,
}

#[derive(Clone, PartialEq)]
pub enum TrackHolder {
    Table,
    Member { id: CharacterId, name: Name },
}

impl TrackHolder {
    /// `None` for a sheet that is not saved.
    pub fn member(sheet: &Sheet) -> Option<Self> {
        Some(Self::Member { id: sheet.id.saved()?, name: sheet.name.clone() })
    }

    /// As a [`CampaignTrack`] stores it.
    pub fn id(&self) -> Option<CharacterId> {
        match self {
            Self::Table => None,
            Self::Member { id, .. } => Some(*id),
        }
    }

    pub fn name(&self) -> Option<&Name> {
        match self {
            Self::Table => None,
            Self::Member { name, .. } => Some(name),
        }
    }

    pub fn shown(&self) -> Markdown {
        match self {
            Self::Table => ReplyText::TheTable.into(),
            Self::Member { name, .. } => Markdown(name.to_string()),
        }
    }
}

impl VisibleTracks {
    pub fn load(table: &mut OpenTable<'_>) -> Result<Self> {
        let audience = if table.is_gm() {
            Audience::GmLookingBack { user: table.caller.user, tenure: table.record.tenure }
        } else {
            Audience::Table
        };
        let campaign = campaign_here(table)?.id;
        let mut tracks = table.tx.tracks(campaign)?;
        tracks.retain(|track| track.is_known_to(audience));
        // Of two with one name a GM means the secret one, so that no secret is told by mistake.
        tracks.sort_by_key(|track| !track.is_secret);

        let party = party_sheets(table)?.iter().filter_map(TrackHolder::member).collect();
        Ok(Self { tracks, audience, ticket: table.record.counters.issue_ticket(), party })
    }

    pub fn all_holders(&self) -> Vec<TrackHolder> {
        let mut holders = vec![TrackHolder::Table];
        holders.extend(self.party.iter().cloned());
        holders
    }

    /// The table, the whole party, or a list of its members. A member's name comes before the first
    /// two.
    pub fn holders_named(&self, typed: &Typed) -> Result<Vec<TrackHolder>> {
        let mut members = Vec::new();
        for holder in &self.party {
            if let Some(name) = holder.name() {
                members.push((holder, name.as_str()));
            }
        }
        let is_a_members_name =
            members.iter().any(|(_holder, name)| same_name(name, typed.as_str()));
        let means_the_table =
            ["table", "the table"].iter().any(|word| same_name(word, typed.as_str()));

        if means_the_table && !is_a_members_name {
            return Ok(vec![TrackHolder::Table]);
        }
        if self.party.is_empty() {
            return Err(Denial::NoParty.into());
        }
        if means_the_party(typed) && !is_a_members_name {
            return Ok(self.party.clone());
        }
        Ok(pick_many("party member", typed, &members)?.into_iter().cloned().collect())
    }

    /// `None` for the table's track, or for that of someone who has left the party.
    pub fn name_of_its_holder(&self, track: &CampaignTrack) -> Option<Name> {
        self.party.iter().find(|member| member.id() == track.holder)?.name().cloned()
    }

    pub fn held_by(&self, holder: &TrackHolder) -> impl Iterator<Item = &CampaignTrack> {
        let id = holder.id();
        self.tracks.iter().filter(move |track| track.holder == id)
    }

    /// The whole name of a track that somebody has.
    pub fn whole_name(&self, typed: &Typed) -> Result<Name> {
        let mut names: Vec<&Name> = self.tracks.iter().map(|track| &track.name).collect();
        names.sort_by_key(|name| fold(name.as_str()));
        names.dedup_by(|a, b| same_name(a.as_str(), b.as_str()));
        Ok(pick("track", typed, names, |name| name.as_str())?.clone())
    }

    pub fn find(&self, name: &Name, holder: &TrackHolder) -> Option<CampaignTrack> {
        self.held_by(holder).find(|track| same_name(track.name.as_str(), name.as_str())).cloned()
    }

    pub fn require(&self, name: &Name, holder: &TrackHolder) -> Result<CampaignTrack> {
        self.find(name, holder).ok_or_else(|| no_such_track(name, holder))
    }

    /// Someone who has none of a thing that others count starts at 0, with the same limit.
    pub fn find_or_start(&self, name: &Name, holder: &TrackHolder) -> Result<CampaignTrack> {
        if let Some(track) = self.find(name, holder) {
            return Ok(track);
        }
        match self.tracks.iter().find(|track| same_name(track.name.as_str(), name.as_str())) {
            Some(anothers) => {
                Ok(CampaignTrack { holder: holder.id(), value: 0, ..anothers.clone() })
            }
            None => Err(no_such_track(name, holder)),
        }
    }
}

fn no_such_track(name: &Name, holder: &TrackHolder) -> TableError {
    Denial::NoSuchTrack { holder: holder.shown(), typed: name.as_str().into() }.into()
}
