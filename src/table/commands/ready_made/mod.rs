//! Characters and encounters that come with a game, so that a first fight needs no typing.

mod newcomers;
mod starter_sets;

pub use self::newcomers::{Newcomer, join_as_new, offer_characters};
use self::starter_sets::starter_set;
use crate::ids::UserId;
use crate::rules::game::{Game, ready_made_npc};
use crate::rules::model::spec::{ReadyMade, ReadyMadeEncounter, Spec};
use crate::rules::model::state::{Encounter, Foes};
use crate::table::error::Result;
use crate::table::open::OpenTable;
use crate::text::Typed;

/// In an example that is made from a game's defaults.
const MOST_EXAMPLE_STATS: usize = 12;

pub fn ready_made_of(spec: &Spec) -> &ReadyMade {
    match starter_set(&spec.id) {
        Some(starter_set) if spec.ready_made.is_empty() => starter_set,
        _ => &spec.ready_made,
    }
}

pub fn make_encounter(
    game: &dyn Game,
    encounter: &ReadyMadeEncounter,
    gm: UserId,
) -> Result<Encounter> {
    let mut foes = Vec::new();
    for npc in &encounter.npcs {
        let sheet = ready_made_npc(game, npc, gm)?;
        foes.push(Foes { sheet, count: npc.count, are_objects: npc.is_an_object });
    }
    Ok(Encounter::against(encounter.name.clone(), game.spec().id.clone(), foes)?)
}

/// Statistics that make a sheet in the game that is played here.
pub fn example_stats(table: &OpenTable) -> Result<Typed> {
    let spec = table.rules()?.spec;
    if let Some(model) = ready_made_of(spec).characters.first() {
        return Ok(model.stats.clone());
    }

    let mut defaults = Vec::new();
    for stat in &spec.stats {
        if let Some(value) = stat.default {
            defaults.push(format!("{} {value}", stat.name.as_str()));
        }
    }
    defaults.truncate(MOST_EXAMPLE_STATS);
    Ok(defaults.join(", ").into())
}
