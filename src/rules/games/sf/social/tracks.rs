//! Standing and Decorum.

use crate::rules::game::prelude::*;
use crate::rules::games::sf::said::Said;
use crate::rules::games::sf::settings::{STARTING_DECORUM, STARTING_STANDING};

vocabulary! {
    pub enum SocialTrack {
        /// How well a character is doing.
        Standing,
        /// How fit they are for polite company. At 0 they are Out of Action.
        Decorum,
    }
}

impl SocialTrack {
    pub fn change_by(self, amount: i32, id: ActorId) -> Impact {
        Impact(id, Change::Move(self.term(), amount))
    }
}

/// Each track starts where the sheet says, or else where the table's settings do.
pub fn starting_condition(sheet: &Sheet, settings: &Settings) -> Condition {
    let mut condition = Condition::default();
    for &track in SocialTrack::VARIANTS {
        let usual = match track {
            SocialTrack::Standing => settings.get(&STARTING_STANDING).0,
            SocialTrack::Decorum => settings.get(&STARTING_DECORUM).0,
        };
        let start = sheet.stats.get(&track.term()).unwrap_or(usual);
        condition.tracks.insert(track.term(), start);
    }
    condition
}

/// The average over all members, Out of Action or not, rounded down.
pub fn team_standing(cast: &Cast, team: TeamId) -> i64 {
    let mut sum = 0;
    let mut members = 0;
    for (_, member) in cast.scoring_members(team) {
        sum += i64::from(member.condition.track(SocialTrack::Standing));
        members += 1;
    }
    sum / members.max(1)
}

/// An ability that heals Decorum only restores it, as a Manoeuvre does.
pub fn receive(change: Change) -> Change {
    match change {
        Change::Heal(track, amount) if amount > 0 && track.is(SocialTrack::Decorum) => {
            Change::Restore(track, amount)
        }
        other => other,
    }
}

/// Gains and losses come first. Restoring then raises a track as far as its starting value.
pub fn land(actor: &mut Actor, changes: &[&Change]) {
    for (track, value) in &mut actor.condition.tracks {
        let moved = value.saturating_add(Change::net_move(changes.iter().copied(), track));

        // Whoever began at 0 can still be brought In Action.
        let ceiling = actor.starting_tracks.get(track).copied().unwrap_or(0).max(1);
        let restored = moved.saturating_add(amount_restored(changes, track)).min(ceiling);

        *value = moved.max(restored).max(0);
    }
}

fn amount_restored(changes: &[&Change], track: &Term) -> i32 {
    let mut sum = 0;
    for change in changes {
        if let Change::Restore(restored_track, amount) = change
            && restored_track == track
        {
            sum += amount;
        }
    }
    sum
}

/// Every member of the team loses a point of Standing, the fallen one too.
pub fn price_of_losing_all_decorum(situation: &Situation, fallen: ActorId) -> PriceOfAFall {
    let cast = &situation.cast;
    let team = cast[fallen].team;

    let mut impacts = Vec::new();
    for (id, actor) in cast.everyone_ever() {
        if actor.team == team && (actor.present || actor.still_counts || id == fallen) {
            impacts.push(SocialTrack::Standing.change_by(-1, id));
        }
    }

    let remark = Said::Disgraced { name: situation.name_of(fallen), team: cast[team].name.clone() };
    PriceOfAFall { remark: remark.into(), impacts }
}

/// `Standing 2, Decorum 2`
pub fn score(actor: &Actor) -> Value {
    let mut pairs = Vec::new();
    for &track in SocialTrack::VARIANTS {
        pairs.push(Phrase::Pair { name: track.term(), value: actor.condition.track(track).into() });
    }
    Value::commas(pairs)
}

pub fn team_score(cast: &Cast, team: TeamId) -> Value {
    let standing = team_standing(cast, team);
    Phrase::Pair { name: SocialTrack::Standing.term(), value: standing.into() }.into()
}
