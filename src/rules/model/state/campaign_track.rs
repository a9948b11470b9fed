//! Whatever a campaign counts: XP, gold, potions, a clock.
//!
//! Users call these tracks. Elsewhere in the code, a track is one of an actor's numbers in a
//! conflict.
//!
//! They belong to no one table, so they are no part of a `State`. A step stores its change to them,
//! and an undo takes back the difference.

use serde::{Deserialize, Serialize};

use crate::ids::{CharacterId, Ticket};
use crate::rules::model::fact::{Audience, Phrase, SecretKeepers};
use crate::rules::model::{apply, is_default, stored};
use crate::text::{Name, same_name};

/// One number that a campaign keeps, for a character or for everyone.
#[apply(stored!)]
pub struct CampaignTrack {
    pub name: Name,
    /// `None` for the table's own.
    pub holder: Option<CharacterId>,
    pub value: i64,
    /// With one, the value stays between 0 and this.
    pub max: Option<i64>,
    pub is_secret: bool,
    /// The GMs whose secret it is.
    #[serde(default, skip_serializing_if = "is_default")]
    pub keepers: SecretKeepers,
    /// A new ticket whenever it is set outright, after which no earlier change can be taken back.
    pub set_by: Ticket,
}

/// A change to one counter. `None` is a counter that is not there, so this can make or remove one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CampaignTrackChange {
    pub from: Option<CampaignTrack>,
    pub to: Option<CampaignTrack>,
}

impl CampaignTrack {
    pub const LARGEST: i64 = 999_999_999;
    /// With a higher maximum, it is shown as a number alone.
    const MOST_SEGMENTS: i64 = 12;

    /// Whether the two are one counter, whatever their values. A secret one is not the same as an
    /// open one of the same name, so that nobody can find it by guessing.
    pub fn is_the_same_track(&self, other: &Self) -> bool {
        self.holder == other.holder
            && self.is_secret == other.is_secret
            && self.keepers.tenure == other.keepers.tenure
            && same_name(self.name.as_str(), other.name.as_str())
    }

    pub fn is_known_to(&self, audience: Audience) -> bool {
        !self.is_secret || audience.is_among_keepers(&self.keepers)
    }

    /// The same counter, as near to `value` as its limits allow.
    pub fn with_value(&self, value: i64) -> Self {
        let value = match self.max {
            Some(max) => value.clamp(0, max),
            None => value.clamp(-Self::LARGEST, Self::LARGEST),
        };
        Self { value, ..self.clone() }
    }

    /// `■■□□ 2/4`
    pub fn shown(&self) -> Phrase {
        Phrase::Count { segments: self.segments().into(), value: self.value, max: self.max }
    }

    fn segments(&self) -> Option<String> {
        let max = self.max.filter(|&max| max <= Self::MOST_SEGMENTS)?;
        Some((0..max).map(|segment| if segment < self.value { '■' } else { '□' }).collect())
    }
}

impl CampaignTrackChange {
    /// Makes the change to a campaign's counters, and says whether all of it could be made. A
    /// counter moves by the difference, so that whatever was counted since in another thread stays.
    pub fn apply(&self, counters: &mut Vec<CampaignTrack>) -> bool {
        match (&self.from, &self.to) {
            (None, None) => true,
            (None, Some(new)) => create(counters, new),
            (Some(from), None) => remove(counters, from),
            (Some(from), Some(to)) => change(counters, from, to),
        }
    }

    pub fn reversed(self) -> Self {
        Self { from: self.to, to: self.from }
    }
}

fn create(counters: &mut Vec<CampaignTrack>, new: &CampaignTrack) -> bool {
    if counters.iter().any(|track| track.is_the_same_track(new)) {
        return false;
    }
    counters.push(new.clone());
    true
}

/// A counter that has moved since is not removed, and keeps what was counted in the meantime.
fn remove(counters: &mut Vec<CampaignTrack>, from: &CampaignTrack) -> bool {
    let Some(index) = index_of(counters, from) else { return false };
    if counters[index].value == from.value {
        counters.remove(index);
        return true;
    }
    move_by_the_difference(&mut counters[index], from.value, 0)
}

fn change(counters: &mut [CampaignTrack], from: &CampaignTrack, to: &CampaignTrack) -> bool {
    let Some(index) = index_of(counters, from) else { return false };
    let track = &mut counters[index];
    if from.max != to.max {
        track.max = to.max;
    }
    track.is_secret = to.is_secret;
    track.keepers = to.keepers.clone();
    track.set_by = to.set_by;
    move_by_the_difference(track, from.value, to.value)
}

/// `None` if the counter has been removed, or set outright, since it was `earlier`.
fn index_of(counters: &[CampaignTrack], earlier: &CampaignTrack) -> Option<usize> {
    counters
        .iter()
        .position(|track| track.is_the_same_track(earlier) && track.set_by == earlier.set_by)
}

/// Says whether there was room: the counter met no limit, and went below 0 only if that was meant.
fn move_by_the_difference(track: &mut CampaignTrack, from: i64, to: i64) -> bool {
    let wanted = track.value + to - from;
    let is_overdrawn = wanted < 0 && track.value >= 0 && to >= 0;
    *track = track.with_value(wanted);
    track.value == wanted && !is_overdrawn
}

#[cfg(test)]
mod tests {
    use super::{CampaignTrack, CampaignTrackChange, Name, SecretKeepers, Ticket};

    fn gold(value: i64) -> Option<CampaignTrack> {
        Some(CampaignTrack {
            name: Name::fixed("Gold"),
            holder: None,
            value,
            max: None,
            is_secret: false,
            keepers: SecretKeepers::default(),
            set_by: Ticket::default(),
        })
    }

    fn change(from: Option<CampaignTrack>, to: Option<CampaignTrack>) -> CampaignTrackChange {
        CampaignTrackChange { from, to }
    }

    /// Makes both changes, and then takes the first back. `None` if it cannot be taken back.
    fn after_taking_back(
        first: CampaignTrackChange,
        later: CampaignTrackChange,
    ) -> Option<Vec<CampaignTrack>> {
        let mut counters = first.from.iter().cloned().collect();
        assert!(first.apply(&mut counters));
        assert!(later.apply(&mut counters));
        if first.reversed().apply(&mut counters) { Some(counters) } else { None }
    }

    #[test]
    fn taking_a_change_back_leaves_the_later_ones() {
        for (first, later, left) in [
            (change(gold(10), gold(15)), change(gold(15), gold(12)), gold(7)),
            (change(None, gold(10)), change(gold(10), gold(13)), gold(3)),
            (change(None, gold(10)), change(gold(10), gold(10)), None),
        ] {
            assert_eq!(after_taking_back(first, later), Some(left.into_iter().collect()));
        }
    }

    #[test]
    fn what_has_been_spent_set_or_removed_since_cannot_be_taken_back() {
        let set_outright = gold(1).map(|track| CampaignTrack { set_by: Ticket(1), ..track });
        let capped = |value| gold(value).map(|track| CampaignTrack { max: Some(3), ..track });
        for (first, later) in [
            (change(gold(0), gold(2)), change(gold(2), gold(1))),
            (change(capped(2), capped(0)), change(capped(0), capped(3))),
            (change(gold(10), None), change(None, gold(4))),
            (change(gold(3), gold(4)), change(gold(4), set_outright)),
            (change(gold(10), gold(15)), change(gold(15), None)),
        ] {
            assert_eq!(after_taking_back(first, later), None);
        }
    }
}
