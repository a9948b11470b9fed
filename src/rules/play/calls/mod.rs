//! Rolls outside the turns: on the side, opposed, assisted, or called for by the GM.
//!
//! A roll that someone owes outside the turns is a [`Call`]. Calls sit beside the conflict in a
//! table's state, whether or not there is one, and add their own debts.

pub mod assist;
pub mod checks;
pub mod free_roll;
pub mod gm_calls;
pub mod opposed;
pub mod ready_roll;
pub mod roller;
pub mod saved_roll;

use self::roller::Roller;
use crate::ids::UserId;
use crate::rules::game::TableGames;
use crate::rules::model::action::ActionInput;
use crate::rules::model::fact::{Phrase, Refusal, Result, Value};
use crate::rules::model::roll::Throw;
use crate::rules::model::state::{CallKind, CalledCharacter, Participant, State};

const MOST_CALLS: usize = 20;

/// A Skill Roll that is described before it is made, against another character or to assist them.
#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
pub struct Attempt {
    pub by: Participant,
    pub other: Participant,
    pub input: ActionInput,
}

impl Attempt {
    /// The character who makes it. The other must be somebody else, in the same game.
    fn roller<'a>(&'a self, state: &State, table_games: TableGames<'a>) -> Result<Roller<'a>> {
        if self.by.sheet.is_the_same_character(&self.other.sheet) {
            return Err(Refusal::Themselves);
        }
        let roller = Roller::new(state, table_games, &self.by.sheet)?;
        roller.rules.require_same_game(&self.other.sheet)?;
        Ok(roller)
    }
}

/// Leaves a new GM the matters between players, and nothing that would show the last GM's NPCs
/// or numbers.
pub fn hand_over(state: &mut State, new_gm: UserId, table_games: TableGames) {
    let may_be_shown = |party: &Participant| !party.sheet.npc || party.sheet.owner == new_gm;
    let may_stay_asked = |asked: &CalledCharacter| {
        may_be_shown(&asked.party) && !table_games.hides_gm_rolls(&asked.party.sheet.system)
    };

    state.conflict = None;
    state.scene = None;
    state.quarrels.retain(|quarrel| quarrel.parties.iter().all(may_be_shown));
    state.calls.retain(|call| match &call.kind {
        CallKind::Opposed { by, .. } if !may_be_shown(by) => false,
        _ => call.asked.iter().all(may_stay_asked),
    });
}

fn require_room_for_a_call(state: &State) -> Result {
    if state.calls.len() >= MOST_CALLS {
        return Err(Refusal::TooManyCalls(MOST_CALLS));
    }
    Ok(())
}

/// Tells the world's roll, in a game where it makes one.
fn world_line(world: Throw) -> Value {
    Value::secret_if(world.is_hidden, Phrase::World(world))
}

/// Adds to a list that keeps only its newest `most`.
fn push_and_drop_the_oldest<T>(list: &mut Vec<T>, item: T, most: usize) {
    list.push(item);
    let excess = list.len().saturating_sub(most);
    list.drain(..excess);
}
