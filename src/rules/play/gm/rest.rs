//! `/gm rest`, in a conflict or out of one.

use crate::rules::game::{Context, Situation};
use crate::rules::model::ability::SharedStatus;
use crate::rules::model::character::{ActorId, Impact, Sheet, SheetEdit};
use crate::rules::model::fact::{Notice, Refusal, Result, Value};
use crate::rules::model::spec::Vocabulary;
use crate::rules::model::state::State;
use crate::rules::play::cast::sheets::{seat_at_risk, track_moves_between};
use crate::rules::play::turn::play_loop::act_and_play_on;
use crate::rules::play::view::changes::changes_in;

/// Heals `amount` of each character's lasting harm, or all of it. Someone whose harm is in this
/// table's conflict is healed there, and anyone else on their sheet.
pub fn rest(
    state: &mut State,
    sheets: &[Sheet],
    amount: Option<u32>,
    context: &mut Context,
) -> Result {
    let situation = match state.ongoing_conflict() {
        Ok(conflict) => Some(context.table_games.situation(conflict)?),
        Err(_) => None,
    };

    let mut has_healed_anyone = false;
    let mut fighters = Vec::new();
    for sheet in sheets {
        match situation.as_ref().and_then(|situation| seat_at_risk(situation, sheet)) {
            Some(id) => fighters.push(id),
            None => has_healed_anyone |= rest_on_the_sheet(sheet, amount, context)?,
        }
    }

    if !fighters.is_empty() {
        act_and_play_on(state, context, |situation, context| {
            for &id in &fighters {
                has_healed_anyone |= rest_in_the_conflict(situation, id, amount, context);
            }
            Ok(())
        })?;
    }
    if has_healed_anyone { Ok(()) } else { Err(Refusal::Unharmed) }
}

/// Says whether there was anything to heal.
fn rest_on_the_sheet(sheet: &Sheet, amount: Option<u32>, context: &mut Context) -> Result<bool> {
    if sheet.harm.contains_key(&SharedStatus::Dead.term()) {
        return Ok(false);
    }
    let mut rested = sheet.clone();
    context.table_games.games.get(&sheet.system)?.rest(&mut rested.harm, amount);
    if rested == *sheet {
        return Ok(false);
    }

    let left = Value::secret_if(context.table_games.hides(&rested), rested.unhealed());
    context.say_of(&rested, Notice::Heals { name: rested.name.clone(), left });
    context.traces.edits.push(SheetEdit { from: sheet.clone(), to: rested });
    Ok(true)
}

/// Moves their tracks to where a rested sheet would start them. Says whether anything changed.
fn rest_in_the_conflict(
    situation: &mut Situation,
    id: ActorId,
    amount: Option<u32>,
    context: &mut Context,
) -> bool {
    let actor = &situation.cast[id];
    let harm = situation.mode.harm(actor).unwrap_or_default();
    let mut rested = Sheet { harm, ..actor.sheet.clone() };
    situation.rules.game.rest(&mut rested.harm, amount);

    let before = actor.condition.clone();
    let rested_tracks = situation.mode.enter(&rested, situation.settings).tracks;
    situation
        .impose(Impact::all_on(id, track_moves_between(&before.tracks, rested_tracks)), context);

    let Some(changes) = changes_in(situation, id, &before) else { return false };
    context.say_of(&rested, Notice::Rests { name: rested.name.clone(), changes });
    true
}
