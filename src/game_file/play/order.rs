//! Who acts when, as a file game's conflict begins.

use super::said::Said;
use super::sheets::require_sound;
use super::subject::Subject;
use crate::game_file::ruleset::{Order, Ruleset};
use crate::rules::game::prelude::*;

pub fn decide(
    ruleset: &Ruleset,
    situation: &Situation,
    opening: &Opening,
    context: &mut Context,
) -> Result<TurnOrder> {
    if opening.surprised.is_some() {
        return Err(Refusal::because(Said::NoSurprise));
    }
    let cast = &situation.cast;
    for (_, actor) in cast.present() {
        require_sound(&Subject::of(ruleset, actor))?;
    }

    let mut rounds: Vec<Slot> = match ruleset.turns.order {
        Order::Rolled => return initiative(situation, opening, context),
        Order::None => Vec::new(),
        Order::Teams => cast.teams().map(Slot::Team).collect(),
        Order::Free => {
            let characters = cast.present().filter(|(_, actor)| !actor.is_an_object);
            characters.map(|(id, _)| Slot::Actor(id)).collect()
        }
    };

    // Unless the GM says, the players go first.
    let first = opening.first.as_ref().map(|team| cast.find_team(team)).transpose()?;
    rounds.sort_by_key(|slot| {
        let team = match *slot {
            Slot::Team(team) => team,
            Slot::Actor(id) => cast[id].team,
        };
        let is_all_npcs = cast.members(team).all(|(_, member)| member.seat() == Seat::Gm);
        (Some(team) != first, is_all_npcs)
    });
    Ok(TurnOrder { rounds, ..TurnOrder::default() })
}
