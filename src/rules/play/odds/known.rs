//! A conflict as far as one audience knows it.

use crate::rules::game::Situation;
use crate::rules::model::action::Plan;
use crate::rules::model::character::{EffectKind, Sheet};
use crate::rules::model::fact::Audience;
use crate::rules::model::spec::Stats;
use crate::rules::model::state::{DeclaredAction, Ledger, Stage};

/// A copy to reckon odds from, with no number in it that the audience may not know.
pub fn known_to<'a>(situation: &Situation<'a>, audience: Audience) -> Situation<'a> {
    let mut known = situation.clone();
    known.ledger = Ledger::default();

    for (id, actor) in situation.cast.everyone_ever() {
        if audience.sees_sheet(&actor.sheet) {
            continue;
        }
        // A blank sheet, with whatever open rolls have shown.
        let stats = Stats(actor.shown.clone());
        known.cast[id].sheet = Sheet { stats, ..audience.sheet_or_blank(&actor.sheet) };
        if situation.has_secret_numbers(id) {
            known.cast[id]
                .condition
                .effects
                .retain(|effect| matches!(effect.kind, EffectKind::Named(_)));
        }
        for declared in &mut known.turn.actions {
            if declared.actor == id {
                forget_the_numbers(declared);
            }
        }
    }
    known
}

/// An action whose roll is hidden becomes one that has yet to be rolled.
fn forget_the_numbers(declared: &mut DeclaredAction) {
    declared.roll.take_if(|roll| roll.throw.is_hidden);
    if declared.roll.is_none() {
        declared.stage = Stage::Declared;
    }
    declared.modifiers.clear();

    let action = &mut declared.action;
    action.plan = Plan::default();
    action.stated.clear();
    action.stat = None;
    action.against = None;
}
