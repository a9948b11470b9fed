//! Assisting an ally's roll. The help waits in the table's state until the ally rolls.

use super::roller::Roller;
use super::{Attempt, push_and_drop_the_oldest};
use crate::dice::Mods;
use crate::rules::game::{Context, TableGames};
use crate::rules::model::action::{Action, LegalAction};
use crate::rules::model::character::Sheet;
use crate::rules::model::fact::{Notice, Phrase, Refusal, Result};
use crate::rules::model::roll::Modifier;
use crate::rules::model::spec::Term;
use crate::rules::model::state::{PendingAssist, State};
use crate::rules::play::turn::inputs::resolve_alone;
use crate::text::same_name;

const ASSIST: Term = Term::fixed("Assist");
const MOST_HELP_WAITING: usize = 60;

pub fn assist(state: &mut State, attempt: &Attempt, context: &mut Context) -> Result {
    let helper = &attempt.by.sheet;
    let ally = &attempt.other.sheet;
    require_out_of_the_fight(ally, state, context.table_games)?;
    if state.help.iter().any(|help| help.helper == helper.id && help.ally == ally.id) {
        return Err(Refusal::AlreadyAssisted(helper.name.clone()));
    }

    let roller = attempt.roller(state, context.table_games)?;
    let spec = roller.rules.spec;
    let needs_description = spec.trained_help.is_none();
    let legal = LegalAction { needs_description, ..roller.legal_roll(&ASSIST) };
    let action = resolve_alone(&legal, &attempt.input, spec)?;
    context.narrate(helper, action.description.as_ref(), std::convert::identity);

    let help = match (&spec.trained_help, &action.with) {
        (Some(gift), Some(skill)) => help_by_training(&roller, ally, skill, gift, context)?,
        _ => help_by_a_roll(&roller, ally, &action, state, context)?,
    };
    push_and_drop_the_oldest(&mut state.help, help, MOST_HELP_WAITING);
    Ok(())
}

/// Someone in a conflict that is under way is helped in its turns, if at all.
fn require_out_of_the_fight(ally: &Sheet, state: &State, table_games: TableGames) -> Result {
    if let Ok(conflict) = state.ongoing_conflict()
        && conflict.is_underway()
        && let Some(id) = conflict.present_seat_of(ally)
    {
        let situation = table_games.situation(conflict)?;
        let actions = situation.mode.legal_actions(&situation, id);
        let is_an_action = actions.iter().any(|legal| legal.verb.term() == ASSIST);
        return Err(Refusal::AssistInConflict { name: ally.name.clone(), is_an_action });
    }
    Ok(())
}

/// In some games, two who are trained in the same skill help each other with no roll.
fn help_by_training(
    helper: &Roller,
    ally: &Sheet,
    skill: &Term,
    gift: &Modifier,
    context: &mut Context,
) -> Result<PendingAssist> {
    for sheet in [helper.sheet, ally] {
        let skills = helper.rules.game.skills(&sheet.stats);
        if !skills.iter().any(|known| same_name(known.as_str(), skill.as_str())) {
            return Err(Refusal::Untrained {
                gift: gift.source.clone(),
                name: sheet.name.clone(),
                skill: skill.clone(),
            });
        }
    }

    let notice = Notice::Helps {
        name: helper.sheet.name.clone(),
        ally: ally.name.clone(),
        skill: skill.clone(),
        roll: helper.rules.spec.roll_names.roll.clone(),
        gift: gift.source.clone(),
    };
    context.say_of(helper.sheet, notice);

    let mods = Modifier::sum_of_mods(std::slice::from_ref(gift));
    Ok(PendingAssist { only: Some(skill.clone()), ..help_for_any_roll(helper.sheet, ally, mods) })
}

/// The outcome of the helper's roll says how much the ally gains.
fn help_by_a_roll(
    helper: &Roller,
    ally: &Sheet,
    action: &Action,
    state: &mut State,
    context: &mut Context,
) -> Result<PendingAssist> {
    let spec = helper.rules.spec;
    let roll = helper.roll(state, action.with.as_ref(), &action.stated, context);
    let grade = helper.rules.judge(&roll.throw, None, None).overruled(&roll.ruled);
    let Some(mods) = spec.outcome(&grade.outcome).and_then(|outcome| outcome.assistance) else {
        return Err(Refusal::Unsupported { game: spec.id.clone(), is_assisting: true });
    };

    let heading = Phrase::Assists { name: helper.sheet.name.clone(), ally: ally.name.clone() };
    let gain = Phrase::AssistGives { ally: ally.name.clone(), mods: mods.if_any() };
    helper.log_roll(heading, &roll, Some(&grade), Some(gain), context);
    helper.apply_aftermath(state, &roll, context)?;
    Ok(help_for_any_roll(helper.sheet, ally, mods))
}

fn help_for_any_roll(helper: &Sheet, ally: &Sheet, mods: Mods) -> PendingAssist {
    PendingAssist { helper: helper.id, name: helper.name.clone(), ally: ally.id, mods, only: None }
}
