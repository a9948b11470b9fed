//! Actions, harm, healing and effects where there is no conflict. They go through the same rules, in a
//! conflict that is made for the one command, and what they leave is written to the sheets.

use std::borrow::Cow;

use crate::ids::Ticket;
use crate::rules::game::{Context, Situation, TableGames};
use crate::rules::model::ability::SharedStatus;
use crate::rules::model::character::{Actor, Effect, EffectKind, Sheet, SheetEdit, Until};
use crate::rules::model::fact::{Refusal, Result};
use crate::rules::model::spec::ModeId;
use crate::rules::model::state::{Conflict, Entrant, Phase};
use crate::rules::play::cast::sheets::record_harm;
use crate::rules::play::turn::play_loop::ConflictChange;
use crate::rules::play::turn::turn_end::land_everything;
use crate::text::Name;

/// Does `act` to these characters. The GM's word is refused if it leaves nothing on their sheets.
pub fn between_fights(sheets: &[Sheet], context: &mut Context, act: impl ConflictChange) -> Result {
    let mut situation = conflict_between_fights(sheets, context.table_games)?;
    situation.turn.ticket = context.issue_ticket();
    act(&mut situation, context)?;
    let anyone_has_acted = !situation.turn.actions.is_empty();
    land_everything(&mut situation, context);

    for id in situation.cast.ids() {
        record_effects(&mut situation.cast[id], context);
    }
    record_harm(&mut situation, context);
    if context.traces.edits.is_empty() && !anyone_has_acted {
        return Err(Refusal::DoesNotLast);
    }
    Ok(())
}

/// A conflict that is never stored, with everyone on one team, of the kind that leaves harm.
pub fn conflict_between_fights<'a>(
    sheets: &[Sheet],
    table_games: TableGames<'a>,
) -> Result<Situation<'a>> {
    let game = &sheets.first().ok_or(Refusal::NobodyCalled)?.system;
    let rules = table_games.rules(game)?;
    let combat = rules.mode(Some(ModeId::Combat))?.spec();
    let conflict = Conflict::new(Ticket::default(), Name::default(), game.clone(), combat);
    let mut situation = table_games.situation_owning(Cow::Owned(conflict))?;

    let team = situation.cast.find_or_add_team(&Name::fixed(Entrant::PLAYERS))?;
    for sheet in sheets {
        rules.require_same_game(sheet)?;
        let actor = Actor::new(sheet.clone(), Some(sheet.owner), team, situation.entering(sheet));
        situation.cast.push(actor)?;
    }

    situation.phase = Phase::Underway;
    situation.turn.moment.round = 1;
    Ok(situation)
}

fn record_effects(actor: &mut Actor, context: &mut Context) {
    let before = actor.sheet.clone();
    actor.sheet.effects.clone_from(&actor.condition.effects);
    actor.sheet.effects.retain(stays_on_a_sheet);
    if actor.sheet != before {
        context.traces.edits.push(SheetEdit { from: before, to: actor.sheet.clone() });
    }
}

/// Death is kept as harm, an effect against someone needs them beside it, and this turn is over.
/// Whoever the rules put Out of Action is out only of the conflict that they are in.
fn stays_on_a_sheet(effect: &Effect) -> bool {
    match effect.name() {
        Some(SharedStatus::Dead) => false,
        // The uses of one conflict are not spent before it.
        _ if effect.thing_used().is_some() => effect.outlasts_its_conflict(),
        Some(SharedStatus::OutOfAction) if effect.giving.is_some() => false,
        _ => effect.until != Until::EndOfTurn && !matches!(effect.kind, EffectKind::Against { .. }),
    }
}
