//! Keeping the names of lurkers, and of their teams, apart from every name that is in the open.
//!
//! What names a lurker is kept from the players by its spelling. So anyone who shared that spelling
//! would vanish from the channel, and that would show that there is something to hide. A player
//! cannot be told that a name is taken, so it is the secret one that gives way.

use crate::rules::model::character::{ActorId, Cast, TeamId};
use crate::rules::model::state::Slot;
use crate::text::{Name, look_alike};

const UNSEEN: &str = "Unseen";

pub fn keep_secret_names_apart(cast: &mut Cast) {
    let lurkers = cast.everyone_ever().filter(|(_, actor)| actor.lurks);
    let lurkers: Vec<ActorId> = lurkers.map(|(id, _)| id).collect();
    for id in lurkers {
        if is_in_the_open(cast, cast[id].name()) {
            cast[id].sheet.name = new_alias(cast);
        }
    }

    let lurking_teams: Vec<TeamId> = cast.teams().filter(|&team| is_secret(cast, team)).collect();
    for team in lurking_teams {
        if is_in_the_open(cast, &cast[team].name) {
            cast[team].name = unused_name(cast, &cast[team].name);
        }
    }
}

/// What to call someone who is hidden.
pub fn new_alias(cast: &Cast) -> Name {
    unused_name(cast, &Name::fixed(UNSEEN))
}

fn is_secret(cast: &Cast, team: TeamId) -> bool {
    cast.has_only_lurkers(Slot::Team(team))
}

/// Whether a character or a team that the players know of has that name.
fn is_in_the_open(cast: &Cast, name: &Name) -> bool {
    let mut known_characters = cast.everyone_ever().filter(|(_, actor)| !actor.lurks);
    let mut known_teams = cast.teams().filter(|&team| !is_secret(cast, team));
    known_characters.any(|(_, actor)| actor.name() == name)
        || known_teams.any(|team| cast[team].name == *name)
}

/// The name with the lowest number that no character or team has had.
pub fn unused_name(cast: &Cast, name: &Name) -> Name {
    let is_unused = |candidate: &Name| {
        let is_like = |other: &Name| look_alike(other.as_str(), candidate.as_str());
        let mut characters = cast.everyone_ever();
        !cast.has_had_team(candidate)
            && !characters.any(|(_, actor)| is_like(actor.name()) || is_like(actor.true_name()))
    };
    (1..).map(|number| name.numbered(number)).find(is_unused).unwrap_or_default()
}
